import { givesUp } from '../../../core/play/giving-up.ts';
import { Chance } from '../../testkit/chance.ts';
import type { Chair, Player } from '../match/chair.ts';
import { digestOf } from '../run.ts';
import { playScripted, specOf } from './scripted.ts';

/** A player's own seed, which differs from side to side. */
export function seedOf({ umpire, seat }: Chair): number {
  return parseInt(digestOf([umpire.seed, seat]).slice(0, 8), 16);
}

export const randomPlayer: Player = (chair) => {
  const chance = new Chance(seedOf(chair));
  const isMove = (action: string, spec = specOf(chair, action)) => spec?.kind !== 'read' && !givesUp(action, spec);
  return playScripted(chair, ({ legal = [] }) => {
    // A baseline that gave up every tenth turn would measure nothing.
    const moves = legal.filter(({ action }) => isMove(action));
    const { action = '', args = {} } = chance.pick(moves.length > 0 ? moves : legal) ?? {};
    return { action, args: { ...chance.freeArguments(specOf(chair, action)?.input, args), ...args } };
  });
};
