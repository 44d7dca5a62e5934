import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startNim } from '../games/nim.ts';
import { gamehost, openHome, scratch, writeFiles } from '../support/home.ts';
import { nimHome, testPack } from '../support/test-packs.ts';

test('a command with no name must pass --rev, and holds no lease afterwards; a named one keeps both', async () => {
  const { home, nim } = await nimHome();
  const misspelt = JSON.stringify([{ action: 'roll' }, { action: 'tkae' }]);
  expect(await home.json(['act', 'nim', '--steps', misspelt, '--blind'])).toMatchObject({ code: 'UNKNOWN_ACTION' });
  expect(nim.actions).toEqual([]);
  const unshown = await home.run(['act', 'nim', 'take', 'n=1']);
  expect(unshown).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^refused STALE[^]*nim rev 1[^]*--rev[^]*pile: 100/),
  });
  expect(await home.run(['act', 'nim', 'take', '{"n": 2}', '--rev', '1'])).toMatchObject({
    code: 0,
    stdout: 'done\nrev 2 since 1: your turn\n[table]\npile: 98 stones\n',
  });
  expect(await home.json(['act', 'nim', 'take', 'n=1', '--rev', '1'])).toMatchObject({ code: 'STALE', rev: 2 });

  await home.run(['observe', 'nim', '--as', 'ann']);
  expect(await home.json(['act', 'nim', 'take', 'n=1'], { env: { GAMEHOST_CLIENT: 'ann' } })).toMatchObject({
    outcome: 'done',
  });
  expect(await home.json(['act', 'nim', 'take', 'n=1', '--blind'])).toMatchObject({
    code: 'LEASE_HELD',
    message: expect.stringContaining('ann'),
  });
  expect(nim.state.pile).toBe(97);
});

test('exit codes tell done, refused, wrong usage and unknown apart', async () => {
  const { home, nim } = await nimHome();
  const steps = writeFiles(scratch(), {
    'steps.json': '\ufeff// a turn\r\n{"steps": [{"action": "take", "args": {"n": 1}}, {"action": "roll"},]}',
  });
  const code = async (...args) => (await home.run(args)).code;
  expect(await code('act', 'nim', '--steps', join(steps, 'steps.json'), '--blind')).toBe(0);
  expect(await code('act', 'nim', 'take', 'n=9', '--blind')).toBe(1);
  expect(await code('observe', 'nowhere')).toBe(1);
  for (const args of [
    ['act', 'nim'],
    ['observe', 'nim', '--nope'],
    ['observe', 'nim', 'extra'],
    ['observe'],
    ['observe', 'nim:0'],
    ['frobnicate'],
    ['trust'],
  ])
    expect(await code(...args), args.join(' ')).toBe(2);
  expect(JSON.parse((await gamehost(['frobnicate', '--json'])).stdout)).toMatchObject({ ok: false, code: 'USAGE' });
  nim.holding = true;
  const taking = code('act', 'nim', 'take', 'n=1', '--blind');
  await expect.poll(() => nim.actions.length).toBe(3);
  nim.drop();
  expect(await taking).toBe(3);
});

test('a setting comes from --set, then the variables, then config.json; a conflict with the open seat is named', async () => {
  const games = await Promise.all([10, 20, 30, 40, 50].map((pile) => startNim({ pile })));
  const [bySet, byVariable, byAlias, byFile, byConfig] = games.map(({ port }) => String(port));
  const home = openHome({ config: `{ "games": { "nim": { "port": ${byConfig}, } } } // mine` });
  await home.install(testPack('nim'));
  const envFile = join(writeFiles(scratch(), { '.env': `\ufeffNIM_PORT=${byFile}\r\n` }), '.env');
  const pile = async (args, env) => {
    await home.run(['control', 'nim', 'close']);
    return (await home.json(['observe', 'nim', ...args], { env })).view.table.pile;
  };
  expect(await pile(['--set', `port=${bySet}`], { GAMEHOST_NIM_PORT: byVariable })).toBe(10);
  expect(await pile([], { GAMEHOST_NIM_PORT: byVariable, NIM_PORT: byAlias })).toBe(20);
  expect(await pile([], { NIM_PORT: byAlias })).toBe(30);
  expect(await pile(['--env-file', envFile])).toBe(40);
  expect(await pile([])).toBe(50);

  expect(await home.json(['observe', 'nim', '--set', `port=${bySet}`])).toMatchObject({
    code: 'SETTINGS_CONFLICT',
    message: expect.stringContaining(`port at ${byConfig}`),
  });
  expect(await home.json(['observe', 'nim:2'])).toMatchObject({ code: 'ENDPOINT_TAKEN' });
  expect((await home.json(['observe', 'nim:2', '--set', `port=${bySet}`])).view.table.pile).toBe(10);
  expect(await home.json(['observe', 'nim', '--set', 'prot=1'])).toMatchObject({
    code: 'BAD_SETTING',
    message: expect.stringContaining('"port"?'),
  });
  home.configure('{\n"gmaes": {} }');
  expect(await home.json(['observe', 'nim'])).toMatchObject({
    code: 'BAD_SETTING',
    message: expect.stringMatching(/config.json:2: .*"games"\?/),
  });
  expect((await home.run(['takeover', 'nim'])).code).toBe(0);
});
