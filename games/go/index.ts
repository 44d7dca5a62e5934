import { definePack, isOverdue, startClock, type Review } from 'gamehost/pack';
import { capturesSince } from './captures.ts';
import { findEngine, HOW_TO_INSTALL, startEngine } from './engine.ts';
import { answer, newGame, playMove, readPosition, setUp } from './game.ts';
import { drawBoard } from './picture.ts';
import type { Call } from './plugin.js';
import { measure, sgfOf } from './record.ts';
import { colorOf, other, PASS, toMove, type Ctx, type Game, type Types } from './types.ts';
import { resultText, view } from './view.ts';

async function advance(ctx: Ctx, game: Game, call: Call): Promise<void> {
  if (call.action === 'start') await setUp(ctx, game);
  else if (call.action === 'join') game.duel?.seats.push(ctx.seat);
  else if (call.action === 'resign') game.result = { winner: other(colorOf(game, ctx.seat)), dead: [] };
  else await playMove(ctx, game, call.action === 'play' ? call.args.at : PASS);
  await answer(ctx, game);
  startClock(game.duel);
}

export default definePack<Types>({
  async connect(ctx) {
    const version = await startEngine(ctx);
    if (ctx.saved.game) await setUp(ctx, ctx.saved.game);
    if (!ctx.saved.game?.result) startClock(ctx.saved.game?.duel);
    return { version };
  },

  read(ctx) {
    const { game } = ctx.saved;
    if (!game) return null;
    if (!game.result && isOverdue(game.duel)) game.result = { winner: other(toMove(game)), onTime: true, dead: [] };
    return readPosition(ctx, game);
  },

  view,
  picture: drawBoard,

  async prepare(ctx, call, position) {
    const game =
      call.action === 'start' || !position
        ? { ...newGame(ctx.seat, call.action === 'start' ? call.args : {}), number: (position?.game.number ?? 0) + 1 }
        : position.game;
    const movesBefore = game.moves.length;
    try {
      await advance(ctx, game, call);
    } catch (error) {
      // The engine may now hold a move that the game does not. The next one is told the game afresh.
      await ctx.link().close();
      throw error;
    }
    ctx.saved.game = game;
    if (position && call.action !== 'start')
      for (const seat of game.duel?.seats ?? [ctx.seat])
        for (const capture of capturesSince(game, movesBefore, position.stones, colorOf(game, seat)))
          ctx.tell(seat, capture);
    return { outcome: 'done', revealed: call.action !== 'start' || game.moves.length > 0 };
  },

  review({ seat, saved: { game } }): Review {
    if (!game) return { figures: {} };
    const { result, size, komi, handicap, moves } = game;
    const setting = { you: colorOf(game, seat), board: `${size}x${size}`, komi, ...(handicap > 0 && { handicap }) };
    return { figures: { result: result ? resultText(result) : 'in progress', ...setting, moves: moves.length } };
  },

  measure: (_ctx, shown) => measure(shown),
  export: (_ctx, match) => ({ sgf: sgfOf(match) }),

  async doctor(ctx) {
    const { path: program, absence } = await findEngine(ctx);
    if (program === undefined)
      return [{ name: 'engine', status: 'problem', detail: absence, fix: `Please ${HOW_TO_INSTALL}.` }];
    return [{ name: 'engine', status: 'ok', detail: `It is at ${program}.` }];
  },
});
