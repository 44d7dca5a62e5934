import {
  definePack,
  terminalFault,
  terminalPicture,
  terminalScreen,
  terminalVerdict,
  type Context,
  type TerminalReply,
  type TerminalRequest,
  type TerminalScreen,
} from 'gamehost/pack';
import { HOW_TO_SET, openOptions } from './command.ts';
import type { Call, Settings } from './plugin.js';
import { showsRows, view } from './view.ts';

interface Types {
  call: Call;
  settings: Settings;
  state: TerminalScreen;
  frame: TerminalReply;
  live: { told: { run: string; lineCount: number; exit: boolean } };
}

/** Well within what one event may hold, so that a long text is not cut. */
const EVENT_CHARS = 2_000;

function tellNews(ctx: Context<Types>, screen: TerminalScreen): void {
  const { run, lineCount, exit } = screen;
  const told = ctx.live.told?.run === run ? ctx.live.told : undefined;
  ctx.live.told = { run, lineCount, exit: exit !== undefined };
  const unseen = screen.lines.slice(Math.max(0, screen.lines.length - (lineCount - (told?.lineCount ?? 0))));
  const onScreen = showsRows(screen, ctx.settings) && !screen.fullScreen ? screen.rows : [];
  let text = '';
  for (const line of unseen.filter((each) => !onScreen.includes(each))) {
    if (text && text.length + line.length > EVENT_CHARS) {
      ctx.event(text.trimEnd());
      text = '';
    }
    if (line || text) text += `${line}\n`;
  }
  if (text) ctx.event(text.trimEnd());
  const fault = terminalFault(screen);
  if (fault && !told?.exit && !ctx.settings.normal_exits.includes(String(exit?.code))) ctx.fault(fault);
}

function requestFor(call: Call): TerminalRequest {
  if (call.action === 'restart') return { restart: true };
  return call.action === 'keys' ? { keys: call.args.text } : { keys: '', ms: call.args.ms };
}

export default definePack<Types>({
  connect: (ctx) => ctx.link().open(ctx.replaying ? undefined : openOptions(ctx.settings)),

  async read(ctx) {
    const screen = await terminalScreen(ctx.link());
    tellNews(ctx, screen);
    return screen;
  },

  view: (screen, ctx) => view(screen, ctx.settings),

  picture: terminalPicture,

  prepare: (_, call) => ({ send: requestFor(call) }),

  judge: ({ receipt }) => terminalVerdict(receipt),

  doctor({ settings: { command = [] } }) {
    if (command.length > 0) return [{ name: 'command', status: 'ok', detail: `It is ${command.join(' ')}.` }];
    return [{ name: 'command', status: 'problem', detail: 'No game is named.', fix: HOW_TO_SET }];
  },
});
