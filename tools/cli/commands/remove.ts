import type { Command } from 'commander';
import { homeFolder } from '../../../core/protocol/home.ts';
import { ASKS_FIRST, confirm, define, type Flags } from './command.ts';

export function addRemove(program: Command): void {
  const command = program
    .command('remove <id>')
    .description('Uninstall a pack, and close its seats')
    .option(...ASKS_FIRST);
  define(command, async (id: string, flags: Flags) => {
    const { removePack } = await import('../../author/install.ts');
    if (process.stdin.isTTY) await confirm(`Remove ${id}, and close its seats?`, flags);
    return removePack(homeFolder(), id);
  });
}
