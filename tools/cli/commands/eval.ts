import type { Command } from 'commander';
import { keyAndValue } from '../../client/options.ts';
import { define, done, optionsOf, withSettings, type Flags } from './command.ts';
import { collect, duration, whole } from './values.ts';

type WorkerFlags = Flags & { player?: string[]; jobs: number; queue: string };

interface EvalFlags extends WorkerFlags {
  matches: number;
  seed: number;
  versus?: boolean;
  replays: boolean;
  start?: string[];
  out?: string;
  maxDecisions: number;
  maxSeconds: number;
  maxTokens?: number;
  stallSeconds: number;
  runDecisions?: number;
  runSeconds?: number;
  runTokens?: number;
}

const PLAYER =
  'random, FILE.ts, FILE.py, command:WORDS, model:ID@URL, claude-code, codex or gemini; NAME=SPEC names it';

function sharedOptions(flags: WorkerFlags) {
  const stopper = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stopper.abort());
  const { set, env: all } = optionsOf(flags);
  // Taken out before anything is started, so that no player or game inherits it.
  const { GAMEHOST_QUEUE_PASSWORD: queuePassword, ...env } = all;
  delete process.env.GAMEHOST_QUEUE_PASSWORD;
  const { player: players = [], jobs, queue } = flags;
  return { set, env, players, jobs, queue, queuePassword, signal: stopper.signal };
}

async function evaluate(game: string, flags: EvalFlags) {
  const { matches, seed, versus = false, replays, out, stallSeconds } = flags;
  return (await import('../../evaluate/evaluate.ts')).evaluate(game, {
    ...sharedOptions(flags),
    matches,
    seed,
    versus,
    replays,
    out,
    start: Object.fromEntries((flags.start ?? []).map((pair) => keyAndValue(pair, '--start'))),
    limits: { decisions: flags.maxDecisions, seconds: flags.maxSeconds, tokens: flags.maxTokens, stallSeconds },
    budget: { decisions: flags.runDecisions, seconds: flags.runSeconds, tokens: flags.runTokens },
  });
}

export function addEval(program: Command): void {
  const command = withSettings(program.command('eval <game>'))
    .description('Have players play the same seeds, or each other, and compare them')
    .requiredOption('--player <spec>', `One for each player: ${PLAYER}`, collect)
    .requiredOption('--matches <number>', 'How many seeds each player plays', whole(1))
    .option('--seed <number>', 'The first seed', whole(0), 1)
    .option('--versus', 'Have each pair of players meet on each seed, once on each side')
    .option('--start <key=value>', 'An argument of the action that starts a match', collect)
    .option('--jobs <number>', 'How many matches are played at once', whole(1, 1000), 1)
    .option('--out <dir>', "The run's folder; default eval-GAME-HASH")
    .option('--no-replays', 'Write no replays, which saves time and disk space')
    .option(
      '--queue <url>',
      'Hand the matches to workers, through this Redis or Valkey server; GAMEHOST_QUEUE_PASSWORD has its password',
    )
    .option('--max-decisions <number>', 'The most decisions that a player may make in a match', whole(1), 2000)
    .option('--max-seconds <seconds>', 'The most time that a player may take in a match', duration, 3600)
    .option('--max-tokens <number>', 'The most tokens that a player may use in a match', whole(1))
    .option('--stall-seconds <seconds>', 'How long a player may go without a call', duration, 300)
    .option('--run-decisions <number>', 'Begin no match once the run has had this many decisions', whole(1))
    .option('--run-tokens <number>', 'Begin no match once the run has used this many tokens', whole(1))
    .option('--run-seconds <seconds>', 'Stop after this long', duration);
  define(command, evaluate);
}

export function addWorker(program: Command): void {
  const command = withSettings(program.command('worker'))
    .description('Play the matches that gamehost eval --queue hands out')
    .requiredOption('--queue <url>', 'The Redis or Valkey server; GAMEHOST_QUEUE_PASSWORD has its password')
    .option('--player <spec>', `One for each player that may be run here, beside random: ${PLAYER}`, collect)
    .option('--jobs <number>', 'How many matches are played at once', whole(1, 1000), 1);
  define(command, async (flags: WorkerFlags) => {
    await (await import('../../evaluate/queue/worker.ts')).work(sharedOptions(flags));
    return done('The worker has stopped.');
  });
}
