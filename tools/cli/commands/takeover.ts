import type { Command } from 'commander';
import { callHost, define } from './command.ts';

export function addTakeover(program: Command): void {
  const command = program
    .command('takeover <game>')
    .description('Stop the running action, and keep every agent out until resume');
  define(command, (game: string) => callHost('takeover', { game }));
}
