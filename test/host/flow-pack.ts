import { openHome, writeFiles } from '../support/home.ts';

const CODE = `
import { definePack, GameError, section } from 'gamehost/pack';
const add = (n) => ({ action: 'add', args: { n } });
export default definePack({
  read: (ctx) => ({ total: 0, word: '', ...ctx.saved }),
  view: ({ total, word }) => ({
    status: word === 'spin' ? 'busy' : 'turn',
    basis: total,
    sections: { sheet: section({ total, word }) },
    legal: [{ action: 'add' }, { action: 'write' }, { action: 'wipe' }],
  }),
  prepare(ctx, { action, args }, { total }) {
    if (args.n === 13) return { outcome: 'refused', code: 'UNLUCKY', message: 'Not that number.' };
    if (args.n === 0) return { outcome: 'no_effect', message: 'Nothing to add.' };
    if (args.n === 99) return { outcome: 'unknown', message: 'The ink ran.' };
    if (action === 'write') ctx.saved.word = args.word;
    else ctx.saved.total = action === 'wipe' ? 0 : total + args.n;
    ctx.event(action);
    return { outcome: 'done', revealed: true };
  },
  screenshot: () => ({ mimeType: 'image/png', base64: btoa('a picture') }),
  importFlows: (text) => JSON.parse(text),
  flows: {
    async climb(player, { goal }) {
      let seen = await player.observe();
      const told = [];
      while (seen.view.sheet.total < goal) told.push(...(seen = await player.act(add(1))).events);
      player.memory.climbs = (player.memory.climbs ?? 0) + 1;
      return { message: 'climb ' + player.memory.climbs, data: told };
    },
    async careful(player) {
      const { code } = await player.attempt(add(13));
      return { data: [code, (await player.waitAtMost('sheet.total < 0', 0)) ?? 'late'] };
    },
    async swallow(player) {
      await player.act(add(13)).catch(() => {});
      await player.act(add(1)).catch(() => {});
    },
    fumble: (player) => player.act('add'),
    async giveup() {
      throw new GameError('TOO_RISKY', 'I would rather not.');
    },
    async hang(player) {
      player.progress('thinking hard');
      await new Promise(() => {});
    },
  },
});`;

const input = (properties, required = []) => ({ type: 'object', properties, required });

export const add = (n, expect) => ({ action: 'add', args: { n }, expect });

const PACK = {
  'plugin.json': {
    id: 'sheet',
    version: '1.0.0',
    host: '>=0.1.0',
    game: { name: 'Sheet', versions: '*' },
    settings: { password: { type: 'string', secret: true, description: 'A secret' } },
    actions: {
      add: { description: 'Add.', kind: 'write', input: input({ n: { type: 'integer' } }, ['n']) },
      write: {
        description: 'Write.',
        timeoutMs: 1000,
        kind: 'write',
        input: input({ word: { type: 'string' } }, ['word']),
      },
      wipe: { description: 'Start again.', kind: 'cheat' },
    },
  },
  'index.ts': CODE,
  'flows/climb.json': { script: true, input: input({ goal: { type: 'integer' } }, ['goal']) },
  ...Object.fromEntries(
    ['careful', 'swallow', 'fumble', 'giveup', 'hang'].map((name) => [`flows/${name}.json`, { script: true }]),
  ),
};

/** A home with an in-process pack that has scripts, and with `flows` by name in the home. */
export async function sheetHome(flows = {}, options = {}) {
  const home = openHome(options);
  await home.install(PACK);
  writeFiles(
    home.dir,
    Object.fromEntries(Object.entries(flows).map(([name, flow]) => [`flows/sheet/${name}.json`, flow])),
  );
  return home;
}
