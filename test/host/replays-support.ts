export const MARKUP = '</script><img src=x onerror="document.title=1">';
export const PASSWORD = 'c0rrect-h0rse-battery';

/** Counts to `goal`. It says whatever it is told to, and its view has a password and a path of this machine. */
export const TALLY = {
  'plugin.json': {
    id: 'tally',
    version: '1.0.0',
    host: '>=0.1.1',
    game: { name: 'Tally', versions: '*' },
    settings: { password: { type: 'string', secret: true, description: 'Any.' } },
    actions: {
      add: {
        description: 'Add one.',
        kind: 'write',
        input: { type: 'object', properties: { say: { type: 'string' } } },
      },
      finish: { description: 'End it.', kind: 'write' },
    },
  },
  'index.ts': `import { definePack, draw, picture, section } from 'gamehost/pack';
    export default definePack({
      read: (ctx) => ({ id: 1, count: 0, ...ctx.saved }),
      view: ({ id, count, over }, ctx) => ({
        status: over ? 'over' : 'turn',
        basis: [id, count],
        match: { id, seed: 987654321, result: over ? 'won' : undefined, record: over ? { kept: count } : undefined },
        sections: { tally: section({ count, fixed: 7, where: 'saved in ' + ctx.cacheDir + '/a.sav' }) },
        legal: [{ action: 'add' }, { action: 'finish' }],
      }),
      prepare(ctx, { action, args }, { id, count, over }) {
        ctx.saved = over ? { id: id + 1, count: 1 } : action === 'add' ? { id, count: count + 1 } : { id, count, over: true };
        ctx.event(args.say ?? 'now ' + ctx.saved.count);
        return { outcome: 'done' };
      },
      picture: ({ view }) =>
        picture({ width: 200, height: 50, label: 'count ' + view.tally.count }, draw('text', { y: 20 }, view.tally.where)),
      export: (ctx, { steps, record, seed }) => ({ tally: JSON.stringify({ steps: steps.length, record, seed }) }),
    });`,
};
