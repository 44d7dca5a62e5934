import { Option, type Command } from 'commander';
import { homeFolder } from '../../../core/protocol/home.ts';
import type { DevOptions } from '../../author/dev.ts';
import { define } from './command.ts';

export function addDev(program: Command): void {
  const wire = new Option('--wire <how>', 'How much of the traffic with the game to show');
  const command = program
    .command('dev <dir>')
    .description("Make a pack's folder playable while this command runs, and reload it on save")
    .addOption(wire.choices(['all', 'short', 'actions', 'none']).default('short'));
  define(command, async (dir: string, options: DevOptions) => {
    const { dev } = await import('../../author/dev.ts');
    return dev(dir, homeFolder(), options);
  });
}
