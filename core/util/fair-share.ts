/** Steps of work, as budgets count them, after which the one thread turns to its sockets and timers. */
const STEPS_PER_TURN = 20_000;

const waiting: (() => void)[] = [];
let spent = 0;
let turnIsDue = false;

/** Counts work whose amount a stranger decides. */
export function countWork(steps: number): void {
  spent += steps;
  if (spent < STEPS_PER_TURN || turnIsDue) return;
  turnIsDue = true;
  setImmediate(nextTurn);
}

function nextTurn(): void {
  spent = 0;
  turnIsDue = false;
  while (waiting.length > 0 && !turnIsDue) waiting.shift()?.();
}

/** Runs counted work now, or in a later turn of the event loop if this one has had its share: many cannot add up to a stall. */
export function inFairShare<Value>(work: () => Value): Value | Promise<Value> {
  if (!turnIsDue) return work();
  return new Promise((resolve) => waiting.push(() => resolve((async () => work())())));
}
