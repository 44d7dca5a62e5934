import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testPack } from '../../dist/testkit.js';
import { scratch, writeFiles } from '../support/home.ts';
import { edit, editManifest, newPack, resultOf } from './authoring.ts';

const PASSWORD = 'correct-horse-7';

const withPassword = (dir, secret = true) =>
  editManifest(dir, (manifest) => {
    manifest.settings = { ...manifest.settings, password: { type: 'string', description: 'The login', secret } };
  });

const changeLink = (dir, fields) => editManifest(dir, ({ links }) => Object.assign(links.game, fields));

/** Each is a template with one fault: the check that must find it, what it must say, and how the fault gets in. */
const FAULTS = {
  'offers a move that the game refuses': [
    'in-process',
    'legal',
    /take count=\d was to be legal.*BAD_MOVE/,
    (dir) => edit(dir, 'view.ts', '.filter((count) => count <= pile)', ''),
  ],
  'throws in a hook': [
    'in-process',
    'legal',
    /threw at index.ts:\d+[^]*> +\d+ \| +ctx.no.game/,
    (dir) => edit(dir, 'index.ts', 'ctx.saved.game = game', 'ctx.no.game = game'),
  ],
  'reads a path that its game lacks': [
    'http',
    'start',
    /HTTP_404: The game answered \/stat with/,
    (dir) => edit(dir, 'index.ts', "'/state'", "'/stat'"),
  ],
  'waits for a prompt that its game does not print': [
    'process',
    'start',
    /LINK_TIMEOUT.*ends no frame, so the "framing"/,
    (dir) => changeLink(dir, { framing: { type: 'prompt', prompt: '> ' }, encoding: 'json', timeoutMs: 2_000 }),
  ],
  'has a game that says nothing': [
    'process',
    'start',
    /did not answer within 1s\. Check/,
    (dir) => {
      changeLink(dir, { timeoutMs: 1_000 });
      writeFiles(dir, { 'game/main.mjs': 'console.log(); process.stdin.resume();' });
    },
  ],
  'takes plain text for JSON': [
    'process',
    'start',
    /BAD_FRAME.*needs "encoding": "text"/,
    (dir) => writeFiles(dir, { 'game/main.mjs': "process.stdin.on('data', () => console.log('Welcome'));" }),
  ],
  'sends a frame though it has no link': [
    'in-process',
    'legal',
    /its manifest has no "links"/,
    (dir) => edit(dir, 'index.ts', "{ outcome: 'done' }", '{ send: action }'),
  ],
  'has a clock in its basis': [
    'tcp',
    'legal',
    /in a row were stale/,
    (dir) => {
      edit(dir, 'view.ts', 'basis: pile', 'basis: performance.now()');
      edit(dir, 'view.ts', ', basis: null', '');
    },
  ],
  'never sees an effect': [
    'process',
    'legal',
    /unknown NO_VERDICT/,
    (dir) => {
      edit(dir, 'index.ts', ": { outcome: 'done' }", ': undefined');
      editManifest(dir, ({ actions }) => Object.values(actions).forEach((action) => (action.timeoutMs = 200)));
    },
  ],
  'has chance in its view': [
    'in-process',
    'deltas',
    /One state gives different views \(table.luck/,
    (dir) => edit(dir, 'view.ts', 'section({ pile,', 'section({ luck: Math.random(), pile,'),
  ],
  'has a bulky section with no summary': [
    'in-process',
    'size',
    /cut rows of map/,
    (dir) =>
      edit(
        dir,
        'view.ts',
        'sections: {',
        "sections: { map: { rows: Array.from({ length: 2000 }, (_, n) => ({ key: `tile${n}`, text: 'grass' })) },",
      ),
  ],
  'keeps state in a variable': [
    'websocket',
    'reload',
    /table.frames \d+ → 0/,
    (dir) => {
      edit(dir, 'view.ts', 'section({ pile,', 'section({ frames: globalThis.frames ?? 0, pile,');
      edit(dir, 'index.ts', 'if (state) ctx', 'globalThis.frames = (globalThis.frames ?? 0) + 1;\nif (state) ctx');
    },
  ],
  'sends its decisions itself': [
    'tcp',
    'dropped-link',
    /the host never sent an action/,
    (dir) =>
      edit(
        dir,
        'index.ts',
        '(_, { action, args }) => ({ send: { op: action, ...args } })',
        "(ctx, { action, args }) => ctx.link().request({ op: action, ...args }).then(() => ({ outcome: 'done' }))",
      ),
  ],
  'resends after a new connection': [
    'http',
    'dropped-link',
    /was sent twice/,
    (dir) => {
      edit(
        dir,
        'index.ts',
        "(_, { action, args }) => ({ send: { path: '/move', json: { op: action, ...args } } })",
        "(ctx, { action, args }) => ({ send: (ctx.saved.last = { path: '/move', json: { op: action, ...args } }) })",
      );
      edit(
        dir,
        'index.ts',
        'connect: (ctx) => get',
        'connect: async (ctx) => (ctx.saved.last && (await ctx.link().request(ctx.saved.last)), 0) || get',
      );
    },
  ],
  'saves its password in base64': [
    'in-process',
    'secrets',
    /password is in the ledger, which stores ctx.saved/,
    (dir) => {
      withPassword(dir);
      edit(
        dir,
        'index.ts',
        'ctx.saved.game = game;',
        'ctx.saved.game = game; ctx.saved.login = btoa(`me:${ctx.settings.password}`);',
      );
    },
  ],
  'has its password in a legal action': [
    'in-process',
    'secrets',
    /password is in a legal action/,
    (dir) => {
      withPassword(dir);
      editManifest(dir, ({ actions }) => {
        actions.restart.input = { type: 'object', properties: { key: { type: 'string' } } };
      });
      const legal = "[{ action: 'restart', args: { key: ctx.settings.password }, basis: null }]";
      edit(dir, 'index.ts', '  view,', `  view: (state, ctx) => ({ ...view(state), legal: ${legal} }),`);
    },
  ],
  'writes its password to its cache': [
    'in-process',
    'secrets',
    /password is in cache.stones.login in the home/,
    (dir) => {
      withPassword(dir);
      edit(
        dir,
        'index.ts',
        'ctx.saved.game = game;',
        "const fs = require('fs'); fs.mkdirSync(ctx.cacheDir, { recursive: true }); fs.writeFileSync(`${ctx.cacheDir}/login`, ctx.settings.password);",
      );
    },
  ],
  'does not declare its password': [
    'process',
    'secrets',
    /\/password in a frame looks like a secret/,
    (dir) => {
      withPassword(dir, false);
      edit(dir, 'index.ts', "{ op: 'hello' }", "{ op: 'hello', password: ctx.settings.password }");
    },
  ],
  'has a flow that expects too much': [
    'in-process',
    'flows',
    /step 2.*opponent_took is 1/,
    (dir) => edit(dir, 'flows/opening.json', 'opponent_took == 1', 'opponent_took == 3'),
  ],
  'has a regression that can never run': [
    'in-process',
    'flows',
    /never became available.*table.pile > 13/,
    (dir) => edit(dir, 'flows/opening.json', '"steps"', '"requires": ["table.pile > 13"], "steps"'),
  ],
};

test.each(Object.entries(FAULTS))('a pack that %s fails', async (_, [template, check, detail, breakIt]) => {
  const dir = await newPack(template);
  breakIt(dir);
  const settings = check === 'secrets' ? { password: PASSWORD } : {};
  const moves = check === 'legal' ? 40 : 5;
  const report = await testPack(dir, {
    checks: [check === 'start' ? 'legal' : check],
    moves,
    settings,
    trace: scratch(),
  });
  const failures = report.results.filter(({ status }) => status === 'failed');
  expect(failures, report.text).toMatchObject([{ name: check === 'flows' ? 'flow opening' : check }]);
  expect(failures[0].detail).toMatch(detail);
  expect(report.ok).toBe(false);
  expect(report.text).not.toContain(PASSWORD);
});

test('a secret that the run finds is not passed on in the trace of another failure', async () => {
  const dir = await newPack('process');
  FAULTS['does not declare its password'][3](dir);
  FAULTS['has chance in its view'][3](dir);
  const report = await testPack(dir, {
    checks: ['deltas'],
    moves: 1,
    settings: { password: PASSWORD },
    trace: scratch(),
  });
  const { trace } = resultOf(report, 'deltas');
  const kept = readdirSync(trace).map((file) => readFileSync(join(trace, file), 'utf8'));
  expect(kept.join()).toContain('"password":"[secret]"');
  expect(kept.join()).not.toContain(PASSWORD);
});
