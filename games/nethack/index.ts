import { definePack, GameError, quote, terminalPicture, terminalScreen, terminalVerdict } from 'gamehost/pack';
import { requestFor } from './actions.ts';
import { passText, readGame } from './read.ts';
import { statusOf } from './screen.ts';
import { findNetHack, HOW_TO_FIND_DATA, HOW_TO_INSTALL, startNetHack, versionOf } from './start.ts';
import type { Types } from './types.ts';
import { view } from './view.ts';

export default definePack<Types>({
  async connect(ctx) {
    await startNetHack(ctx);
    const first = await terminalScreen(ctx.link());
    if (first.inputs > 0) return undefined;
    const { screen, said } = await passText(ctx, first);
    if (!statusOf(screen)) {
      const shown = [...said, ...screen.rows].filter(Boolean).join(' ').replace(/\s+/g, ' ');
      throw new GameError('NO_GAME', `NetHack did not begin a game, and said ${quote(shown)}. ${HOW_TO_FIND_DATA}`);
    }
    for (const text of [...said, screen.rows[0]]) if (text) ctx.event(text);
    return { version: await versionOf(ctx) };
  },

  read: readGame,

  view,

  picture: terminalPicture,

  prepare(ctx, call, state) {
    const send = requestFor(call, state);
    ctx.live.isTravelling = call.action === 'travel';
    if ('keys' in send && /[.,;:]|<esc/i.test(send.keys)) ctx.live.isPicking = false;
    return { send };
  },

  judge({ call, receipt, before, after }) {
    const typed = terminalVerdict(receipt);
    if (typed.outcome !== 'done' || !['move', 'run', 'travel', 'stairs', 'use', 'aim', 'pick_up'].includes(call.action))
      return typed;
    if (!after) return undefined;
    if (after.asking.is !== 'command') return { ...typed, revealed: true };
    // A fast hero may act twice in one turn, so the clock alone does not tell.
    const seen = ({ status, scene }: typeof before) => JSON.stringify([status, scene]);
    const isFight =
      !receipt.error && /^You (hit|miss|kill|destroy|smite|kick|attack)|WHAMM/.test(receipt.rows[0] ?? '');
    return isFight || seen(after) !== seen(before) ? typed : { outcome: 'no_effect' };
  },

  async doctor(ctx) {
    const { path, absence } = await findNetHack(ctx);
    if (path) return [{ name: 'program', status: 'ok', detail: `It is at ${path}.` }];
    return [{ name: 'program', status: 'problem', detail: absence ?? '', fix: `Please ${HOW_TO_INSTALL}.` }];
  },
});
