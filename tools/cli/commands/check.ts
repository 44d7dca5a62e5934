import type { Command } from 'commander';
import { define } from './command.ts';

export function addCheck(program: Command): void {
  define(
    program.command('check <dir>').description('Find everything wrong with a pack, without running it'),
    async (dir: string) => {
      const { checkPack, findingsResult } = await import('../../author/check.ts');
      return findingsResult(dir, await checkPack(dir));
    },
  );
}
