import { definePack, GameError, section } from 'gamehost/pack';

export default definePack({
  connect: async (ctx) => (await ctx.link().request({ path: '/version' })).body,
  async read(ctx) {
    const { status, body } = await ctx.link().request({ path: '/state' });
    if (status !== 200) throw new GameError('NO_STATE', `The game answered HTTP ${status}.`);
    return body;
  },
  view: ({ position, turns, moving }) => ({
    status: moving ? 'busy' : 'turn',
    basis: [position, turns],
    sections: { dial: section({ position, turns }) },
    legal: moving ? [] : [{ action: 'turn' }],
  }),
  prepare: (ctx, { args }) => ({ send: { path: '/turn', json: args }, timeoutMs: ctx.settings.patience }),
  judge({ receipt, before, after }) {
    if (receipt.status >= 500) return { outcome: 'unknown', code: 'HTTP_500', message: 'The game threw.' };
    if (receipt.body.ignored) return { outcome: 'no_effect', code: 'STUCK', message: 'The dial is stuck.' };
    return after && after.turns > before.turns ? { outcome: 'done' } : undefined;
  },
});
