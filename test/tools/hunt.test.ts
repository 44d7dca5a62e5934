import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sessionClient } from '../../host/seats/client.ts';
import { groundOf } from '../../tools/hunt/ground.ts';
import { hunt } from '../../tools/hunt/hunt.ts';
import { Invariant } from '../../tools/hunt/invariants.ts';
import { keep } from '../../tools/hunt/report.ts';
import { symptomOf, symptomsOf } from '../../tools/hunt/symptoms.ts';
import { openHome, ROOT, scratch } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';

const MANOR = join(ROOT, 'test/packs/manor');
const manifest = JSON.parse(readFileSync(join(MANOR, 'plugin.json'), 'utf8'));

async function manor() {
  const home = openHome();
  await home.install(MANOR);
  const { host } = hostInProcess(home);
  let seats = 1;
  const seat = (bugs) => {
    const game = `manor:${++seats}`;
    const client = sessionClient({ env: {}, json: true, games: [game], set: { bugs } }, 'hunter');
    return (op, args = {}) => host.call(client, op, { game, ...args }, { owner: true });
  };
  return { home, seat };
}

function huntWith(ask, plan = {}) {
  const invariants = manifest.invariants.map((source) => new Invariant(source));
  const limits = { seconds: 600, actions: 3000, faults: 20 };
  return hunt(ask, manifest, { seed: 1, ...limits, invariants, seesAllActions: true, progress() {}, ...plan });
}

const wayOf = ({ trail }) => trail.steps.map(({ call }) => call.args.what).join(' ');

test('each planted fault is found once, and cut to its shortest flow, which fails only while it is there', async () => {
  const { seat } = await manor();
  const bugs = ['safe', 'debt', 'well', 'closet', 'throw'];
  const { findings, trouble } = await huntWith(seat(bugs), { faults: bugs.length });
  expect(trouble).toBeUndefined();
  expect(Object.fromEntries(findings.map((each) => [wayOf(each), each.symptom.kind]))).toEqual({
    'study red blue blue green red': 'error',
    'shop buy buy buy buy': 'invariant',
    'cellar well': 'dead-end',
    'cellar closet': 'dead-end',
    'shop buy buy hall sit': 'error',
  });
  const dir = scratch();
  const [broken, mended] = [seat(bugs), seat([])];
  for (const finding of findings) {
    const { flow, repeats, shortest } = keep(finding, dir, false);
    expect([repeats, shortest]).toEqual([true, true]);
    const run = async (ask) => (await ask('flow', { op: 'run', shell: { file: flow } })).body;
    expect((await run(broken)).failure.code, flow).toMatch(/^(GAME_FAULT|EXPECT_FAILED|PACK_FAILED)$/);
    // A flow can only say that the game is in the room where nothing had an effect.
    if (wayOf(finding) !== 'cellar closet') expect(await run(mended)).toMatchObject({ ok: true });
  }

  const { flow } = keep(findings[0], dir, false);
  writeFileSync(flow, 'edited');
  expect(keep(findings[0], dir, false).flow).toBe(flow.replace('.json', '_2.json'));
  expect(readFileSync(flow, 'utf8')).toBe('edited');
});

test('a try with an option that did nothing does not count as a try of the action', async () => {
  const home = openHome();
  const dir = await home.install({
    'plugin.json': {
      ...manifest,
      id: 'inn',
      invariants: [],
      actions: {
        begin: manifest.actions.begin,
        do: {
          ...manifest.actions.do,
          input: {
            type: 'object',
            properties: { what: { type: 'string' }, mime: { type: 'boolean', examples: [true] } },
          },
        },
      },
    },
    'index.ts': `import { section } from 'gamehost/pack';
      export default {
        read: ({ saved }) => ({ ...saved }),
        view: ({ id = 0, gold = 0 }) => ({
          status: gold > 0 ? 'turn' : 'over', basis: [id, gold], match: { id }, sections: { you: section({ gold }) },
          legal: [{ action: 'begin' }, ...(gold > 0 ? ['buy', 'drink', ...'abcdefghijkl'] : []).map((what) => ({ action: 'do', args: { what } }))],
        }),
        prepare({ saved }, { action, args: { what, mime } }) {
          if (action === 'begin') Object.assign(saved, { id: (saved.id ?? 0) + 1, gold: 3 });
          else if (what === 'buy') saved.gold--;
          else if (what === 'drink' && saved.gold === 1 && !mime) throw new Error('no cup');
          return { outcome: 'done' };
        },
      };`,
  });
  const inn = JSON.parse(readFileSync(join(dir, 'plugin.json'), 'utf8'));
  const { host } = hostInProcess(home);
  for (let seed = 1; seed <= 12; seed++) {
    const game = `inn:${seed + 1}`;
    const client = sessionClient({ env: {}, json: true, games: [game] }, 'hunter');
    const ask = (op, args = {}) => host.call(client, op, { game, ...args }, { owner: true });
    const plan = { seed, seconds: 600, actions: 180, faults: 1, invariants: [], seesAllActions: true, progress() {} };
    const { findings } = await hunt(ask, inn, plan);
    expect(findings.map(wayOf), `seed ${seed}`).toEqual(['buy buy drink']);
  }
});

test('a sound game gives no fault, and one seed gives one search', async () => {
  const { seat } = await manor();
  const [one, other] = [await huntWith(seat([]), { actions: 400 }), await huntWith(seat([]), { actions: 400 })];
  expect(one.findings).toEqual([]);
  expect(one.coverage.matchesOver).toBeGreaterThan(0);
  expect({ ...one.coverage, ms: 0 }).toEqual({ ...other.coverage, ms: 0 });
});

test('a fault that does not repeat is told as such, and what was found outlasts an interruption', async () => {
  const { seat } = await manor();
  const { findings } = await huntWith(seat(['once']), { faults: 1 });
  expect(findings).toMatchObject([{ symptom: { message: expect.stringContaining('a ghost') }, repeats: false }]);

  const ask = seat(['well']);
  let isStopped = false;
  const stopping = (op, args) =>
    isStopped ? Promise.resolve({ body: { ok: false, code: 'STOPPED' } }) : ask(op, args);
  const cut = await huntWith(stopping, { progress: (line) => (isStopped ||= line.startsWith('found')) });
  expect(cut.trouble.code).toBe('STOPPED');
  expect(cut.findings.map(({ symptom, repeats }) => [symptom.kind, repeats])).toEqual([['dead-end', undefined]]);
});

test('an invariant passes over a view that lacks its part, but not one where a number has become null', () => {
  const invariant = new Invariant('state.hero.hp >= 0 // always');
  const broken = (view) => invariant.brokenIn({ status: 'turn', over: false, view, legal: [] }).length;
  expect([{}, { state: { hero: null } }, { state: { hero: { hp: null } } }].map(broken)).toEqual([0, 0, 0]);
  expect(invariant.checked).toBe(0);
  expect([3, -1, null].map((hp) => broken({ state: { hero: { hp } } }))).toEqual([0, 1, 1]);
  expect([{}, { state: { hero: null } }].map(broken)).toEqual([0, 0]);
});

test('faults are told apart by their place, not by the values in their message', () => {
  const keyOf = (message, stack) => symptomOf({ kind: 'error', message, stack }).key;
  const key = keyOf('no item "axe" at 3', 'at use (http://127.0.0.1:4000/a.js:7:1)');
  expect(keyOf('no item "bow" at 12', 'at use (http://127.0.0.1:4001/a.js:7:1)')).toBe(key);
  expect(keyOf('no item "axe" at 3', 'at use (http://127.0.0.1:4000/a.js:8:1)')).not.toBe(key);
  const at = (line) => ({ kind: 'error', message: `error at ${line}`, stack: `at use (a.gd:${line})` });
  expect(symptomsOf([at(7), { ...at(7), message: 'so it is null' }, at(8)])).toEqual([at(7), at(8)].map(symptomOf));
  expect(keyOf('"axe" is lost', '')).not.toBe(keyOf('"bow" is lost', ''));
});

test('the owner is asked before a game that the hunt does not start', async () => {
  const home = openHome();
  await home.install(MANOR);
  const links = { game: { type: 'tcp', address: '127.0.0.1:9', framing: { type: 'lines' } } };
  await home.install(MANOR, { name: 'far', files: { 'plugin.json': { ...manifest, id: 'far', links } } });
  const questionOf = async (game, set = {}) => (await groundOf(game, { env: home.env, set })).question;
  expect(await questionOf('manor')).toBeUndefined();
  expect(await questionOf('far')).toMatch(/did not start the Manor that is running/);
  expect(await questionOf('web', { url: 'http://localhost:5173' })).toBeUndefined();
  expect(await questionOf('web', { url: 'https://ada:secret@game.invalid/play' })).toMatch(
    /at https:..game.invalid\. /,
  );
  await expect(questionOf('neuro')).rejects.toThrow('cannot start anew');
});
