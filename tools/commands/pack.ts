import type { Command } from 'commander';
import { homeFolder } from '../../core/home.ts';
import { callRunningHost, define } from './command.ts';

export function addPack(program: Command): void {
  define(
    program.command('pack <dir>').description("Write a pack's types and its lock, and trust that version in this home"),
    async (dir: string) => {
      const { packFolder } = await import('../author/pack.ts');
      const result = await packFolder(dir, homeFolder());
      if (result.body.ok) await callRunningHost('reload', { game: result.body.id });
      return result;
    },
  );
}
