import { execFile, execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { PACKAGE_ROOT } from '../../../host/paths.ts';
import { BASE_ENV, locked, writeFiles, type Lab } from './lab.ts';
import { interleaved, timed, type Row } from './measure.ts';
import { counterPack, lightPack } from './packs.ts';
import { family, megabytes } from './processes.ts';
import type { StdioClient } from './stdio.ts';

export const ADD = { action: 'add', args: { n: 1 } };

const benchFile = (name: string) => join(PACKAGE_ROOT, 'tools', 'dev', 'bench', name);

export function startCounterGame(lab: Lab): Promise<string> {
  return lab.start(process.execPath, [benchFile('counter-game.mjs')])();
}

export async function spawnToList(open: () => Promise<StdioClient>): Promise<number> {
  let client: StdioClient | undefined;
  const ms = await timed(async () => (client = await open()).request('tools/list'));
  await client?.close();
  return ms;
}

async function startUp(lab: Lab): Promise<Row[]> {
  const [warm, cold] = [lab.home().install('light', lightPack('light')), lab.home()];
  await warm.run('observe', 'light');
  const oneGame = lab.home().install('light', lightPack('light'));
  const [running, plain, none, withActions] = await interleaved(
    15,
    () => spawnToList(() => warm.mcp()),
    () => spawnToList(() => lab.server([benchFile('plain-server.mjs')]).open()),
    () => spawnToList(() => cold.mcp()).finally(() => cold.stop()),
    () => spawnToList(() => oneGame.mcp('light')).finally(() => oneGame.stop()),
  );
  const empty = join(writeFiles(lab.folder(), { 'empty.cjs': '' }), 'empty.cjs');
  const [observe, node] = await interleaved(
    40,
    () => timed(() => warm.run('observe', 'light')),
    () => timed(() => promisify(execFile)(process.execPath, [empty], { env: BASE_ENV })),
  );
  const bytes = Buffer.byteLength(JSON.stringify(await (await warm.mcp()).request('tools/list')));
  return [
    { measure: "The eight fixed tools' definitions", value: bytes, unit: 'bytes', target: 4_000 },
    {
      measure: 'Spawn to `tools/list`, host running, against the plain server',
      value: running,
      baseline: plain,
      unit: 'ms',
      target: 0.25,
    },
    { measure: 'The same with no host running', value: none, baseline: plain, unit: 'ms', target: 0.7 },
    {
      measure: "The same with a tool for each of one game's actions",
      value: withActions,
      baseline: plain,
      unit: 'ms',
      target: 0.7,
    },
    {
      measure: 'A shell `observe`, against an empty Node process',
      value: observe,
      baseline: node,
      unit: 'ms',
      target: 1.5,
    },
  ];
}

function slowDisk(lab: Lab): NodeJS.ProcessEnv {
  const shim = join(lab.folder(), 'slow-sync.so');
  execFileSync('cc', ['-shared', '-fPIC', '-o', shim, benchFile('slow-sync.c')]);
  return { LD_PRELOAD: shim };
}

/** The time of an action while `count` seats of the light pack all play as fast as they can. */
export async function msPerAction(agent: StdioClient, count: number, actions: number): Promise<number> {
  const games = Array.from({ length: count }, (_, index) => `light:${index + 1}`);
  for (const game of games) await agent.text('observe', { game });
  const playAll = (each: number) =>
    Promise.all(
      games.map(async (game) => {
        for (let action = 0; action < each; action++) await agent.text('act', { game, ...ADD });
      }),
    );
  await playAll(actions / count / 3);
  return (await timed(() => playAll(actions / count))) / actions;
}

async function sharedSyncs(lab: Lab): Promise<Row[]> {
  const agent = await lab.home(slowDisk(lab)).install('light', lightPack('light')).mcp();
  const [value, baseline] = [await msPerAction(agent, 10, 3_000), await msPerAction(agent, 1, 300)];
  const measure = 'An action while ten seats play, against one seat alone, with 5 ms added to each sync';
  return [{ measure, value, baseline, unit: 'ms', target: 1 / 6 }];
}

async function durableAction(lab: Lab): Promise<Row[]> {
  const server = async (file: string, env: NodeJS.ProcessEnv, commits = true) => {
    const ledger = commits ? [join(lab.folder(), 'plain.db')] : [];
    return lab.server([benchFile(file), await startCounterGame(lab), ...ledger], { ...BASE_ENV, ...env }).open();
  };
  const gamehost = async (env: NodeJS.ProcessEnv, namesFrame: boolean) => {
    const pack = counterPack('counter', await startCounterGame(lab), { namesFrame });
    const agent = await lab.home(env).install('counter', pack).mcp('counter');
    await agent.text('observe');
    return agent;
  };
  const compare = async (rounds: number, { env = {}, commits = true, namesFrame = true, isBare = false } = {}) => {
    const ours = await (isBare ? server('bare-chain.mjs', env) : gamehost(env, namesFrame));
    const plain = await server('plain-server.mjs', env, commits);
    const [value, baseline] = await interleaved(
      rounds,
      () => timed(() => ours.text('act', ADD)),
      () => timed(() => plain.text('add', { n: 1 }).then(() => plain.text('state'))),
    );
    return { value, baseline, unit: 'ms' };
  };
  const env = slowDisk(lab);
  return [
    {
      measure: "One durable `act`, against the plain server's action, read and 6 commits, with 5 ms added to each sync",
      ...(await compare(200, { env })),
      target: 0.35,
    },
    { measure: 'The same with nothing added', ...(await compare(3_000)), target: 0.9 },
    {
      measure: 'The same for a pack with no `read.frame`',
      ...(await compare(3_000, { namesFrame: false })),
      target: 0.9,
    },
    { measure: 'The same against a plain server that commits nothing', ...(await compare(3_000, { commits: false })) },
    {
      measure: 'The bare chain in place of gamehost, with 5 ms added to each sync',
      ...(await compare(200, { env, isBare: true })),
    },
    { measure: 'The same with nothing added', ...(await compare(3_000, { isBare: true })) },
  ];
}

async function readyToReply(lab: Lab): Promise<Row[]> {
  const agent = await lab
    .home()
    .install('counter', counterPack('counter', await startCounterGame(lab), { busyMs: 150 }))
    .mcp('counter', '--json');
  await agent.text('observe');
  const [value] = await interleaved(20, async () => {
    const { view } = JSON.parse(await agent.text('act', ADD)) as { view: { game: { readyAt: number } } };
    return performance.timeOrigin + performance.now() - view.game.readyAt;
  });
  return [{ measure: 'From a polled game being ready to the reply', value, unit: 'ms', target: 100 }];
}

export async function untilShown(agent: StdioClient, game: string, mark: string): Promise<void> {
  while (!(await agent.text('observe', { game }).catch(() => '')).includes(`mark: ${mark}\n`)) await sleep(5);
}

async function loading(lab: Lab): Promise<Row[]> {
  const home = lab.home();
  const agent = await home.mcp();
  await agent.text('games');
  let drops = 0;
  const [dropIn] = await interleaved(5, async () => {
    const game = `drop${++drops}`;
    const packed = writeFiles(lab.folder(), locked(lightPack(game, { codeKb: 70 })).files);
    // Long enough for the compiler to have been put away, as it has been when a person drops a pack in.
    await sleep(3_500);
    return timed(async () => {
      renameSync(packed, join(home.dir, 'games', game));
      await agent.text('observe', { game });
      await agent.text('act', { game, ...ADD });
    });
  });
  const dir = writeFiles(lab.folder(), lightPack('draft', { codeKb: 70 }));
  await home.start('dev', dir)();
  await untilShown(agent, 'draft', 'first');
  let saves = 0;
  const [save] = await interleaved(5, async () => {
    const mark = `save${++saves}`;
    await sleep(3_500);
    writeFiles(dir, { 'index.ts': lightPack('draft', { codeKb: 70, mark })['index.ts'] ?? '' });
    return timed(() => untilShown(agent, 'draft', mark));
  });
  return [
    { measure: 'A 70 KB pack dropped in, to its first action done', value: dropIn, unit: 'ms', target: 500 },
    { measure: 'A save under `dev`, to new code', value: save, unit: 'ms', target: 300 },
  ];
}

async function seatMemory(lab: Lab): Promise<Row[]> {
  const home = lab.home().install('light', lightPack('light'));
  const agent = await home.mcp();
  const play = async (game: string) => agent.text('observe', { game }).then(() => agent.text('act', { game, ...ADD }));
  const settled = () => sleep(4_000).then(() => megabytes(family(home.hostPid)));
  await play('light');
  const first = await settled();
  for (let seat = 2; seat <= 11; seat++) await play(`light:${seat}`);
  return [
    {
      measure: 'Memory (PSS) for a further seat of a light pack',
      value: ((await settled()) - first) / 10,
      unit: 'MB',
      target: 20,
    },
  ];
}

export const TARGETS = { startUp, durableAction, sharedSyncs, readyToReply, loading, seatMemory };
