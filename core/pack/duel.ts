/** Who sits where in a match between two seats, and its clock. It is plain JSON, to keep in `saved`. */
export interface Duel {
  /** The seat that began the match, and then the one that joined. */
  seats: string[];
  /** The time for each decision. */
  seconds?: number;
  /** When the present decision ends, for the view's `deadline`. */
  due?: number;
}

/** 0 for the seat that began the match, and for a game with no second seat. Any other seat is 1. */
export function sideOf(duel: Duel | undefined, seat: string): 0 | 1 {
  return !duel || duel.seats[0] === seat ? 0 : 1;
}

/** Nobody has joined yet. */
export function isOpen(duel: Duel | undefined): boolean {
  return duel?.seats.length === 1;
}

/** Call it when a new decision is due, and in `connect`, so that nobody loses the time that the host was down. */
export function startClock(duel: Duel | undefined): void {
  if (duel?.seconds !== undefined && !isOpen(duel)) duel.due = Date.now() + duel.seconds * 1000;
}

export function isOverdue(duel: Duel | undefined): boolean {
  return duel?.due !== undefined && Date.now() >= duel.due;
}
