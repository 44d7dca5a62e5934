import { foreground, send } from './http-support.ts';

export const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

const PICTURE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200"><rect width="400" height="200" fill="teal"/>' +
  '<rect x="100" y="50" width="200" height="100" fill="orange"/></svg>';

/** A pack with one of everything that the console shows. */
export const PANEL = {
  'plugin.json': {
    id: 'panel',
    version: '1.0.0',
    host: '>=0.1.0',
    game: { name: 'Panel', versions: '*' },
    actions: {
      press: {
        description: MARKUP,
        kind: 'write',
        input: { type: 'object', properties: { key: { type: 'string' } }, required: ['key'] },
      },
      dial: { description: 'Dial.', kind: 'write', input: { type: 'object', properties: { n: { type: 'integer' } } } },
      set: {
        description: 'Set the panel.',
        kind: 'write',
        input: {
          type: 'object',
          properties: {
            level: { type: 'integer', minimum: 1, maximum: 9 },
            mode: { enum: ['slow', 2] },
            label: { type: 'string', description: 'Any words.' },
            grip: { type: 'object', properties: { firm: { type: 'boolean' } } },
            tags: { type: 'array', items: { type: 'string' } },
          },
          required: ['level'],
        },
      },
      smash: { description: 'Break it.', kind: 'destructive' },
    },
  },
  'index.ts': `import { definePack, section } from 'gamehost/pack';
    const markup = ${JSON.stringify(MARKUP)};
    export default definePack({
      read: (ctx) => ctx.saved.calls ?? [],
      view: (calls) => ({
        status: 'turn',
        basis: calls.length,
        sections: {
          panel: section({ count: calls.length, last: JSON.stringify(calls.at(-1) ?? null), sign: markup }),
          wiring: { summary: 'two wires', rows: [{ key: 'red', text: 'live' }, { key: 'blue', text: 'neutral' }] },
        },
        definitions: { press: 'Counts up.' },
        legal: [
          ...['up' + calls.length, markup].map((key) => ({ action: 'press', args: { key } })),
          ...Array.from({ length: 40 }, (_, n) => ({ action: 'dial', args: { n } })),
          { action: 'set' },
          { action: 'smash' },
        ],
      }),
      prepare(ctx, { args }, calls) {
        ctx.saved.calls = [...calls, args];
        ctx.event(markup, 'a stranger');
        return { outcome: 'done', message: markup };
      },
      review: ({ saved: { calls = [] } }) => ({
        figures: { presses: calls.length },
        series: [{ name: 'count', points: [0, ...calls].map((_, x) => ({ x, y: x * x })) }],
        notes: [markup],
      }),
      screenshot: () => ({
        mimeType: 'image/svg+xml',
        base64: ${JSON.stringify(btoa(PICTURE))},
        boxes: [{ label: markup, x: 100, y: 50, width: 200, height: 100 }],
      }),
    });`,
  'flows/warm.json': { kind: 'setup', provides: ['panel.count >= 1'], steps: [{ action: 'dial', args: { n: 1 } }] },
  'flows/level.json': {
    description: 'Setting a level works.',
    depends: ['warm'],
    input: { type: 'object', properties: { level: { type: 'integer', default: 2 } } },
    steps: [{ action: 'set', args: { level: '${level}' } }],
  },
  'flows/late.json': {
    requires: [{ assert: 'panel.count > 90', message: 'It is too early' }],
    steps: [{ action: 'dial', args: { n: 2 } }],
  },
};

export const openConsole = (home, ...args) => foreground(home, ['console', '--no-open', ...args]);

export const redeem = ({ url, link }, headers = {}) =>
  send(`${url}/api/session`, { headers, body: { code: link.split('#code=')[1] } });

/** The requests that the page makes, without a browser. */
export async function signIn(opened) {
  const answer = await redeem(opened);
  const headers = { cookie: answer.headers['set-cookie'][0].split(';')[0], 'x-csrf-token': answer.body.csrf };
  const get = async (path) => (await send(`${opened.url}/api/${path}`, { method: 'GET', headers })).body;
  return {
    answer,
    headers,
    get,
    seat: async (name) => (await get(`state?seat=${name}`)).seat,
    command: async (name, game, args = {}) =>
      (await send(`${opened.url}/api/${name}`, { headers, body: { game, ...args } })).body,
  };
}
