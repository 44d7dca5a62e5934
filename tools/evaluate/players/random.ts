import { own } from '../../../core/util/json.ts';
import { Chance } from '../../testkit/chance.ts';
import type { Chair, Player } from '../match/chair.ts';
import { digestOf } from '../run.ts';
import { GIVES_UP, playScripted } from './scripted.ts';

/** A player's own seed, which differs from side to side. */
export function seedOf({ umpire, seat }: Chair): number {
  return parseInt(digestOf([umpire.seed, seat]).slice(0, 8), 16);
}

export const randomPlayer: Player = (chair) => {
  const chance = new Chance(seedOf(chair));
  const { pack, host } = chair.umpire.arena;
  const specOf = (action: string) =>
    own(pack.manifest.actions, action) ??
    own(host.services.seats.find(chair.seat)?.seat.reader.last?.view.actions, action);
  return playScripted(chair, ({ legal = [] }) => {
    // A baseline that gave up every tenth turn would measure nothing.
    const moves = legal.filter(({ action }) => specOf(action)?.kind !== 'read' && !GIVES_UP.test(action));
    const { action = '', args = {} } = chance.pick(moves.length > 0 ? moves : legal) ?? {};
    return { action, args: { ...chance.freeArguments(specOf(action)?.input, args), ...args } };
  });
};
