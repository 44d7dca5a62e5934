import { setTimeout as sleep } from 'node:timers/promises';

const LOOK_EVERY_MS = 20;

/** Waits for something that another hook brings about, and goes on without it when the time is up. */
export async function until(holds: () => unknown, ms: number): Promise<void> {
  const deadline = Date.now() + ms;
  while (!holds() && Date.now() < deadline) await sleep(LOOK_EVERY_MS);
}
