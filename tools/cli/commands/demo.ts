import type { Command } from 'commander';
import { define } from './command.ts';

export function addDemo(program: Command): void {
  const command = program
    .command('demo [game]')
    .description('Play one whole match through the real MCP server, in a throwaway home');
  define(command, async (game: string | undefined, { json }: { json?: boolean }) =>
    (await import('../demo.ts')).demo(game, json),
  );
}
