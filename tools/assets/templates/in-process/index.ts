import { definePack } from 'gamehost/pack';
import { newGame, play, VERSION } from './game/rules.mjs';
import type { Call, Settings } from './plugin.js';
import { view, type State } from './view.ts';

// The game runs inside the pack, and `saved` holds it: it survives a reload, a crash and a restart of the host.
export default definePack<{ call: Call; settings: Settings; state: State; saved: { game: State } }>({
  connect: () => ({ version: VERSION }),
  read: (ctx) => ctx.saved.game ?? newGame(),
  view,
  prepare(ctx, { action, args }, state) {
    const game = play(state, { op: action, ...args });
    if (!game) return { outcome: 'refused', code: 'BAD_MOVE', message: 'The rules forbid that move.' };
    ctx.saved.game = game;
    return { outcome: 'done' };
  },
});
