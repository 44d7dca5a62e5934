import type { Command } from 'commander';
import { ASKS_FIRST, callHost, confirm, define, type Flags } from './command.ts';

export function addResume(program: Command): void {
  const command = program
    .command('resume <game>')
    .description('Hand a game back to the agents')
    .option(...ASKS_FIRST);
  define(command, async (game: string, flags: Flags) => {
    await confirm(`Let agents play ${game} again?`, flags);
    return callHost('resume', { game });
  });
}
