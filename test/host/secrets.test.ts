import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { nimHome } from '../support/test-packs.ts';

const TOKEN = 'tk9Qz4Lm7Xw2Vb8Nc5Rd1Hs6Jf3Gy0Pa';

const CODE = `
import { definePack, section, textOf } from 'gamehost/pack';
const MOVES = ['dragon', 'dragondance', 'thunder-wave'];
export default definePack({
  read: (ctx) => ({ played: ctx.saved.played ?? [], seed: 123456 }),
  view: ({ played, seed }) => ({
    status: 'turn',
    basis: played,
    sections: { table: section({ turn: played.length, seed, last: played.at(-1), sign: 'a dragon sleeps' }) },
    legal: [...MOVES.map((move) => ({ action: 'play', args: { move } })), { action: 'blurt' }],
  }),
  async prepare(ctx, { action, args }) {
    const { password } = ctx.settings;
    if (action === 'play') {
      ctx.saved.played = [...(ctx.saved.played ?? []), args.move];
      ctx.saved.seed = 123456;
      return { outcome: 'done' };
    }
    process.stdout.write('printed ' + password.slice(0, 16));
    await new Promise((resolve) => setTimeout(resolve, 20));
    console.log(password.slice(16));
    ctx.secrets.late = [...password].reverse().join('');
    console.log('learnt ' + ctx.secrets.late);
    ctx.event(textOf('cut ' + password, 24));
    ctx.event('Basic ' + btoa('me:' + password));
    throw new Error('x'.repeat(975) + ' ' + password);
  },
});`;

const pack = (id) => ({
  'plugin.json': {
    id,
    version: '1.0.0',
    host: '>=0.1.0',
    game: { name: id, versions: '*' },
    permissions: { node: true },
    settings: { password: { type: 'string', secret: true, description: 'A secret' } },
    actions: {
      play: {
        description: 'Play.',
        kind: 'write',
        input: { type: 'object', properties: { move: { type: 'string' } } },
      },
      blurt: { description: 'Say the password.', kind: 'write' },
    },
  },
  'index.ts': CODE,
});

const play = (game, move) => ({ game, action: 'play', args: { move } });

test("a common secret leaves its own game playable, and other games and other clients' seats as they are", async () => {
  const home = openHome();
  await Promise.all([home.install(pack('den')), home.install(pack('lair'))]);
  const other = await home.mcp();
  const before = [await other.text('observe', { game: 'lair' }), await other.text('observe', { game: 'den' })];
  const seatsBy = { 'den:2': 'dragon', 'den:3': '1234', 'den:4': 'turn', 'den:5': 'thunder-wave' };
  const played = Object.entries(seatsBy).map(async ([game, password]) => {
    const agent = await home.mcp([], { env: { GAMEHOST_DEN_PASSWORD: password } });
    const legal = 'move=dragon|dragondance|thunder-wave';
    const first = await agent.text('observe', { game });
    expect(first).toMatch(/your turn[^]*turn: 0\nseed: 123456/);
    expect(first).toContain(legal);
    expect(first.includes('a [secret] sleeps')).toBe(password === 'dragon');
    expect(await agent.text('act', play(game, 'tackle'))).toContain(legal);
    for (const move of ['dragon', 'thunder-wave', 'dragondance'])
      expect(await agent.text('act', play(game, move))).toMatch(new RegExp(`^done[^]*last: ${move}`));
    await agent.text('flow', { game, op: 'save', name: `by-${password}` });
    await agent.close();
  });
  await Promise.all(played);
  const rowsOf = (text) => text.slice(text.indexOf('[table]'));
  const after = ['lair', 'den'].map((game) => other.text('observe', { game }));
  expect((await Promise.all(after)).map(rowsOf)).toEqual(before.map(rowsOf));

  await home.stop();
  expect((await home.json(['observe', 'den:3'])).view.table).toMatchObject({ turn: 3, last: 'dragondance' });
  for (const name of ['by-dragon', 'by-thunder-wave'])
    expect(await home.json(['flow', 'den', 'run', name]), name).toMatchObject({ ok: true });
});

test('a secret that a pack cuts, encodes or prints in pieces is hidden', async () => {
  const home = openHome({ env: { GAMEHOST_DEN_PASSWORD: TOKEN } });
  await home.install(pack('den'));
  const agent = await home.mcp(['den']);
  await agent.text('observe');
  const replies = (await agent.text('act', { action: 'blurt' })) + (await agent.text('games'));
  expect(replies).toContain('xx [secret]');
  await home.stop();
  const log = readFileSync(join(home.dir, 'logs', 'host.log'), 'utf8');
  expect(log).toMatch(/printed \[secret][^]*learnt \[secret]/);
  expect(replies + log).not.toMatch(/tk9Qz4|Gy0Pa|aP0yG3/);
});

test('a recording made with a common password replays with it, with another and with none', async () => {
  const { home } = await nimHome();
  const recording = join(scratch(), 'nim.jsonl');
  const session = async (...flags) => {
    const agent = await home.mcp(['nim', '--json', ...flags]);
    await agent.json('observe');
    const { outcome, view } = await agent.json('act', { action: 'take', args: { n: 2 } });
    await agent.json('control', { op: 'close' });
    return { outcome, pile: view?.table.pile };
  };
  const live = await session('--record', recording, '--set', 'password=state');
  expect(live.outcome).toBe('done');
  expect(readFileSync(recording, 'utf8')).toContain('"password":"[secret]"');
  for (const set of [['--set', 'password=state'], ['--set', 'password=take'], []])
    expect(await session('--replay', recording, ...set), set.join()).toEqual(live);
  expect(readFileSync(join(home.dir, 'secrets', 'nim.json'), 'utf8')).not.toContain('[secret]');
});

test('a typing mistake at a password is placed, never quoted', async () => {
  const { home } = await nimHome();
  const agent = await home.mcp(['nim']);
  const inNim = (text) => `{"games": {\n"nim": {${text}}}}`;
  for (const config of [
    inNim('"password": hunter2'),
    inNim('"password": "a"hunter2"'),
    inNim('"password" "hunter2"'),
    inNim('"password": "hunter2\\q"'),
    inNim('"password": ["hunter2"]'),
    inNim('"pasword": "hunter2"'),
    inNim('"password=hunter2": ""'),
    inNim('"password": "hunter2", "password": "hunter2"'),
    inNim('"port": "1,password:hunter2"'),
    inNim('"launch_command": ["game", "--password", "hunter2", 1]'),
    '{"games": {\n"password": "hunter2"}}',
    '{\n"games": [{"nim": {"password": "hunter2"}}]}',
    '{\n"password: hunter2": 1}',
  ]) {
    home.configure(config);
    const reply = await agent.text('observe');
    expect(reply, config).toMatch(/BAD_SETTING.*config\.json:2/);
    expect(reply, config).not.toContain('hunter');
  }
  home.configure(inNim('"password": hunter2'));
  expect(await agent.text('observe')).toContain('at column 21');

  home.configure({});
  const cwd = writeFiles(scratch(), {
    'joined.env': 'GAMEHOST_NIM_PORT=1GAMEHOST_NIM_PASSWORD=hunter2',
    '.mcp.json': '{"mcpServers": {"a": {"env": {"KEY": hunter2}}}}',
  });
  const mistakes = [
    ['observe', 'nim', '--set', 'password:hunter2'],
    ['observe', 'nim', '--set', 'password:hunter2=='],
    ['observe', 'nim', '--set', 'password=', 'hunter2'],
    ['observe', 'nim', '--env-file', 'joined.env'],
    ['connect', 'claude-code', '--scope', 'project', '--write'],
  ];
  for (const { code, output } of await Promise.all(mistakes.map((words) => home.run(words, { cwd })))) {
    expect(code, output).not.toBe(0);
    expect(output).not.toContain('hunter');
  }
  expect(readFileSync(join(home.dir, 'logs', 'host.log'), 'utf8')).not.toContain('hunter');
});
