import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { fault } from '../../../core/protocol/errors.ts';
import { homeFolder } from '../../../core/protocol/home.ts';
import { dial } from '../../client/dial.ts';
import { retire } from '../../client/reach.ts';
import { announceStop } from '../../client/stopped.ts';
import { define, done } from './command.ts';

const PATIENCE_MS = 90_000;
const POLL_MS = 50;

/** A host that does not answer may be starting, stopping or mending its socket, so only its lock shows that none runs. */
async function endHost(home: string): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let wasSeen = false; performance.now() < deadline; wasSeen = true) {
    const wire = await dial(home, true);
    if (wire) return retire(wire).then(() => true);
    const { hasHost } = await import('../../../host/storage/tenancy.ts');
    if (!(await hasHost(home))) return wasSeen;
    await sleep(POLL_MS);
  }
  throw fault('HOST_UNAVAILABLE', `A process holds host.lock in ${home} and does not answer, so it has not stopped.`);
}

/** Stops the games that were launched too, with or without a host. False if nothing was running. */
export async function stopHost(home: string): Promise<boolean> {
  announceStop(home);
  const hostRan = await endHost(home);
  const { stopAllGames } = await import('../../../host/launch/launched.ts');
  const games = await stopAllGames(home);
  return hostRan || games.length > 0;
}

export function addStop(program: Command): void {
  define(
    program.command('stop').description('Stop the host after any action in flight, and the games that it launched'),
    async () => done((await stopHost(homeFolder())) ? 'The host has stopped.' : 'No host is running.'),
  );
}
