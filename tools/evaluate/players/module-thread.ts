import { parentPort, workerData } from 'node:worker_threads';
import { createJiti } from 'jiti';

/** The thread in which a module plays one match. */

export interface ThreadSetup {
  file: string;
  seed: number;
  cache: string;
}

const { file, seed, cache } = workerData as ThreadSetup;
// A counter through an integer hash: quick enough for a module that searches by random play.
let counter = seed;
Math.random = () => {
  counter = (counter + 0x9e3779b9) | 0;
  const once = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return ((twice ^ (twice >>> 16)) >>> 0) / 2 ** 32;
};

async function serve(): Promise<void> {
  const decide = await createJiti(file, { fsCache: cache }).import(file, { default: true });
  if (typeof decide !== 'function') throw new Error('Its default export is not a function.');
  parentPort?.on('message', (reply: unknown) => {
    void (async () => parentPort?.postMessage(await decide(reply)))();
  });
}

void serve();
