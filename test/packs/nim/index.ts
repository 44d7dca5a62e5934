import { definePack, section } from 'gamehost/pack';
import words from './words.json';
import { unit } from './unit.mjs';

export default definePack({
  async connect(ctx) {
    const welcome = await ctx.link().request({ t: 'hello', password: ctx.settings.password, token: ctx.secrets.token });
    ctx.secrets.token = welcome.token;
    return { version: welcome.version };
  },
  receive(ctx, frame) {
    if (frame.t === 'state') ctx.live.state = frame.state;
    if (frame.t === 'chat') ctx.event(frame.text, frame.from);
    if (frame.t === 'hotkey') ctx.report('takeover');
  },
  read: (ctx) => ctx.live.state,
  view: ({ pile, die, clock }) => ({
    status: pile === 0 ? 'over' : 'turn',
    basis: [pile, die],
    sections: { table: section({ pile: { text: `${pile} ${unit}`, data: pile }, die, clock, sign: words.sign }) },
    legal: [
      ...[1, 2, 3].filter((n) => n <= pile).map((n) => ({ action: 'take', args: { n } })),
      ...['roll', 'sweep', 'refill'].map((action) => ({ action })),
    ],
  }),
  prepare: (ctx, { action, args }) => ({ send: { t: action, ...args }, timeoutMs: ctx.settings.patience }),
  judge: ({ call, receipt }) =>
    receipt.error
      ? { outcome: 'refused', code: receipt.error, message: receipt.why }
      : { outcome: 'done', message: receipt.text, revealed: call.action === 'roll' },
  control: (ctx, op) => ctx.link().send({ t: 'control', op }),
});
