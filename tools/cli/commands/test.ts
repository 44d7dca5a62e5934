import { InvalidArgumentError, type Command } from 'commander';
import type { TestOptions } from '../../testkit/options.ts';
import { define, optionsOf, withSettings, type Flags } from './command.ts';

type TestFlags = Flags & Omit<TestOptions, 'standIn' | 'settings' | 'env'> & { standIn?: boolean };

function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number');
  return Number(text);
}

const list = (text: string) => text.split(',').map((name) => name.trim());

async function test(dir: string, flags: TestFlags) {
  const { testPack } = await import('../../testkit/conformance.ts');
  const { set: settings, env } = optionsOf(flags);
  const stopper = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopper.abort());
  const progress = (line: string) => void process.stderr.write(`… ${line}\n`);
  const { text, ...body } = await testPack(dir, { ...flags, settings, env, progress, signal: stopper.signal });
  return { body, text };
}

export function addTest(program: Command): void {
  const command = withSettings(program.command('test <dir>'))
    .description("Check a pack's folder by playing it at random and running its flows, by default on its stand-in")
    .option('--stand-in', 'Play on a stand-in that you have started; give its address with --set')
    .option('--replay <file>', 'Play on a recording')
    .option('--launch', 'Start the real game, run the flows, and stop it')
    .option('--real', 'Play on the real game that is running')
    .option(
      '--checks <names>',
      'The checks to run: all, or some of legal,deltas,size,reload,dropped-link,secrets,flows',
      list,
    )
    .option('--flows <names>', 'Run only these flows', list)
    .option('--seed <number>', "The random player's seed; default 1", wholeNumber)
    .option('--moves <number>', 'How many actions it takes; default 40', wholeNumber)
    .option('--timeout <seconds>', 'How long a flow may take; default 300', wholeNumber)
    .option('--junit <file>', 'Write a JUnit report')
    .option(
      '--trace <dir>',
      "Where each failure's trace goes; default beside the JUnit report, else a temporary folder",
    );
  define(command, test);
}
