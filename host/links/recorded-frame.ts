import { isObject } from '../../core/util/json.ts';
import type { RecordingLine } from '../../schemas/types/recording.js';
import { isCommon } from '../secrets/forms.ts';
import { REDACTED, type Redactor } from '../storage/redactor.ts';

/** How secrets leave a recording, and how it replays without them. */

const CREDENTIALS = /^((proxy-)?authorization|cookie|set-cookie)$/i;

export function withoutCredentials(frame: unknown): unknown {
  if (!isObject(frame) || !isObject(frame.headers)) return frame;
  const blank = (value: unknown) => (Array.isArray(value) ? [`redacted=${REDACTED}`] : REDACTED);
  const headers = Object.entries(frame.headers).map(([name, value]) => [
    name,
    CREDENTIALS.test(name) ? blank(value) : value,
  ]);
  return { ...frame, headers: Object.fromEntries(headers) as unknown };
}

/** A pack logs in with requests of its own. In actions and in the game's frames, a lone common word is the game's. */
export function recordable({ frame, dir, action }: RecordingLine, redactor: Redactor): unknown {
  const bare = withoutCredentials(frame);
  return dir === 'out' && !action ? redactor.value(bare) : redactor.traffic(bare);
}

/** A game's frame as it was, if the seat has the common secret that was taken out of it. */
export function restored(frame: unknown, redactor: Redactor): unknown {
  const [secret, ...others] = redactor.secrets.filter(isCommon);
  if (secret === undefined || others.length > 0) return frame;
  return redactor.value(frame, (text) => (text === REDACTED ? text : text.replaceAll(REDACTED, () => secret)));
}

/** Where a secret was taken out, anything may be sent, or nothing. A secret may also be sent where none was. */
export function fits(recorded: unknown, sent: unknown): boolean {
  if (recorded === REDACTED || (recorded === undefined && sent === REDACTED)) return true;
  if (typeof recorded === 'string') return typeof sent === 'string' && textFits(recorded.split(REDACTED), sent);
  if (Array.isArray(recorded))
    return Array.isArray(sent) && sent.length === recorded.length && recorded.every((part, at) => fits(part, sent[at]));
  if (!isObject(recorded) || !isObject(sent)) return recorded === sent;
  return Object.keys({ ...recorded, ...sent }).every((key) => fits(recorded[key], sent[key]));
}

function textFits([first = '', ...rest]: string[], sent: string): boolean {
  const last = rest.pop();
  if (last === undefined) return sent === first;
  let at = first.length;
  for (const part of rest) {
    const found = sent.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return sent.startsWith(first) && sent.endsWith(last) && at <= sent.length - last.length;
}
