import { Command, CommanderError } from 'commander';
import { fault } from '../../../core/protocol/errors.ts';
import { BUILD } from '../../../core/protocol/wire.ts';
import type { PlayCommand } from '../play/arguments.ts';
import { HELP, helpFor } from '../play/help.ts';
import { COMMANDS } from './list.ts';

export async function run(words: string[]): Promise<void> {
  const program = new Command('gamehost')
    .description('Lets any AI agent play or test any game. To see it play, run: gamehost demo')
    .version(BUILD.version)
    .exitOverride()
    .configureOutput({ outputError() {} });
  // Listed for help alone: the entry point runs these without loading this file.
  program.commandsGroup('Play:');
  for (const [name, { about }] of Object.entries(HELP))
    program
      .command(name)
      .description(about)
      .configureHelp({
        formatHelp: () => `${helpFor(name as PlayCommand)}
`,
      });
  for (const [group, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${group}:`);
    for (const add of commands) add(program);
  }
  try {
    await program.parseAsync(words.length > 0 ? words : ['--help'], { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0)
      throw fault('USAGE', `${error.message.replace(/^error: /, '').replace('\n', ' ')}. See gamehost --help.`);
  }
}
