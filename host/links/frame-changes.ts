import { isObject } from '../../core/util/json.ts';
import type { RecordingLine } from '../../schemas/types/recording.js';

/** A polled game sends much the same frame over and over, so a recording keeps only what changed since the last. */

/** `[value]` replaces a part. An object has the changes of some of a part's fields or members. */
type Changes = [unknown] | { [key: string]: Changes };

/** Shorter frames stay as they are, for people to read. */
const WORTH_CHARS = 500;
const SERIES_KEPT = 64;
const REQUESTS_KEPT = 1_024;

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

function haveSameKeys(before: object, after: object): boolean {
  const [earlier, keys] = [Object.keys(before), Object.keys(after)];
  return keys.length === earlier.length && keys.every((key, at) => key === earlier[at]);
}

/** Undefined if nothing differs. An object whose keys differ is replaced whole, so that their order is kept. */
function changesBetween(before: unknown, after: unknown): Changes | undefined {
  if (!isContainer(before) || !isContainer(after)) return before === after ? undefined : [after];
  const areLists = Array.isArray(before) && Array.isArray(after);
  if (!areLists && !(isObject(before) && isObject(after) && haveSameKeys(before, after))) return [after];
  const changed = [...Object.keys(after), ...(areLists ? ['length'] : [])].flatMap((key) => {
    const changes = changesBetween(before[key], after[key]);
    return changes ? [[key, changes] as const] : [];
  });
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

function withChanges(before: unknown, changes: unknown): unknown {
  if (Array.isArray(changes) && changes.length === 1) return changes[0];
  const misfit = () => new Error('its changes do not fit the frame before it');
  if (!isObject(changes) || !isContainer(before)) throw misfit();
  const partAt = (key: string) => (Object.hasOwn(changes, key) ? withChanges(before[key], changes[key]) : before[key]);
  if (!Array.isArray(before)) {
    if (!Object.keys(changes).every((key) => Object.hasOwn(before, key))) throw misfit();
    return Object.fromEntries(Object.keys(before).map((key) => [key, partAt(key)]));
  }
  const length = partAt('length');
  if (typeof length !== 'number' || length > before.length + Object.keys(changes).length) throw misfit();
  return Array.from({ length }, (_, index) => partAt(String(index)));
}

function keep<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, limit: number): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > limit) map.delete(map.keys().next().value as Key);
}

/**
 * Follows the lines of one recording in order, to write or to read them. A series is the replies to one and the same
 * request, or the frames that a link brings unasked.
 */
export class FrameChanges {
  readonly #asked = new Map<number, string>();
  readonly #latest = new Map<string, unknown>();

  /** The line as JSON, with `changes` in place of its frame where that is shorter. */
  shortened(line: RecordingLine): string {
    const whole = JSON.stringify(line);
    const series = this.#seriesOf(line);
    if (series === undefined) return whole;
    // As a reader will have it, and safe from whoever holds the original.
    const { frame, ...rest } = JSON.parse(whole) as RecordingLine;
    const before = this.#latest.get(series);
    keep(this.#latest, series, frame, SERIES_KEPT);
    if (!isContainer(before) || whole.length < WORTH_CHARS) return whole;
    const changes = changesBetween(before, frame) ?? {};
    const short = Array.isArray(changes) ? whole : JSON.stringify({ ...rest, changes });
    return short.length < whole.length / 2 ? short : whole;
  }

  /** The line with its whole frame. */
  restored({ changes, ...line }: RecordingLine): RecordingLine {
    const series = this.#seriesOf(line);
    if (series === undefined) return line;
    if (changes) line.frame = withChanges(this.#latest.get(series), changes);
    this.#latest.set(series, line.frame);
    return line;
  }

  #seriesOf({ dir, link, request, frame }: RecordingLine): string | undefined {
    if (dir === 'out' && request !== undefined)
      keep(this.#asked, request, JSON.stringify([link, frame]), REQUESTS_KEPT);
    if (dir !== 'in') return undefined;
    if (request === undefined) return JSON.stringify([link]);
    const series = this.#asked.get(request);
    this.#asked.delete(request);
    return series;
  }
}
