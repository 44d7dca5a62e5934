import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { sheetHome } from '../host/flow-pack.ts';
import { CLEAN_ENV, ROOT, scratch } from '../support/home.ts';
import { dialHome, nimHome } from '../support/test-packs.ts';
import { runExamples } from './example-runs.ts';

const isWindows = process.platform === 'win32';
const PYTHON = isWindows ? 'python' : 'python3';
const PACKAGE = join(ROOT, 'tools', 'python');

function run(program, args, env = {}) {
  const running = promisify(execFile)(program, args, { env: { ...CLEAN_ENV, ...env } });
  const explained = running.catch((error) => {
    throw error.code === 'ENOENT' ? new Error(`This test needs ${program}, 3.9 or later, on the PATH.`) : error;
  });
  return Object.assign(explained, { child: running.child });
}

/** Runs lines of Python against the package's source, and gives back what they `tell`. */
function script(home, lines) {
  const prelude = `import gamehost, json
def tell(value): print(json.dumps(value), flush=True)
def code(call):
    try: call()
    except gamehost.GamehostError as error: return error.code`;
  const running = run(PYTHON, ['-B', '-c', [prelude, ...lines].join('\n')], { ...home.env, PYTHONPATH: PACKAGE });
  const told = running.then(({ stdout }) =>
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
  return Object.assign(told, { child: running.child });
}

test('it installs with pip and no index, and its examples play', async () => {
  const venv = scratch('venv');
  await run(PYTHON, ['-m', 'venv', venv]);
  const python = join(venv, isWindows ? 'Scripts' : 'bin', 'python');
  await run(python, ['-B', '-m', 'pip', 'install', '--no-index', '--disable-pip-version-check', PACKAGE]);
  await runExamples([python], 'py');
});

test('it has every operation, and both forms of a refusal', async () => {
  const home = await sheetHome();
  const told = await script(home, [
    `game = gamehost.connect('sheet', name='py')`,
    `tell(code(lambda: game.act('add', {'n': 1})))`,
    `tell(game.act('write', {'word': 'é\\u2028😀'}).view['sheet']['word'])`,
    `add = lambda n: {'action': 'add', 'args': {'n': n}}`,
    `tell(game.steps([add(1), add(2)], blind=True).view['sheet']['total'])`,
    `tell([game.attempt(add(13)).code, code(lambda: game.act(add(0))), game.call('guide', page='no').code])`,
    `tell([game.attempt('add', bare).message for bare in ('D4', 0)])`,
    `tell([game.wait('sheet.total == 3').ok, code(lambda: game.wait('sheet.total == 4', timeout=0))])`,
    `tell(game.observe(screenshot=True).image['mimeType'])`,
    `tell([game.guide('add').page['id'], game.review().actions > 0, game.control().holder, game.games().games[0]['id']])`,
    `assert [(one['match'], one.get('result')) for one in game.review(match='all').matches] == [(1, None)]`,
    `assert game.review(match=1, first=2).steps[0]['step'] == 2 and game.observe().result is None`,
    `assert game.review(step=1).view['sheet']['total'] == 0 and game.save_flow('whole', match=1).ok`,
    `game.save_flow('mine', first=1)`,
    `tell('mine' in [flow['name'] for flow in game.flows().flows])`,
    `tell(game.run_flow('mine').view['sheet']['total'])`,
    `game.close()`,
    `tell(code(game.observe))`,
    `tell([code(lambda: gamehost.connect(env_file='absent.env')), code(lambda: gamehost.connect(command=['absent-program']))])`,
  ]);
  expect(told).toEqual([
    'STALE',
    'é\u2028😀',
    3,
    ['UNLUCKY', 'NO_EFFECT', 'NOT_FOUND'],
    Array(2).fill(expect.stringMatching(/args must be object/)),
    [true, 'WAIT_TIMEOUT'],
    'image/png',
    ['add', true, 'py', 'sheet'],
    true,
    6,
    'USAGE',
    ['BAD_FILE', 'HOST_UNAVAILABLE'],
  ]);
});

test('settings reach the game, and a password stays off the command line', async () => {
  const { nim, home } = await nimHome();
  home.configure({});
  const [words, status] = await script(home, [
    `game = gamehost.connect('nim', settings={'port': ${nim.port}, 'password': 'open sesame', 'allow': ['cheat']})`,
    `tell(game._relay._process.args)`,
    `game.observe()`,
    `tell(game.act('refill').outcome)`,
  ]);
  expect([words.join(' '), status]).toEqual([expect.not.stringContaining('sesame'), 'done']);
  expect(nim.frames.find(({ t }) => t === 'hello').password).toBe('open sesame');
});

test('it follows an action and a wait that outlast a call', async () => {
  const { dial, home } = await dialHome();
  await home.run(['observe', 'dial']);
  home.configure({ callSeconds: 0.5, games: { dial: { url: dial.url } } });
  dial.onPost = () => (dial.frozen = true);
  const told = script(home, [
    `game = gamehost.connect('dial')`,
    `game.wait(timeout=60)`,
    `tell(game.act('turn', {'by': 4}).view['dial']['position'])`,
    `tell(game.wait('dial.position == 7', timeout=600).view['dial']['position'])`,
  ]);
  const outlastCalls = async () => {
    const enough = dial.reads + 120;
    await expect.poll(() => dial.reads).toBeGreaterThan(enough);
  };
  await outlastCalls();
  dial.frozen = false;
  await outlastCalls();
  dial.state.position = 7;
  expect(await told).toEqual([4, 7]);
  expect(dial.posts).toHaveLength(1);
});

test('an interrupted call is cancelled, and the client goes on', async () => {
  const home = await sheetHome();
  const told = await script(home, [
    `game = gamehost.connect('sheet')`,
    `def interrupt(text): raise KeyboardInterrupt`,
    `try: game.run_flow('hang', progress=interrupt)`,
    `except KeyboardInterrupt: tell('interrupted')`,
    `tell(game.call('wait').code)`,
    `tell(game.act('add', {'n': 2}).view['sheet']['total'])`,
  ]);
  expect(told).toEqual(['interrupted', 'STOPPED', 2]);
});
