import type { Command } from 'commander';
import { homeFolder } from '../../../core/protocol/home.ts';
import type { AddFlags } from '../../author/add.ts';
import { ASKS_FIRST, define } from './command.ts';

export function addAdd(program: Command): void {
  const command = program
    .command('add <source>')
    .description('Install or update a pack from a folder, an archive or a git URL (URL#branch for another)')
    .option('--sha256 <hash>', "Refuse anything else: the hash that pack printed, or the archive file's")
    .option('--path <folder>', "The pack's folder inside the repository")
    .option('--dry-run', 'Only show what it is and what it will reach')
    .option('--rollback', 'Go back to the version before; the source is then an id')
    .option(...ASKS_FIRST);
  define(command, async (source: string, flags: AddFlags) => {
    const { addPack } = await import('../../author/add.ts');
    return addPack(homeFolder(), source, flags);
  });
}
