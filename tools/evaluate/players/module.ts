import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../../core/protocol/errors.ts';
import { within } from '../../../core/util/time.ts';
import { builtFile } from '../../../host/paths.ts';
import { systemClock } from '../../../host/processes/clock.ts';
import type { Player } from '../match/chair.ts';
import type { ThreadSetup } from './module-thread.ts';
import { seedOf } from './random.ts';
import { playScripted } from './scripted.ts';

const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 2048, maxYoungGenerationSizeMb: 3 };
const FIRST_LOAD_MS = 2_000;

/** The first thread of each module fills jiti's cache, so that the others need not each load a compiler. */
const firstLoads = new Map<string, Promise<unknown>>();

/** A thread for each match: the module can loop or exit alone, and keeps nothing from one match to the next. */
export function modulePlayer(file: string): Player {
  return async (chair) => {
    const { scratch, env } = chair.umpire.arena.venue;
    const workerData: ThreadSetup = { file, seed: seedOf(chair), cache: join(scratch, 'modules') };
    const firstLoad = firstLoads.get(scratch + file);
    if (firstLoad) await firstLoad;
    const thread = new Worker(builtFile('module-thread.cjs'), {
      workerData,
      env,
      resourceLimits: RESOURCE_LIMITS,
      stderr: true,
    });
    thread.stderr.on('data', (bytes: Buffer) => process.stdout.write(bytes));
    let answer: (choice: unknown) => void = () => {};
    thread.on('message', (choice) => answer(choice));
    const crashed = new Promise<never>((_, reject) => {
      thread.on('error', (error) => reject(new Error(messageOf(error))));
      thread.on('exit', (code) => reject(new Error(`It exited with code ${code}.`)));
    });
    if (!firstLoad)
      firstLoads.set(
        scratch + file,
        within(systemClock, FIRST_LOAD_MS, once(thread, 'message')).catch(() => {}),
      );
    const decide = (reply: object) =>
      new Promise((resolve) => {
        answer = resolve;
        thread.postMessage(reply);
      });
    try {
      await Promise.race([playScripted(chair, decide), crashed]);
    } finally {
      // A thread that is blocked in a system call ends only when that returns.
      void thread.terminate();
    }
  };
}
