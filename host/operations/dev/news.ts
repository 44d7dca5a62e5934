import { packIdOf } from '../../../core/protocol/seat-name.ts';
import { isObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import { within } from '../../../core/util/time.ts';
import type { RecordingLine } from '../../../schemas/types/recording.js';
import { recordable } from '../../links/recorded-frame.ts';
import { systemClock } from '../../processes/clock.ts';
import { type OpenSeat } from '../../seats/seats.ts';
import type { Answered } from '../calls.ts';
import type { Services } from '../services.ts';

export type NewsItem = { seat: string } & (
  | ({ kind: 'frame'; text: string } & Pick<RecordingLine, 'link' | 'dir' | 'action'>)
  | { kind: 'reply'; op: string; args: unknown; outcome: string; chars: number; ms: number; message?: string }
  | { kind: 'problem' | 'printed' | 'note'; text: string }
);

const ITEMS_KEPT = 2_000;
const FRAME_CHARS = 4_000;
const POLL_MS = 30_000;

/** A long frame is cut, and an HTTP body matters more than its headers. */
function headersLast(frame: unknown): unknown {
  if (!isObject(frame)) return frame;
  const { headers, ...rest } = frame;
  return { ...rest, headers };
}

/** What happens at the seats of one pack, kept for its author until it is fetched. */
export class News {
  readonly #packId: string;
  readonly #stops: (() => void)[] = [];
  #items: NewsItem[] = [];
  #wake = () => {};
  #oversights: string[] = [];

  constructor(services: Services, packId: string) {
    this.#packId = packId;
    const { seats } = services;
    const opened = (open: OpenSeat) => packIdOf(open.name) === packId && this.#follow(open);
    const answered = (call: Answered) => this.#answered(call);
    seats.all(packId).forEach(opened);
    seats.on('opened', opened);
    services.calls.on('answered', answered);
    this.#stops.push(
      () => seats.off('opened', opened),
      () => services.calls.off('answered', answered),
    );
  }

  /** Waits a while if there is nothing yet. */
  async take(signal: AbortSignal): Promise<NewsItem[]> {
    if (this.#items.length === 0)
      await within(systemClock, POLL_MS, new Promise<void>((resolve) => (this.#wake = resolve)), signal);
    return this.#items.splice(0);
  }

  close(): void {
    for (const stop of this.#stops) stop();
  }

  #add(item: NewsItem): void {
    if (this.#items.push(item) > ITEMS_KEPT) this.#items = this.#items.slice(-ITEMS_KEPT / 2);
    this.#wake();
  }

  /** These listeners end with the seat, which ends with the lent. */
  #follow({ name: seat, instance }: OpenSeat): void {
    // Frames are held until the pack's hooks have run, because one of them may yet declare a secret in the frame.
    const held: RecordingLine[] = [];
    instance.on('traffic', (line) => held.push(line) > ITEMS_KEPT && held.shift());
    instance.on('idle', () => {
      this.#tellOversights(instance);
      for (const line of held.splice(0)) {
        const { link, dir, action } = line;
        const text = JSON.stringify(headersLast(recordable(line, instance.redactor)) ?? null);
        this.#add({ kind: 'frame', seat, link, dir, action, text: shorten(text, FRAME_CHARS) });
      }
    });
    instance.on('problem', ({ message }) => this.#add({ kind: 'problem', seat, text: message }));
    instance.on('printed', (text) => this.#add({ kind: 'printed', seat, text: shorten(text, FRAME_CHARS) }));
  }

  #tellOversights({ seat, supervisor, redactor }: OpenSeat['instance']): void {
    if (!supervisor.isRunning) return;
    const { oversights } = supervisor;
    for (const text of oversights)
      if (!this.#oversights.includes(text)) this.#add({ kind: 'note', seat, text: redactor.text(text) });
    this.#oversights = oversights;
  }

  #answered({ client, op, args, reply: { body, text }, ms }: Answered): void {
    const seat = body.game ?? (client.games?.length === 1 ? client.games[0] : undefined);
    if (seat === undefined || packIdOf(seat) !== this.#packId) return;
    const outcome = [body.outcome ?? (body.ok ? 'ok' : 'error'), body.code].filter(Boolean).join(' ');
    const chars = (client.json ? JSON.stringify(body) : text).length;
    this.#add({ kind: 'reply', seat, op, args, outcome, chars, ms, message: body.ok ? undefined : body.message });
  }
}
