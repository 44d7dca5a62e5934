import { lookUntil, REST_PATIENCE_MS } from '../../core/play/looking.ts';
import { decisionsIn } from '../../core/play/match/records.ts';
import type { Run } from '../../core/play/run.ts';
import { fault } from '../../core/protocol/errors.ts';
import type { Report } from '../../core/protocol/reply.ts';
import { noSuch } from '../../core/util/suggest.ts';
import type { OpenSeat } from '../seats/open-seat.ts';
import { Checkpoints } from '../storage/checkpoints.ts';
import type { Ledger } from '../storage/ledger.ts';

/** Going back to a moment of a match. Both run under the seat's lease, with no action between. */

const NAME = /^[\p{L}\p{N}][\p{L}\p{N} _.-]{0,63}$/u;

function checkedName(name: unknown): string {
  if (typeof name === 'string' && NAME.test(name.trim())) return name.trim();
  throw fault('USAGE', "text is the checkpoint's name: up to 64 letters, digits, spaces, _, . and -.");
}

function livesInSaved({ instance }: OpenSeat): boolean {
  return instance.links.main === undefined || instance.processGame.canBeStartedAgain;
}

/** Reads the game at rest, and holds its table for the work. */
function atRest<Result>(run: Run, work: () => Promise<Result>): Promise<Result> {
  const { table, history } = run.parts;
  return table.writes.run(async () => {
    run.confirm();
    run.cursor.fresh = false;
    history.saw(await lookUntil(run, REST_PATIENCE_MS, (_, isAtRest) => isAtRest));
    if (table.match?.shared && table.match.endedAt === undefined)
      throw fault('NOT_SUPPORTED', 'A match between seats has no checkpoints.');
    run.confirm();
    return work();
  });
}

export function takeCheckpoint(ledger: Ledger, open: OpenSeat, run: Run, asked: unknown): Promise<Report> {
  const name = checkedName(asked);
  const { seat, instance } = open;
  const checkpoints = new Checkpoints(ledger, open.name);
  checkpoints.refuseIfFull(name);
  return atRest(run, async () => {
    const standing = ledger.matches.standing(open.name);
    if (!standing || standing.match.shared) throw fault('NOT_LEGAL', 'There is no match of your own to come back to.');
    const { match, part, totals } = standing;
    const hasHook = instance.supervisor.has('checkpoint');
    const hasKeptNothing = instance.memory.memory.saved === '{}' && decisionsIn(totals) > 0;
    const isSaved = livesInSaved(open) && !hasKeptNothing;
    if (!isSaved && !(hasHook && instance.supervisor.has('restore')))
      throw fault('NOT_SUPPORTED', `The pack ${instance.manifest.id} cannot keep a moment of its game.`);
    const handle = hasHook ? await instance.hook('checkpoint', name) : undefined;
    const { saved } = instance.memory.memory;
    checkpoints.put(name, { match, steps: totals.steps, note: part.note, knowsSeed: part.knowsSeed, saved, handle });
    seat.lease.keep();
    await ledger.sync();
    return { ok: true, outcome: 'done', message: `Kept as ${name}. Going back with op=restore is a cheat.` };
  });
}

export function restoreCheckpoint(ledger: Ledger, open: OpenSeat, run: Run, asked: unknown): Promise<Report> {
  const name = checkedName(asked);
  const { seat, instance, store } = open;
  run.actions().require('restore', 'cheat');
  const checkpoints = new Checkpoints(ledger, open.name);
  const checkpoint = checkpoints.get(name);
  if (!checkpoint) throw fault('NOT_FOUND', noSuch('checkpoint', name, checkpoints.names()));
  return atRest(run, async () => {
    const hasHook = instance.supervisor.has('restore');
    // The pack may have changed since the checkpoint was taken.
    if (!hasHook && !livesInSaved(open))
      throw fault('NOT_SUPPORTED', `The pack ${instance.manifest.id} cannot take its game back.`);
    await open.game.partWays();
    const { table, history } = seat;
    await table.reads.run(async () => {
      history.catchUp();
      if (hasHook) await instance.hook('restore', checkpoint.handle ?? null);
      else {
        store.save(checkpoint.saved);
        await instance.replaceSaved(checkpoint.saved);
      }
      table.intents++;
      instance.world++;
      history.branch(checkpoint);
    });
    seat.lease.keep();
    run.cursor.fresh = false;
    history.saw(await lookUntil(run, REST_PATIENCE_MS, (_, isAtRest) => isAtRest));
    await ledger.sync();
    const message = `Back at ${name}, in match ${table.match?.number}, a child of match ${checkpoint.match.number}.`;
    return { ok: true, outcome: 'done', message };
  });
}
