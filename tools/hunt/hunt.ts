import { asGameError, type GameError } from '../../core/protocol/errors.ts';
import { canonical, type JsonObject } from '../../core/util/json.ts';
import { counted } from '../../core/util/text.ts';
import { seconds } from '../../core/util/time.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { Invariant } from './invariants.ts';
import type { LaunchedGame } from './launched-game.ts';
import { Search } from './search.ts';
import { Session, type Ask } from './session.ts';
import { Shrinker, type Finding } from './shrink.ts';

export interface Plan {
  seed: number;
  /** The search ends at whichever of these three comes first. */
  seconds: number;
  actions: number;
  faults: number;
  invariants: Invariant[];
  start?: JsonObject;
  seesAllActions: boolean;
  progress: (line: string) => void;
}

export interface Coverage {
  ms: number;
  actions: number;
  matches: number;
  matchesOver: number;
  views: number;
  screens: number;
  /** The most actions in one match. */
  deepest: number;
  /** By action that was ever legal, how often the search chose it and the game took it. */
  taken: Record<string, number>;
}

export interface Haul {
  findings: Finding[];
  coverage: Coverage;
  movesByItself: boolean;
  /** Why the hunt ended early. */
  trouble?: GameError;
}

const PROGRESS_MS = 5_000;
const SHRINK_SECONDS = 60;

/** Searches, and then cuts down the way to each fault. What was found is kept, however the hunt ends. */
export async function hunt(ask: Ask, manifest: Manifest, plan: Plan, launched?: LaunchedGame): Promise<Haul> {
  const { progress } = plan;
  const session = new Session(ask, manifest, plan.invariants, launched);
  const beganAt = performance.now();
  const elapsed = () => performance.now() - beganAt;
  const search: Search = new Search(session, {
    ...plan,
    isDone: () =>
      elapsed() >= plan.seconds * 1000 || session.actionsTaken >= plan.actions || search.sightings.size >= plan.faults,
    onSighting: ({ symptom, afterMs }) => progress(`found after ${seconds(afterMs)}: ${symptom.message}`),
  });
  const ticker = setInterval(() => {
    const counts = [counted(session.actionsTaken, 'action'), counted(search.atlas.views, 'view')];
    progress(`${seconds(elapsed())}: ${counts.join(', ')}, ${counted(search.sightings.size, 'fault')}`);
  }, PROGRESS_MS);
  let trouble: GameError | undefined;
  const noteTrouble = (error: unknown) => void (trouble = asGameError(error));
  await search.run().catch(noteTrouble);
  clearInterval(ticker);
  const coverage = {
    ms: Math.round(elapsed()),
    actions: session.actionsTaken,
    matches: session.matches,
    matchesOver: search.matchesOver,
    views: search.atlas.views,
    screens: search.atlas.screens.size,
    deepest: search.deepest,
    taken: Object.fromEntries(search.taken),
  };
  const shrinkers = [...search.sightings.values()].map((sighting) => new Shrinker(session, sighting));
  for (const [at, shrinker] of shrinkers.entries()) {
    if (trouble) break;
    const tell = () =>
      progress(
        `cutting fault ${at + 1} of ${shrinkers.length}: ${counted(shrinker.finding.trail.steps.length, 'step')}`,
      );
    tell();
    const teller = setInterval(tell, PROGRESS_MS);
    const endsAt = elapsed() + SHRINK_SECONDS * 1000;
    await shrinker.run(search.atlas, shrinkers.slice(0, at), () => elapsed() > endsAt).catch(noteTrouble);
    clearInterval(teller);
  }
  const findings = distinct(shrinkers.map(({ finding }) => finding));
  return { findings, coverage, movesByItself: session.movesByItself, trouble };
}

/** Hangs and dead ends have no sure mark of their own, so two that one last action leads into are one. */
function distinct(findings: Finding[]): Finding[] {
  const markOf = ({ symptom: { kind, key }, trail, repeats }: Finding) =>
    repeats && (kind === 'hang' || kind === 'dead-end') ? kind + canonical(trail.steps.at(-1)?.call ?? null) : key;
  const shortestLast = findings.toSorted((one, other) => other.trail.steps.length - one.trail.steps.length);
  const kept = new Set(new Map(shortestLast.map((finding) => [markOf(finding), finding])).values());
  return findings.filter((finding) => kept.has(finding));
}
