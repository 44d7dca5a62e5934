import { Option, type Command } from 'commander';
import { fault } from '../../../core/protocol/errors.ts';
import { DEFAULT_TEMPLATE, TEMPLATES, type TemplateName } from '../../author/templates.ts';
import { define, type Flags } from './command.ts';

type NewFlags = Flags & { template?: TemplateName; id?: string };

async function askForTemplate({ json }: NewFlags): Promise<TemplateName> {
  if (json || !process.stdin.isTTY || !process.stderr.isTTY) return DEFAULT_TEMPLATE;
  const { select, isCancel } = await import('@clack/prompts');
  const options = Object.entries(TEMPLATES).map(([value, { about }]) => ({ value, label: `${value}: ${about}` }));
  const answer = await select({ message: 'How does the pack reach its game?', options, output: process.stderr });
  if (isCancel(answer)) throw fault('USAGE', 'No template was chosen, so nothing was made.');
  return answer as TemplateName;
}

export function addNew(program: Command): void {
  const template = new Option(
    '--template <name>',
    `How the pack reaches its game; asked for in a terminal, else ${DEFAULT_TEMPLATE}`,
  );
  const command = program
    .command('new <dir>')
    .description('Make a working pack, with a tiny game, a guide page, a flow and a test')
    .addOption(template.choices(Object.keys(TEMPLATES)))
    .option('--id <id>', "The pack's id; by default from the folder's name");
  define(command, async (dir: string, flags: NewFlags) => {
    const { newPack } = await import('../../author/new.ts');
    return newPack(dir, flags.template ?? (await askForTemplate(flags)), flags.id);
  });
}
