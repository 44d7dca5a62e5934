import { definePack, terminalFault, terminalScreen, terminalVerdict, type TerminalReply } from 'gamehost/pack';
import type { Call, Settings } from './plugin.js';
import { view, type State } from './view.ts';

/** The word that follows a label on the screen. */
const after = (label: string, rows: string[]) =>
  rows
    .find((row) => row.startsWith(label))
    ?.slice(label.length)
    .trim();

export default definePack<{ call: Call; settings: Settings; state: State; frame: TerminalReply }>({
  async connect(ctx) {
    // This game never pauses while it draws, so a short silence shows that it has finished.
    await ctx.link().open({ options: { quietMs: 50 } });
    return { version: after('Stones', (await terminalScreen(ctx.link())).rows) };
  },

  async read(ctx) {
    const screen = await terminalScreen(ctx.link());
    const fault = terminalFault(screen);
    if (fault) ctx.fault(fault);
    return {
      pile: Number(after('Pile:', screen.rows) ?? 0),
      reply: Number(after('The opponent took:', screen.rows) ?? 0),
      winner: (after('Winner:', screen.rows) ?? null) as State['winner'],
    };
  },

  view,

  // The host sends this frame, once, and the receipt is the screen when the game has answered.
  prepare: (_, call) => ({ send: call.action === 'take' ? { keys: String(call.args.count) } : { restart: true } }),

  judge: ({ receipt }) => terminalVerdict(receipt),
});
