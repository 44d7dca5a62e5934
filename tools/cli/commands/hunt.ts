import type { Command } from 'commander';
import { keyAndValue } from '../../client/options.ts';
import { printProgress } from '../play/output.ts';
import { ASKS_FIRST, confirm, define, optionsOf, withSettings, type Flags } from './command.ts';
import { collect, duration, whole } from './values.ts';

interface HuntFlags extends Flags {
  seconds: number;
  actions?: number;
  faults: number;
  seed: number;
  invariant?: string[];
  start?: string[];
  out?: string;
  junit?: string;
  launch?: boolean;
}

async function hunt(game: string, flags: HuntFlags) {
  const { huntCommand } = await import('../../hunt/command.ts');
  const stopper = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopper.abort());
  const { set, env } = optionsOf(flags);
  return huntCommand(game, {
    ...flags,
    set,
    env,
    actions: flags.actions ?? Infinity,
    invariants: flags.invariant ?? [],
    start: Object.fromEntries((flags.start ?? []).map((pair) => keyAndValue(pair, '--start'))),
    signal: stopper.signal,
    progress: printProgress,
    confirm: (question) => confirm(question, flags),
  });
}

export function addHunt(program: Command): void {
  const command = withSettings(program.command('hunt <game>'))
    .description('Play a game by itself to find errors, crashes, hangs, dead ends and broken invariants')
    .option('--seconds <seconds>', 'How long to search', duration, 60)
    .option('--actions <number>', 'End the search after this many actions', whole(1))
    .option('--faults <number>', 'End the search at this many distinct faults', whole(1), 20)
    .option('--seed <number>', "The search's seed, and that of its first match", whole(0), 1)
    .option('--invariant <condition>', 'A condition that every view at rest must meet; may be repeated', collect)
    .option('--start <key=value>', 'An argument of the action that starts a match', collect)
    .option('--out <dir>', 'Where flows and pictures go; default hunt-GAME')
    .option('--junit <file>', 'Write a JUnit report')
    .option('--launch', 'Start a game that runs by itself, and stop it afterwards')
    .option(...ASKS_FIRST);
  define(command, hunt);
}
