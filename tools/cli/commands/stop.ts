import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { fault } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import type { Farewell } from '../../../core/protocol/wire.ts';
import { dial } from '../../client/dial.ts';
import { retire } from '../../client/reach.ts';
import { announceStop } from '../../client/stopped.ts';
import { define, done } from './command.ts';

const PATIENCE_MS = 90_000;
const POLL_MS = 50;

/** A host that does not answer may be starting, stopping or mending its socket, so only its lock shows that none runs. */
async function endHost(home: string): Promise<Farewell | undefined> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let wasSeen = false; performance.now() < deadline; wasSeen = true) {
    const wire = await dial(home, true);
    if (wire) return retire(wire);
    const { hasHost } = await import('../../../host/storage/tenancy.ts');
    if (!(await hasHost(home))) return wasSeen ? { lost: [] } : undefined;
    await sleep(POLL_MS);
  }
  throw fault('HOST_UNAVAILABLE', `A process holds host.lock in ${home} and does not answer, so it has not stopped.`);
}

/** Stops the games that were launched too, with or without a host. Says what it did. */
export async function stopHost(home: string): Promise<string> {
  announceStop(home);
  const farewell = await endHost(home);
  const { stopAllGames } = await import('../../../host/launch/launched.ts');
  const games = await stopAllGames(home);
  if (!farewell && games.length === 0) return 'No host is running.';
  const losses = farewell?.lost.map((seat) => `The game that was in progress at ${seat} is lost.`) ?? [];
  return ['The host has stopped.', ...losses].join('\n');
}

export function addStop(program: Command): void {
  define(
    program.command('stop').description('Stop the host after any action in flight, and the games that it launched'),
    async () => done(await stopHost(homeFolder())),
  );
}
