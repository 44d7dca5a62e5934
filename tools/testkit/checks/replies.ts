import { messageOf } from '../../../core/protocol/errors.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import { canonical } from '../../../core/util/json.ts';
import { counted, shorten } from '../../../core/util/text.ts';
import type { Inspection } from '../../../host/operations/dev/handlers.ts';
import type { Result } from '../../cli/commands/command.ts';
import { applyReply, type TextView } from '../apply-delta.ts';
import type { Player } from '../player.ts';
import { failed, passed, skipped, type CheckResult } from '../report.ts';

type Sections = Record<string, Record<string, unknown>>;

/** So many looks in a row must differ, so that a frame that arrives between two is not taken for a fault. */
const LOOKS = 3;

/** The rows that differ, by `section.key`, each with both of its values. */
export function differingRows(before: Sections, after: Sections): Map<string, string> {
  const shown = (value: unknown) => shorten(JSON.stringify(value) ?? 'absent', 80);
  const rows = new Map<string, string>();
  for (const name of Object.keys({ ...before, ...after })) {
    for (const key of Object.keys({ ...before[name], ...after[name] })) {
      const [was, is] = [before[name]?.[key], after[name]?.[key]];
      if (canonical(was) !== canonical(is)) rows.set(`${name}.${key}`, `${name}.${key} ${shown(was)} → ${shown(is)}`);
    }
  }
  return rows;
}

export function rowsText(rows: Iterable<string>): string {
  return [...rows].slice(0, 5).join('; ');
}

const sectionsOf = ({ text }: Inspection) => applyReply(undefined, text).sections;

/** A reader who applies every delta must have what a full observation shows. */
export class DeltaCheck {
  #reader?: TextView;
  #deltas = 0;
  #fault?: string;

  see({ text }: Result, seen: Inspection): void {
    try {
      if (/^rev \d+ since /m.test(text)) this.#deltas++;
      this.#reader = applyReply(this.#reader, text);
      const wrong = differingRows(this.#reader.sections, sectionsOf(seen));
      if (wrong.size > 0)
        this.#fault ??= `The deltas add up to something else than the full view: ${rowsText(wrong.values())}.`;
    } catch (error) {
      this.#fault ??= messageOf(error);
    }
  }

  /** Looks afresh. What the deltas gave must still hold, unless the game has moved. */
  async lookAgain(player: Player): Promise<void> {
    let wrong = new Map<string, string>();
    for (let looks = 0; looks < LOOKS; looks++) {
      const before = player.seen;
      const after = await player.look();
      wrong = differingRows(sectionsOf(before), sectionsOf(after));
      if (wrong.size === 0 || after.state !== before.state) return;
    }
    this.#fault ??= `One state gives different views (${rowsText(wrong.values())}), so no delta stays true. Keep clocks, counters and chance out of view.`;
  }

  result(): CheckResult {
    if (this.#fault) return failed('deltas', this.#fault);
    if (this.#deltas === 0) return skipped('deltas', 'No reply was a delta.');
    return passed('deltas', `${counted(this.#deltas, 'delta')} added up to the full view.`);
  }
}

/** The host keeps every reply within the limit, so the fault to find is a view that it has to cut. */
export class SizeCheck {
  readonly #sizes: number[] = [];
  readonly #cut = new Set<string>();

  see({ text }: Result, { cut }: Inspection): void {
    this.#sizes.push(text.length);
    for (const section of cut) this.#cut.add(section);
  }

  result(): CheckResult {
    const sizes = this.#sizes.toSorted((a, b) => a - b);
    const [median, largest = 0] = [sizes[Math.floor(sizes.length / 2)], sizes.at(-1)];
    if (largest >= LIMITS.replyChars) return failed('size', `A reply has ${largest} characters.`);
    if (this.#cut.size === 0)
      return passed('size', `The median reply has ${median} characters, the largest ${largest}.`);
    const fix = 'Give a bulky section a summary, and a long list of legal arguments a legalText.';
    return failed(
      'size',
      `To fit ${LIMITS.replyChars} characters, the host cut rows of ${[...this.#cut].join(', ')}. ${fix}`,
    );
  }
}
