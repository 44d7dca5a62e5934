import type { PlayedMatch } from '../../../core/pack/replay.ts';
import { isObject } from '../../../core/util/json.ts';
import { withOpponents } from '../review/summary.ts';
import { picturedOf, type Replay } from './replay.ts';

const EXTENSION = /^[a-z\d]{1,12}$/;

/** The match in the game's own formats, by extension. */
export async function ownFiles(replay: Replay): Promise<Record<string, string>> {
  const { tableInstance: instance, ledger, standing, listed, lastStep } = replay;
  if (!instance || instance.supervisor.has('export') === false) return {};
  const { seat, seed, result, score, beganAt } = listed;
  const { clients = [], others = [] } = withOpponents(ledger, standing).part;
  const [last] = replay.views(lastStep, lastStep);
  const played: PlayedMatch = {
    ...replay.hide({ clients, others }),
    seat,
    id: standing.match.key,
    seed,
    result,
    score,
    beganAt,
    steps: replay
      .steps(1, lastStep)
      .steps.map(({ action, args, outcome, events }) => ({ action, args, outcome, events })),
    last: last && picturedOf(last),
    record: ledger.matches.record(standing.part),
  };
  const files = await instance.hookFor(seat, 'export', played);
  const entries = Object.entries(isObject(files) ? replay.hide(files) : {});
  return Object.fromEntries(
    entries.flatMap(([extension, text]) =>
      EXTENSION.test(extension) && typeof text === 'string' ? [[extension, text]] : [],
    ),
  );
}
