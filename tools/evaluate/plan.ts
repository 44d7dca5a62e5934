import { fault, messageOf } from '../../core/protocol/errors.ts';
import { checkArguments } from '../../core/schema/arguments.ts';
import { own, type JsonObject } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { OwnedPlayer } from './players/spec.ts';
import type { Limits, Run } from './run.ts';
import { joiningAction, type OwnedGame } from './venue.ts';

export interface Plan {
  matches: number;
  seed: number;
  versus: boolean;
  start: JsonObject;
  limits: Limits;
}

const MOST_MATCHES = 1_000_000;

export function startArguments({ start }: Manifest, run: Pick<Run, 'start' | 'versus'>, seed: number): JsonObject {
  return { ...run.start, ...(run.versus && { opponent: 'seat' }), ...(start?.seed && { [start.seed]: seed }) };
}

/** Refuses all that can be seen to be wrong before a match is played. */
export function plannedRun({ pack, shown }: OwnedGame, players: OwnedPlayer[], plan: Plan): Run {
  const { manifest, hash } = pack;
  const { matches, seed, versus, start, limits } = plan;
  if (matches * players.length * (versus ? players.length - 1 : 1) > MOST_MATCHES)
    throw fault('USAGE', `A run has at most ${MOST_MATCHES} matches in all.`);
  if (versus && !(manifest.start && joiningAction(manifest)))
    throw fault('USAGE', `${manifest.id} has no matches between two seats, so leave --versus out.`);
  if (versus && players.length < 2) throw fault('USAGE', '--versus needs two players or more.');
  checkStart(manifest, plan);
  return {
    game: manifest.id,
    pack: { version: manifest.version, hash },
    settings: shown.given,
    start,
    players: players.map(({ spec: _spec, ...entrant }) => entrant),
    firstSeed: seed,
    versus,
    limits,
  };
}

function checkStart(manifest: Manifest, plan: Plan): void {
  const { id, start, actions } = manifest;
  if (!start) {
    if (Object.keys(plan.start).length > 0)
      throw fault('USAGE', `${id} names no action that starts a match, so it takes no --start.`);
    return;
  }
  if (start.seed && start.seed in plan.start)
    throw fault('USAGE', 'Give the first seed with --seed, not with --start.');
  if (plan.versus ? 'opponent' in plan.start : plan.start.opponent === 'seat')
    throw fault('USAGE', 'Players meet each other with --versus, and then no --start names the opponent.');
  const input = own(actions, start.action)?.input;
  for (const seed of input ? [plan.seed, plan.seed + plan.matches - 1] : []) {
    try {
      checkArguments(start.action, input ?? {}, startArguments(manifest, plan, seed));
    } catch (error) {
      throw fault('USAGE', `With this --start and --seed a match cannot begin. ${messageOf(error)}`);
    }
  }
}
