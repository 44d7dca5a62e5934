import { GameError } from 'gamehost/pack';
import { choicesOf } from './choices.ts';
import type { Call } from './plugin.js';
import type { World } from './wire.ts';

/** The steps of game-pilot, the makers' own harness, as calls of this pack. */

export interface PilotStep {
  op?: unknown;
  action?: unknown;
  args?: { text?: unknown };
  text?: unknown;
}

function notAPlayersOp(op: unknown): GameError {
  return new GameError(
    'NOT_A_PLAYER_OP',
    `The op ${JSON.stringify(op)} is not something that a player does, so it is never sent. Use a legal action.`,
  );
}

/** Undefined for a `do` whose id is not in the listing. Throws for any op but the three that are actions here. */
export function callOf(step: PilotStep, listing: Pick<World, 'state' | 'actions'>): Call | undefined {
  const { op, action: id } = step;
  if (op === 'reset_budget') return { action: 'reset_budget', args: {} };
  if (op === 'say' || (op === 'do' && id === 'say'))
    return { action: 'say', args: { text: (op === 'say' ? step.text : step.args?.text) as string } };
  if (op !== 'do') throw notAPlayersOp(op);
  // The fairy has another id in every world, and the menu's button another number.
  const lasting = ['talk:fairy:', 'press:btn:/root/Menu/'].find((prefix) => String(id).startsWith(prefix));
  const choices = choicesOf(listing);
  const exact = choices.find(({ wire }) => wire.action_id === id);
  return (exact ?? choices.find(({ wire }) => lasting !== undefined && wire.action_id.startsWith(lasting)))?.call;
}

export function translateStep(step: PilotStep, world: World): Call {
  if (step.op === undefined || step.op === 'wait' || step.op === 'inject')
    throw new GameError(
      'BAD_ARGUMENTS',
      "A step is {action, args?} or {wait: condition}; of game-pilot's, do and say are read too.",
    );
  const call = callOf(step, world);
  if (!call) throw new GameError('NOT_LEGAL', `The game does not list ${JSON.stringify(step.action)} now.`);
  return call;
}
