import { statSync } from 'node:fs';
import { asGameError, fault, GameError } from '../../core/protocol/errors.ts';
import { plainReply } from '../../core/protocol/reply.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { counted } from '../../core/util/text.ts';
import { JUNIT_REPORT, refuseOtherFile, writeOutput } from '../../host/storage/outputs.ts';
import type { Result } from '../cli/commands/command.ts';
import { Channel } from '../client/channel.ts';
import type { OwnerOptions } from '../evaluate/venue.ts';
import { Bench } from '../testkit/bench.ts';
import { groundOf, type Ground } from './ground.ts';
import { hunt, type Haul, type Plan } from './hunt.ts';
import { Invariant } from './invariants.ts';
import { LaunchedGame } from './launched-game.ts';
import { coverageLines, faultsText, junitOf, keep } from './report.ts';
import type { Ask } from './session.ts';

export interface HuntOptions extends OwnerOptions, Pick<Plan, 'seed' | 'seconds' | 'actions' | 'faults' | 'progress'> {
  invariants: string[];
  start: JsonObject;
  out?: string;
  junit?: string;
  launch?: boolean;
  signal: AbortSignal;
  /** Throws unless the person agrees. */
  confirm: (question: string) => Promise<void>;
}

/** Plays in a home and a host of its own, so that the owner's seats and history stay as they are. */
async function huntOn({ target, settings, manifest }: Ground, plan: Plan, signal: AbortSignal): Promise<Haul> {
  const bench = await Bench.create(target, { settings, signal }, { keepsTraffic: false });
  const channel = bench.jsonChannel();
  const nameless = new Channel(bench.home, { ...bench.hello, name: undefined });
  const ask: Ask = (op, args = {}) => {
    if (signal.aborted) throw fault('STOPPED', 'The hunt was interrupted.');
    // Only the owner, who has no name, may put a sound saved game aside.
    const isReset = op === 'control' && 'op' in args && args.op === 'reset';
    return (isReset ? nameless : channel).call(op, { game: manifest.id, ...args }, { signal });
  };
  try {
    await bench.open();
    const launched = bench.launches ? new LaunchedGame(bench, channel) : undefined;
    return await hunt(ask, manifest, plan, launched);
  } finally {
    await Promise.all([channel.close(), nameless.close()]);
    await bench.stop().finally(() => bench.remove());
  }
}

/** Why a hunt that found nothing has not passed. */
function problemOf({ trouble, coverage, findings }: Haul, { invariants }: Plan): GameError | undefined {
  if (trouble) return new GameError(trouble.code, `The hunt ended early. ${trouble.message}`);
  if (coverage.actions === 0 && findings.length === 0) return fault('NOT_LEGAL', 'The game took no action.');
  const idle = invariants.find(({ checked }) => checked === 0);
  return idle && fault('BAD_CONDITION', `The invariant ${idle.source} was never checked. ${idle.trouble}`);
}

export async function huntCommand(game: string, options: HuntOptions): Promise<Result> {
  const ground = await groundOf(game, options, options.launch);
  const { manifest, target, settings, question } = ground;
  const { out = `hunt-${manifest.id}`, junit } = options;
  const sources = new Set([...(manifest.invariants ?? []), ...options.invariants]);
  const invariants = [...sources].map((source) => new Invariant(source));
  if (junit) refuseOtherFile(junit, JUNIT_REPORT);
  if (statSync(out, { throwIfNoEntry: false })?.isFile()) throw fault('BAD_FILE', `${out} is a file, not a folder.`);
  if (!manifest.start && Object.keys(options.start).length > 0)
    throw fault('USAGE', `${manifest.id} names no action that starts a match, so it takes no --start.`);
  if (question) await options.confirm(question);

  const seesAllActions = [target.denied ?? [], settings.deny ?? []].flat().length === 0;
  const plan = { ...options, invariants, seesAllActions };
  options.progress(`starting ${manifest.id} in a home of its own`);
  const haul = await huntOn(ground, plan, options.signal).catch((error: unknown) => {
    const { code, message } = asGameError(error);
    const cause = message.replace(`error ${code}: `, '');
    if (junit) writeOutput(junit, junitOf(manifest.id, [], 0, [], cause), JUNIT_REPORT);
    return { code, cause };
  });
  if ('cause' in haul)
    return plainReply({ ok: false, code: haul.code, message: `The game did not start. ${haul.cause}` }, manifest.id);
  const faults = haul.findings.map((finding) => keep(finding, out, haul.movesByItself));
  const covered = coverageLines(haul.coverage, plan);
  const problem = problemOf(haul, plan);
  if (junit)
    writeOutput(junit, junitOf(manifest.id, faults, haul.coverage.ms, covered, problem?.message), JUNIT_REPORT);
  const found = `Found ${faults.length > 0 ? counted(faults.length, 'fault') : 'no fault'} in ${manifest.id}.`;
  const message = [found, problem?.message].filter(Boolean).join(' ');
  const code = faults.length > 0 ? 'GAME_FAULT' : problem?.code;
  const again =
    faults[0] && `To see one again, with the same settings: gamehost flow ${manifest.id} run ${faults[0].flow}`;
  return {
    body: { ok: code === undefined, code, message, game: manifest.id, found: faults, coverage: haul.coverage },
    text: [...faultsText(faults), ...covered, message, again].filter(Boolean).join('\n'),
  };
}
