import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { CLIENT_FLAGS } from '../../client/options.ts';
import { callHost, define, optionsOf, withSettings, type Flags } from './command.ts';

/** The host writes the file, and its own files are private. */
function modeFor(file: string): number | undefined {
  return existsSync(file) ? undefined : 0o666 & ~process.umask();
}

export function addExport(program: Command): void {
  const command = withSettings(program.command('export'))
    .description("Write a match as a replay (.html), as data (.jsonl) or in the game's own format")
    .argument('<match>', "The match's number, or a seat for its present or last match")
    .argument('<file>', 'Its extension chooses the format')
    .option('--seat <seat>', 'Whose side of a match between seats')
    .option('--as <name>', CLIENT_FLAGS.as.help);
  define(command, (match: string, file: string, { seat, ...flags }: Flags & { seat?: string }) =>
    callHost('export', { match, file: resolve(file), seat, mode: modeFor(file) }, optionsOf(flags)),
  );
}
