import { faultLine } from '../../core/observation/faults.ts';
import type { GameFault } from '../../core/pack/player.ts';
import type { ReplyBody } from '../../core/protocol/reply.ts';
import type { JsonObject } from '../../core/util/json.ts';

/** One way in which a game went wrong. */
export interface Symptom {
  kind: GameFault['kind'] | 'dead-end' | 'invariant';
  /** The same for each showing of one fault. */
  key: string;
  message: string;
  stack?: string;
  /** The last step of its flow, for what a flow does not fail on by itself. */
  check?: JsonObject;
}

/** What a game shows when it has no way to report a fault. */
const KIND_OF_CODE: Record<string, GameFault['kind']> = {
  PACK_FAILED: 'error',
  BAD_FRAME: 'error',
  GAME_ENDED: 'crash',
  LINK_LOST: 'crash',
  NOT_CONNECTED: 'crash',
  LINK_TIMEOUT: 'hang',
  NO_VERDICT: 'hang',
};

export const isFatal = ({ kind }: Symptom) => kind === 'crash' || kind === 'hang';

/** A hang is caught anywhere in its loop, so its stack need not be the same twice. */
export function isSameSymptom(one: Symptom, other: Symptom): boolean {
  return one.key === other.key || (one.kind === 'hang' && other.kind === 'hang');
}

function frameOf({ message, stack = '' }: GameFault): string {
  return stack.split('\n').find((line) => /:\d+/.test(line) && !message.includes(line.trim())) ?? '';
}

/** An error at the place of a crash is that crash's last words, and one at the place of another follows from it. */
export function symptomsOf(faults: GameFault[]): Symptom[] {
  const crash = faults.find(({ kind }) => kind === 'crash');
  const cause = crash && frameOf(crash) && faults.find((each) => each !== crash && frameOf(each) === frameOf(crash));
  const told = (each: GameFault) =>
    cause && each === crash ? { ...each, message: `${each.message} It said: ${cause.message}` } : each;
  const follows = (each: GameFault, at: number) =>
    each.kind === 'error' &&
    frameOf(each) !== '' &&
    faults.slice(0, at).some((earlier) => frameOf(earlier) === frameOf(each));
  return faults.filter((each, at) => each !== cause && !follows(each, at)).map((each) => symptomOf(told(each)));
}

export function symptomOf(fault: GameFault): Symptom {
  const { kind, message, stack = '' } = fault;
  // A server's port may differ from one start to the next.
  const place = frameOf(fault).replace(kind === 'hang' ? /\d+/g : /:\d+(?=\/)/g, '');
  const values = place ? /'[^']*'|"[^"]*"|-?\d+(\.\d+)?/g : /-?\d+(\.\d+)?/g;
  return { kind, key: `${kind} ${message.replace(values, '#')} ${place}`, message: faultLine(fault), stack };
}

export function symptomsIn({ faults = [], code = '', message = code, view }: ReplyBody): Symptom[] {
  if (faults.length > 0) return symptomsOf(faults);
  const ended = view?.ended;
  const hasFailed = String(ended?.how).startsWith("The game's program") && ended?.exit_code !== 0;
  if (ended && hasFailed) {
    const stack = typeof ended.stderr === 'string' ? ended.stderr : '';
    const crash = symptomOf({ kind: 'crash', message: String(ended.how).split('. ')[0] ?? '', stack });
    return [{ ...crash, check: { assert: '!has(view.ended) || (has(ended.exit_code) && ended.exit_code == 0)' } }];
  }
  // A reply that has no verdict names its cause, and then tells an agent what to do.
  const [, cause = code, said = message] = /^No answer came \((\w+)\): ([^]*?)(?: Observe, [^]*)?$/.exec(message) ?? [];
  const known = [cause, code].find((each) => Object.hasOwn(KIND_OF_CODE, each));
  const kind = known && KIND_OF_CODE[known];
  if (!kind) return [];
  const [first = '', ...rest] = said.split('\n');
  return [symptomOf({ kind, message: `${cause}: ${first}`, stack: rest.join('\n') })];
}
