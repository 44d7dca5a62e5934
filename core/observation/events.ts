import type { GameFault } from '../pack/player.ts';
import { LIMITS } from '../protocol/limits.ts';
import { printable, quote, shorten } from '../util/text.ts';
import { faultLine } from './faults.ts';

/** How many of the latest events a full observation tells. */
export const EVENTS_IN_FULL = 10;

/** With `from`, the text is another player's words. */
export function eventText(text: string, from?: string): string {
  const said = shorten(text, LIMITS.eventChars);
  return from === undefined ? printable(said) : `${quote(shorten(from, 200))} says ${quote(said)}`;
}

/** The latest things that happened at a seat. Positions count every event ever added. */
export class EventLog {
  #kept: string[] = [];
  #end = 0;
  /** Kept apart, so that a flood of other events cannot push a fault out. */
  readonly #faults: { at: number; fault: GameFault }[] = [];
  /** The position of the present match's first event. */
  matchStart = 0;

  get end(): number {
    return this.#end;
  }

  add(text: string, from?: string): void {
    this.restore([eventText(text, from)]);
  }

  addFault(fault: GameFault): void {
    if (this.#faults.push({ at: this.#end, fault }) > LIMITS.events) this.#faults.shift();
    this.add(faultLine(fault));
  }

  /** The earliest, since later faults often follow from them. */
  faultsBetween(start: number, end: number): GameFault[] {
    const between = this.#faults.filter(({ at }) => at >= start && at < end);
    return between.slice(0, LIMITS.faults).map(({ fault }) => fault);
  }

  /** Adds events that have been told before. */
  restore(events: string[]): void {
    this.#kept.push(...events);
    this.#end += events.length;
    this.#kept.splice(0, this.#kept.length - LIMITS.events);
  }

  between(start: number, end: number): string[] {
    const first = this.#end - this.#kept.length;
    return this.#kept.slice(Math.max(0, start - first), Math.max(0, end - first));
  }

  /** Where the events of a state's own match begin, at `start` or later. */
  startInMatch(start: number, end: number): number {
    return end < this.matchStart ? Math.max(0, start) : Math.max(start, this.matchStart);
  }
}
