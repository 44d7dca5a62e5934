import type { Command } from 'commander';
import { homeFolder } from '../../../core/protocol/home.ts';
import { callRunningHost, define } from './command.ts';

export function addPack(program: Command): void {
  const command = program
    .command('pack <dir>')
    .description('Check a pack, write its types and lock, and trust that version in this home')
    .option('--archive [file]', 'Also write a .tgz for gamehost add; by default ID-VERSION.tgz');
  define(command, async (dir: string, { archive }: { archive?: string | true }) => {
    const { packFolder } = await import('../../author/pack.ts');
    const result = await packFolder(dir, homeFolder(), archive);
    const reloaded = result.body.ok ? await callRunningHost('reload', { game: result.body.id }) : undefined;
    const problem = reloaded?.body.ok === false && reloaded.body.message;
    return problem ? { body: { ...result.body, problem }, text: `${result.text}\n${problem}` } : result;
  });
}
