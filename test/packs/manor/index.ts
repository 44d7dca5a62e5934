import { definePack, section } from 'gamehost/pack';

const COMBINATION = ['red', 'blue', 'blue', 'green', 'red'];
const DEEDS = {
  hall: ['shop', 'study', 'cellar', 'sit', 'whistle'],
  shop: ['hall', 'buy', 'sell'],
  study: ['hall', 'red', 'green', 'blue'],
  cellar: ['hall', 'well', 'closet'],
  well: ['climb'],
  closet: ['knock', 'shout', 'cellar'],
};
let whistles = 0;

/** A few rooms, with faults that the setting `bugs` switches on. */
export default definePack({
  read: ({ saved, settings }) => ({ ...saved, bugs: settings.bugs }),
  view: ({ id, room, gold, lamps, clicks, won, bugs }) => ({
    status: !room ? 'idle' : won ? 'over' : 'turn',
    basis: [id, room, gold, clicks],
    match: room ? { id } : null,
    sections: { you: room && section({ room, gold, lamps }), safe: room === 'study' ? section({ clicks }) : undefined },
    legal: [
      { action: 'begin', basis: null },
      ...(!room || won || (room === 'well' && bugs.includes('well')) ? [] : DEEDS[room]).map((what) => ({
        action: 'do',
        args: { what },
      })),
    ],
  }),
  prepare(ctx, { action, args: { what } }) {
    const game = ctx.saved;
    const has = (bug) => ctx.settings.bugs.includes(bug);
    if (action === 'begin')
      ctx.saved = { id: (game.id ?? 0) + 1, room: 'hall', gold: 10, lamps: 0, clicks: 0, won: false };
    else if (game.room === 'closet' && has('closet')) return { outcome: 'done' };
    else if (what in DEEDS) game.room = what;
    else if (what === 'climb') game.room = 'cellar';
    else if (what === 'buy' && game.gold >= (has('debt') ? 1 : 3))
      Object.assign(game, { gold: game.gold - 3, lamps: game.lamps + 1 });
    else if (what === 'sell' && game.lamps > 0) Object.assign(game, { gold: game.gold + 3, lamps: game.lamps - 1 });
    else if (what === 'sit' && game.lamps === 2 && has('throw')) throw new Error('no hand is free');
    else if (what === 'whistle' && ++whistles === 3 && has('once')) ctx.fault({ kind: 'error', message: 'a ghost' });
    else if (COMBINATION.includes(what)) game.clicks = what === COMBINATION[game.clicks] ? game.clicks + 1 : 0;
    if (action === 'do' && game.clicks === COMBINATION.length) {
      game.won = true;
      const message = `the safe has no slot ${game.gold} for "\${gold}"`;
      if (has('safe')) ctx.fault({ kind: 'error', message, stack: 'at open (safe.js:9)' });
    }
    return { outcome: 'done' };
  },
});
