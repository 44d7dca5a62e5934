import type { Files } from './lab.ts';

/** Packs made to measure. */

const ADD = {
  description: 'Add to the count.',
  kind: 'write',
  input: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] },
};

function manifest(id: string, more: object): string {
  return JSON.stringify({
    id,
    version: '1.0.0',
    host: '*',
    game: { name: id, versions: '*' },
    actions: { add: ADD },
    ...more,
  });
}

/** For counter-game.mjs: it reads, sends, and reads until the effect shows. */
export function counterPack(id: string, url: string, { busyMs = 0, namesFrame = true } = {}): Files {
  return {
    'plugin.json': manifest(id, {
      links: { game: { type: 'http', address: url, inFlight: 1, shared: true } },
      read: { mode: 'poll', frame: namesFrame ? {} : undefined },
    }),
    'index.ts': `import { definePack, section } from 'gamehost/pack';
      export default definePack({
        read: async (ctx) => (await ctx.link().request({})).body,
        view: ({ count, busy, readyAt }) => ({
          status: busy ? 'busy' : 'turn', basis: count, legal: [{ action: 'add' }],
          sections: { game: section({ count, readyAt: { data: readyAt } }) },
        }),
        prepare: (_, { args }) => ({ send: { json: args, path: ${busyMs} ? '?busyMs=' + (${busyMs} * (1 + Math.random())) : '' } }),
        judge: ({ before, after }) => (after && after.count > before.count ? { outcome: 'done' } : undefined),
      });`,
  };
}

export interface LightOptions {
  /** Rows of about 100 bytes, of which one changes with each action. */
  rows?: number;
  actions?: number;
  pages?: number;
  /** Further TypeScript, in files of 10 KB. */
  codeKb?: number;
  /** Shown in the view, to tell versions apart. */
  mark?: string;
}

/** An in-process pack whose saved count is the game. */
export function lightPack(
  id: string,
  { rows = 0, actions = 1, pages = 1, codeKb = 0, mark = 'first' }: LightOptions = {},
): Files {
  const range = (length: number) => Array.from({ length }, (_, index) => index);
  const names = ['add', ...range(actions - 1).map((index) => `add_${index}`)];
  const rule = (file: number, index: number) =>
    `export function rule${index}(piece: { cost: number; name: string }): string {\n  return piece.cost > ${file + index} ? piece.name : 'cheap';\n}\n`;
  const modules = range(codeKb / 10).map(
    (file) =>
      [
        `rules${file}.ts`,
        range(82)
          .map((index) => rule(file, index))
          .join(''),
      ] as const,
  );
  const paragraph = (page: number, index: number) =>
    `Rule ${index} of chapter ${page}: piece${page}x${index} moves along the board and takes what it meets.`;
  return {
    'plugin.json': manifest(id, { actions: Object.fromEntries(names.map((name) => [name, ADD])) }),
    'flows/twice.json': JSON.stringify({
      description: 'Adds twice.',
      kind: 'regression',
      steps: range(2).map(() => ({ action: 'add', args: { n: 1 } })),
    }),
    ...Object.fromEntries(
      range(pages).map((page) => [
        `guide/page${page}.md`,
        [`# Chapter ${page}`, ...range(40).map((index) => paragraph(page, index))].join('\n\n'),
      ]),
    ),
    ...Object.fromEntries(modules),
    'index.ts': `import { definePack, section } from 'gamehost/pack';
      ${modules.map(([file], index) => `import * as rules${index} from './${file}';`).join('\n')}
      export const rules = [${modules.map((_, index) => `rules${index}`).join()}];
      export default definePack({
        read: ({ saved: { count = 0 } }) => ({ count, rows: Array.from({ length: ${rows} }, (_, n) => ({ key: 'unit' + n, text: (n ? n : count) + ' of a long line '.repeat(5) })) }),
        view: ({ count, rows }) => ({
          status: 'turn', basis: count, legal: ${JSON.stringify(names)}.map((action) => ({ action })),
          sections: { game: section({ count, mark: '${mark}' }), units: { rows } },
        }),
        prepare: (ctx, { args }, { count }) => ((ctx.saved.count = count + args.n), { outcome: 'done' }),
      });`,
  };
}
