import { readFileSync } from 'node:fs';
import pointer from 'jsonpointer';
import { pairsReplies } from '../../core/packaging/link-traits.ts';
import { undeliverable } from '../../core/play/delivery.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { checker, mistakeText } from '../../core/schema/checker.ts';
import { decodeText } from '../../core/schema/documents.ts';
import { canonical } from '../../core/util/json.ts';
import { shorten } from '../../core/util/text.ts';
import recordingSchema from '../../schemas/recording.schema.json' with { type: 'json' };
import type { LinkSpec } from '../../schemas/types/manifest.js';
import type { RecordingLine } from '../../schemas/types/recording.js';
import type { Redactor } from '../storage/redactor.ts';
import { FrameChanges } from './frame-changes.ts';
import { type HostLink, type LinkEvents, type Outgoing } from './link.ts';
import { valueAt } from './pairing.ts';
import { fits, recordable, restored, withoutCredentials } from './recorded-frame.ts';

interface Line extends RecordingLine {
  number: number;
  reply?: Line;
}

const checkLine = checker(recordingSchema);

function readRecording(path: string): Line[] {
  const lines: Line[] = [];
  const awaiting = new Map<number, Line>();
  const changes = new FrameChanges();
  let number = 0;
  try {
    for (const text of decodeText(readFileSync(path)).split('\n')) {
      number++;
      if (!text.trim()) continue;
      const parsed = JSON.parse(text) as RecordingLine;
      const [mistake] = checkLine(parsed);
      if (mistake) throw new Error(mistakeText(mistake));
      const line: Line = { ...changes.restored(parsed), number };
      const request = line.request === undefined ? undefined : awaiting.get(line.request);
      if (line.dir === 'in' && request) request.reply = line;
      else if (line.dir) lines.push(line);
      if (line.dir === 'out' && line.request !== undefined) awaiting.set(line.request, line);
    }
  } catch (error) {
    throw fault('BAD_FILE', `The recording ${path}${number ? `:${number}` : ''} cannot be read: ${messageOf(error)}`);
  }
  return lines;
}

/**
 * A recording in the game's place. Actions must come in the recorded order. How often a pack reads between them
 * depends on timing, so reads may be fewer or more: one too many gets the last answer again.
 */
export class Replay {
  readonly #lines: Line[];
  readonly #redactor: Redactor;
  readonly #links = new Map<string, { spec: LinkSpec; events: LinkEvents }>();
  /** The latest recorded request for each frame that is not an action. */
  readonly #asked = new Map<string, Line>();
  #next = 0;

  constructor(path: string, redactor: Redactor) {
    this.#lines = readRecording(path);
    this.#redactor = redactor;
  }

  link(name: string, spec: LinkSpec, events: LinkEvents): HostLink {
    this.#links.set(name, { spec, events });
    const link = {
      isOpen: false,
      pairs: pairsReplies(spec),
      open: async () => {
        link.isOpen = true;
        this.#pushUntilNextRequest();
      },
      exchange: (outgoing: Outgoing) => {
        try {
          const { reply } = this.#play(name, outgoing);
          const answered = reply !== undefined || !outgoing.paired || !link.pairs;
          return {
            receipt: answered ? Promise.resolve(restored(reply?.frame, this.#redactor)) : new Promise(() => {}),
            withdraw() {},
            giveWay() {},
          };
        } catch (error) {
          return undeliverable(error);
        }
      },
      close: () => void (link.isOpen = false),
    };
    return link;
  }

  #play(link: string, { frame, action }: Outgoing): Line {
    const sent = recordable({ frame, dir: 'out', action }, this.#redactor);
    const wanted = this.#signature({ link, frame: sent, action });
    const asItIs = this.#signature({ link, frame: withoutCredentials(frame), action });
    const forms = [...new Set([wanted, asItIs])].map((signature): unknown => JSON.parse(signature));
    const matches = (signature: string) =>
      signature === wanted || forms.some((form) => fits(JSON.parse(signature), form));
    let expected: Line | undefined;
    for (let at = this.#next; at < this.#lines.length; at++) {
      const line = this.#lines[at];
      if (line?.dir !== 'out') continue;
      if (matches(this.#signature(line))) {
        while (this.#next <= at) this.#pass();
        this.#pushUntilNextRequest();
        return line;
      }
      if (!action || line.action) expected ??= line;
      if (line.action) break;
    }
    const repeated = action
      ? undefined
      : (this.#asked.get(wanted) ?? [...this.#asked].find(([known]) => matches(known))?.[1]);
    if (repeated) return repeated;
    const given = { link, frame: sent, action };
    const recorded = expected
      ? `line ${expected.number} of the recording has ${contrasted(expected, given)}`
      : 'the recording has ended';
    throw fault('REPLAY_DIFFERS', `The pack sent ${contrasted(given, expected)}, but ${recorded}.`);
  }

  #pushUntilNextRequest(): void {
    while (this.#lines[this.#next]?.dir === 'in') this.#pass();
  }

  #pass(): void {
    const line = this.#lines[this.#next++];
    if (line?.dir === 'in') void this.#links.get(line.link ?? '')?.events.frame(restored(line.frame, this.#redactor));
    else if (line && !line.action && (line.reply || line.request === undefined))
      this.#asked.set(this.#signature(line), line);
  }

  #signature({ link = '', frame, action }: RecordingLine): string {
    const { volatile = [], redact = [] } = this.#links.get(link)?.spec ?? {};
    const lasting = structuredClone(frame);
    for (const path of [...volatile, ...redact])
      if (valueAt(lasting, path) !== undefined) pointer.set(lasting as object, path, null);
    return canonical([link, Boolean(action), lasting]);
  }
}

type Sent = Pick<Line, 'link' | 'frame' | 'action'>;

/** A frame, and what else tells it from the other, since the two frames may be equal. */
function contrasted({ link, frame, action }: Sent, other?: Sent): string {
  const text = shorten(JSON.stringify(frame), 500);
  if (other && link !== other.link) return `${text} on the link ${JSON.stringify(shorten(link ?? '', 80))}`;
  if (other && !action !== !other.action) return `${text} ${action ? 'as' : 'outside'} an action`;
  return text;
}
