import { tmpdir } from 'node:os';
import { seatEnv } from '../processes/environment.ts';
import { Redactor } from '../storage/redactor.ts';
import type { HostApi } from './protocol.ts';
import { Runner, type RunnerOptions } from './runner.ts';

/** Loads a pack's code in a runner of its own and calls no hook, so no game is reached. `loaded` hears the result. */
export async function trialLoad(options: Pick<RunnerOptions, 'pack' | 'limits' | 'log' | 'loaded'>): Promise<void> {
  const ignore = () => {};
  const runner = await Runner.start({
    ...options,
    setup: { seat: options.pack.manifest.id, settings: {}, cacheDir: tmpdir(), diagnosing: true },
    env: () => seatEnv(),
    redactor: new Redactor(),
    api: {} as HostApi,
    effects: ignore,
    printed: ignore,
    died: ignore,
  });
  runner.stop();
}
