import { definePack, randomSeed, section } from 'gamehost/pack';

const runner = randomSeed();

export default definePack({
  read: (ctx) => ctx.saved.total ?? 0,
  view: (total) => ({
    status: 'turn',
    basis: total,
    sections: { sheet: section({ total, runner: { data: runner } }) },
    legal: [{ action: 'add' }],
  }),
  prepare(ctx, { args }, total) {
    ctx.saved.total = total + args.n;
    ctx.event(`added ${args.n}`);
    return { outcome: 'done' };
  },
  review: (ctx) => ({ figures: { total: ctx.saved.total ?? 0 } }),
});
