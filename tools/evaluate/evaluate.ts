import { join } from 'node:path';
import { fault } from '../../core/protocol/errors.ts';
import type { Reply } from '../../core/protocol/reply.ts';
import { BUILD } from '../../core/protocol/wire.ts';
import { unlessAborted } from '../../core/util/time.ts';
import { endChildren } from '../../host/processes/children.ts';
import { Lanes } from './match/lanes.ts';
import { plannedRun, type Plan } from './plan.ts';
import { ownedPlayers, specsFor, type OwnedPlayer } from './players/spec.ts';
import { Progress } from './progress.ts';
import { RunFolder, type RunRecord } from './results/folder.ts';
import { reportOf } from './results/report.ts';
import { summarize } from './results/summary.ts';
import { causesOf, differencesTable, standingsTable, tableText } from './results/tables.ts';
import { digestOf, fixturesOf, type Run } from './run.ts';
import { Schedule, type Budget } from './schedule.ts';
import { ownedGame, playsManyAtOnce, venueOf, type OwnerOptions, type Venue } from './venue.ts';

export interface EvalOptions extends Plan, OwnerOptions {
  players: string[];
  budget: Budget;
  jobs: number;
  replays: boolean;
  out?: string;
  queue?: string;
  queuePassword?: string;
  signal: AbortSignal;
}

export async function evaluate(id: string, options: EvalOptions): Promise<Pick<Reply, 'body' | 'text'>> {
  const { matches, budget, jobs, queue, signal, env } = options;
  const game = ownedGame(id, options);
  const players = await ownedPlayers(options.players, env);
  const run = plannedRun(game, players, options);
  if (jobs > 1 && !queue && !playsManyAtOnce(game.pack.manifest))
    throw fault(
      'USAGE',
      `${id} is one running game, which plays one match at a time. Leave --jobs out, or use --queue.`,
    );
  const dispatcher =
    queue === undefined
      ? undefined
      : await (await import('./queue/dispatcher.ts')).Dispatcher.open(queue, options.queuePassword);
  try {
    const fixtures = fixturesOf(run, matches).map((fixture) => ({ ...fixture, skipsReplay: !options.replays }));
    const versions = { gamehost: BUILD.version, node: process.versions.node, system: process.platform };
    const record: RunRecord = { format: 1, run, seeds: matches, settings: game.shown.all, versions };
    const folder = new RunFolder(
      options.out ?? `eval-${id}-${digestOf([run, record.settings]).slice(0, 8)}`,
      record,
      fixtures,
    );
    const progress = new Progress(fixtures.length - folder.unplayed.length, fixtures.length);
    const schedule = new Schedule(folder.unplayed, folder.lines, budget, (fixture, lines) => {
      folder.add(fixture, lines);
      progress.advance();
    });
    const timer = budget.seconds && setTimeout(() => schedule.halt('it reached --run-seconds'), budget.seconds * 1000);
    signal.addEventListener('abort', () => schedule.halt('it was interrupted'));
    if (signal.aborted) schedule.halt('it was interrupted');
    try {
      const playing = dispatcher
        ? dispatcher.play(run, folder.dir, schedule, (text) => progress.note(text))
        : playHere(venueOf(game, folder.scratch, env), run, players, schedule, jobs);
      await unlessAborted(playing, schedule.halted);
    } finally {
      clearTimeout(timer);
      schedule.halt('it has ended');
      progress.clear();
      await endChildren();
      folder.close();
    }
    return await conclude(record, folder, fixtures.length, schedule.whyStopped);
  } finally {
    await dispatcher?.close();
  }
}

async function playHere(venue: Venue, run: Run, players: OwnedPlayer[], schedule: Schedule, jobs: number) {
  const lanes = new Lanes(jobs);
  const job = async () => {
    for (let fixture = schedule.next(); fixture; fixture = schedule.next())
      schedule.record(fixture, await lanes.play({ venue, run, fixture, players: specsFor(fixture, run, players) }));
  };
  await Promise.all(Array.from({ length: jobs }, job));
}

async function conclude(record: RunRecord, folder: RunFolder, total: number, whyStopped?: string) {
  const { lines, unplayed, dir } = folder;
  const summary = summarize(record.run, lines);
  const failed = new Set(lines.filter(({ ending }) => ending === 'failed').map(({ match }) => match)).size;
  const played = total - unplayed.length - failed;
  const status = [
    `${played} of ${total} ${total === 1 ? 'match' : 'matches'} played.`,
    failed > 0 && `${failed} failed through no fault of a player.`,
    unplayed.length > 0 && `The run stopped because ${whyStopped}.`,
    played < total && `The same command goes on with the other ${total - played}.`,
  ]
    .filter(Boolean)
    .join(' ');
  folder.write('report.html', await reportOf(record, summary, lines, status, (line) => folder.hasReplay(line)));
  const paragraphs = [
    tableText(standingsTable(summary)),
    summary.differences.length > 0 && tableText(differencesTable(summary)),
    causesOf(lines).join('\n'),
    `${status}\nThe report is ${join(dir, 'report.html')}`,
  ];
  const body = { ok: played === total, message: status, out: dir, matches: total, played, failed, ...summary };
  return { body, text: paragraphs.filter(Boolean).join('\n\n') };
}
