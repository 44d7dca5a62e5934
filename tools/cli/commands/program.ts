import { Command, CommanderError } from 'commander';
import { fault } from '../../../core/protocol/errors.ts';
import { OPERATIONS, type OperationName } from '../../../core/protocol/operations.ts';
import { BUILD } from '../../../core/protocol/wire.ts';
import { usageOf } from '../play/arguments.ts';
import { COMMANDS } from './list.ts';

export async function run(words: string[]): Promise<void> {
  const program = new Command('gamehost')
    .description('Lets any AI agent play or test any game.')
    .version(BUILD.version)
    .exitOverride()
    .configureOutput({ outputError() {} });
  // Listed for help alone: the entry point runs these without loading this file.
  program.commandsGroup('Play:');
  program.command('mcp').usage(usageOf('mcp')).description('Serve MCP on stdio, for all games or the ones named');
  for (const [name, { description }] of Object.entries(OPERATIONS))
    program
      .command(name)
      .usage(usageOf(name as OperationName))
      .description(description);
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
