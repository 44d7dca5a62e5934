import type { Command } from 'commander';
import { ASKS_FIRST, callHost, confirm, define, optionsOf, withSettings, type Flags, type Result } from './command.ts';

type LaunchFlags = Flags & { stop?: boolean };

const IN_USE = new Set(['TAKEN_OVER', 'LEASE_HELD']);

async function launch(game: string, flags: LaunchFlags): Promise<Result> {
  const args = { game, op: flags.stop ? 'close' : 'launch' };
  const untilAnswered = async (op: string): Promise<Result> => {
    const result = await callHost(op, args, optionsOf(flags, [game]));
    return result.body.outcome === 'running' ? untilAnswered(op) : result;
  };
  const result = await untilAnswered('control');
  const isPersonThere = flags.yes || process.stdin.isTTY;
  if (!IN_USE.has(result.body.code ?? '') || !isPersonThere) return result;
  const obstacle = result.body.code === 'TAKEN_OVER' ? 'is taken over' : 'is being played';
  await confirm(`${game} ${obstacle}. ${flags.stop ? 'Stop' : 'Start'} it all the same?`, flags);
  return untilAnswered('overrule');
}

export function addLaunch(program: Command): void {
  const command = withSettings(program.command('launch <game>'))
    .description('Start a game and wait until it answers')
    .option('--stop', 'Stop the game that was launched, and close its seat')
    .option(...ASKS_FIRST);
  define(command, launch);
}
