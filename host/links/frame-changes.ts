import { changesBetween, withChanges } from '../../core/util/json-changes.ts';
import type { RecordingLine } from '../../schemas/types/recording.js';

/** A polled game sends much the same frame over and over, so a recording keeps only what changed since the last. */

/** Shorter frames stay as they are, for people to read. */
const WORTH_CHARS = 500;
const SERIES_KEPT = 64;
const REQUESTS_KEPT = 1_024;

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
    if (whole.length < WORTH_CHARS) return whole;
    const changes = changesBetween(before, frame, 'small') ?? (typeof frame === 'object' && frame ? {} : [frame]);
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
