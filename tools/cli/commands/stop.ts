import type { Command } from 'commander';
import { homeFolder } from '../../../core/protocol/home.ts';
import { dial } from '../../client/dial.ts';
import { retire } from '../../client/reach.ts';
import { define, done } from './command.ts';

/** Stops the games that were launched too, with or without a host. False if nothing was running. */
export async function stopHost(home: string): Promise<boolean> {
  const wire = await dial(home);
  if (wire) await retire(wire);
  const { stopAllGames } = await import('../../../host/launch/launched.ts');
  const games = await stopAllGames(home);
  return wire !== undefined || games.length > 0;
}

export function addStop(program: Command): void {
  define(
    program.command('stop').description('Stop the host after any action in flight, and the games that it launched'),
    async () => done((await stopHost(homeFolder())) ? 'The host has stopped.' : 'No host is running.'),
  );
}
