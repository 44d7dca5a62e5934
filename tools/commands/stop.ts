import type { Command } from 'commander';
import { homeFolder } from '../../core/home.ts';
import { dial } from '../client/dial.ts';
import { retire } from '../client/reach.ts';
import { define, done } from './command.ts';

/** False if none was running. */
export async function stopHost(home: string): Promise<boolean> {
  const wire = await dial(home);
  if (wire) await retire(wire);
  return wire !== undefined;
}

export function addStop(program: Command): void {
  define(program.command('stop').description('Stop the host, after any action in flight'), async () =>
    done((await stopHost(homeFolder())) ? 'The host has stopped.' : 'No host is running.'),
  );
}
