import { isFight, isPlaced } from './mod/state.ts';
import { isMoving } from './pace.ts';
import type { Ctx, State } from './types.ts';
import { plain } from './wording.ts';

/** A run that is continued after the game was closed begins its fight again. */
export function noteRound(ctx: Ctx, { game, unfinished }: State): void {
  const { run, player, battle } = game;
  if (!run || !player || unfinished || isMoving(game) || !isPlaced(game)) return;
  const before = ctx.saved.fight;
  if (!player.hand || game.game_over) delete ctx.saved.fight;
  if (!battle || !isFight(game)) return;
  const place = `${plain(player.character)} ${run.floor}`;
  ctx.saved.fight = { place, round: battle.round };
  if (before?.place !== place || battle.round >= before.round) return;
  ctx.event(`The game went back: this fight had reached round ${before.round}, and all that was played in it is gone.`);
  ctx.report('reset');
}
