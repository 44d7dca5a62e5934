import { definePack, isOverdue, sideOf, startClock } from 'gamehost/pack';
import { newGame, play, VERSION } from './game/rules.mjs';
import { drawPile } from './picture.ts';
import type { Call, Settings } from './plugin.js';
import { view, type Table } from './view.ts';

const newTable = (number: number): Table => ({ number, pile: newGame().pile, took: 0, mover: 0 });

// Both seats share one `saved`. Each hook runs for one of them, which `ctx.seat` names.
export default definePack<{ call: Call; settings: Settings; state: Table | null; saved: { table: Table } }>({
  connect({ saved }) {
    startClock(saved.table?.duel);
    return { version: VERSION };
  },

  read({ saved: { table } }) {
    if (table && table.winner === undefined && isOverdue(table.duel)) table.winner = 1 - table.mover;
    return table ?? null;
  },

  view: (table, { seat }) => view(table, sideOf(table?.duel, seat)),

  picture: drawPile,

  prepare(ctx, call, table) {
    if (call.action === 'restart' || !table) {
      const { opponent, clock } = call.action === 'restart' ? call.args : {};
      ctx.saved.table = newTable((table?.number ?? 0) + 1);
      if (opponent === 'seat') ctx.saved.table.duel = { seats: [ctx.seat], seconds: clock };
      return { outcome: 'done' };
    }
    const { duel, mover } = table;
    if (call.action === 'join') duel?.seats.push(ctx.seat);
    else if (duel) {
      const { count } = call.args;
      Object.assign(table, { pile: table.pile - count, took: count, mover: 1 - mover });
      if (table.pile === 0) table.winner = mover;
      // `ctx.event` would tell only the seat that acts.
      for (const seat of duel.seats) if (seat !== ctx.seat) ctx.tell(seat, `Your opponent took ${count}.`);
    } else {
      const game = play({ ...newGame(), pile: table.pile }, { op: 'take', ...call.args });
      if (!game) return { outcome: 'refused', code: 'BAD_MOVE', message: 'The rules forbid that move.' };
      Object.assign(table, { pile: game.pile, took: game.reply });
      if (game.winner) table.winner = game.winner === 'player' ? 0 : 1;
    }
    startClock(duel);
    ctx.saved.table = table;
    return { outcome: 'done' };
  },
});
