import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/home.ts';
import { stardewAgent, stardewHome } from '../stardew.ts';

const hellos = (game) => game.requests.filter(({ command }) => command === 'hello').length;

/** Resolves when the pack has had the answers to some further heartbeats. */
async function beats({ game, clock }, count = 2) {
  const before = hellos(game);
  await clock.poll(() => hellos(game)).toBeGreaterThanOrEqual(before + count);
}

/** Starts a walk that goes on until `mod.holds` is reset. */
async function heldWalk({ mod, act }) {
  mod.holds = () => mod.world.at.x === 6;
  const reply = act('move', { x: 2, y: 9 });
  await expect.poll(() => mod.holds()).toBe(true);
  return { reply };
}

test('after a long silence the lease is given back with a pause, and play goes on', async () => {
  const { game, mod, clock, act } = await stardewAgent({ settings: { lease_seconds: 0.5, mode: 'realtime' } });
  expect((await act('select', { slot: 1 })).view.now.clock).toBe('running');
  await clock.poll(() => mod.rises).toEqual(['reset', 'acquire', 'release']);
  expect(mod.isPaused).toBe(true);
  await beats({ game, clock });
  expect((await act('select', { slot: 2 })).outcome).toBe('done');
});

test("the mod's lease never expires, even while the host's goes on", async () => {
  const { game, mod, clock, act } = await stardewAgent({ settings: { lease_seconds: 3000 } });
  await act('select', { slot: 1 });
  expect(mod.lease.expiresAt).toBeGreaterThan(Date.now() + 3_000_000);
  mod.lease.expiresAt = Date.now() + 9_900;
  await clock.poll(() => mod.rises).toEqual(['reset', 'acquire', 'release']);
  await beats({ game, clock });
  expect((await act('select', { slot: 2 })).outcome).toBe('done');
});

test('a loaded save is no takeover, and is paused if the agent then falls silent', async () => {
  const { game, mod, clock, act } = await stardewAgent({ game: { loaded: false }, settings: { lease_seconds: 1 } });
  expect((await act('load', { saveId: 'Later_555555555' })).code).toBe('NOT_LEGAL');
  mod.holds = () => true;
  const loading = act('load', { saveId: '小溪_987654321' });
  await expect.poll(() => mod.started).toHaveLength(1);
  await beats({ game, clock }, 3);
  mod.holds = () => false;
  expect(await loading).toMatchObject({ outcome: 'done', view: { now: { place: 'FarmHouse' } } });
  expect(game.requests.filter(({ command }) => command === 'saves')).toHaveLength(1);
  await clock.poll(() => mod.isPaused).toBe(true);
  expect((await act('select', { slot: 1 })).outcome).toBe('done');
});

test('F9 is a takeover that holds, whenever it is pressed', async () => {
  const play = await stardewAgent();
  const { mod, home, clock, agent, act } = play;
  const holdsUntilResumed = async () => {
    const started = mod.started.length;
    expect((await act('wait')).code).toBe('TAKEN_OVER');
    expect(mod.started).toHaveLength(started);
    await expect.poll(() => mod.lease).toBeUndefined();
    await home.run(['resume', 'stardew', '--yes']);
  };

  // With no lease, and seen by the heartbeat alone.
  mod.pressStopKey();
  await clock.poll(async () => (await agent.json('control', { op: 'status' })).takenOver).toBeTruthy();
  await holdsUntilResumed();

  // Between our look and our acquire, which the mod then grants.
  mod.before = ({ args }) => args.operation === 'acquire' && mod.pressStopKey();
  await holdsUntilResumed();
  expect(mod.rises.slice(-3)).toEqual(['stop key', 'acquire', 'takeover']);

  // Just before a renewal.
  mod.before = ({ args }) => args.operation === 'renew' && mod.pressStopKey();
  expect((await act('wait', { milliseconds: 100 })).outcome).toBe('done');
  await holdsUntilResumed();
  mod.before = () => {};

  // In the middle of a walk.
  const { reply } = await heldWalk(play);
  mod.pressStopKey();
  expect((await reply).outcome).toBe('partial');
  await holdsUntilResumed();
  mod.holds = () => false;
  expect((await act('wait', { milliseconds: 100 })).outcome).toBe('done');
});

test("a person's takeover and the agent's own stop both end a walk; a stop with nothing running pauses nothing", async () => {
  const play = await stardewAgent();
  const { game, mod, world, home, agent } = play;
  await agent.json('control', { op: 'stop' });
  expect(mod.isPaused).toBe(false);

  const stopped = await heldWalk(play);
  await agent.json('control', { op: 'stop' });
  expect(await stopped.reply).toMatchObject({ outcome: 'partial', code: 'CANCELLED', view: { you: { at: { x: 6 } } } });
  expect(game.requests.find(({ command }) => command === 'stop').args.actionId).toBe(mod.started[0].actionId);

  world.at = { x: 9, y: 9 };
  await agent.json('observe');
  const taken = await heldWalk(play);
  await home.run(['takeover', 'stardew']);
  expect((await taken.reply).outcome).toBe('partial');
  await expect.poll(() => mod.rises.at(-1)).toBe('takeover');
  expect(mod.isPaused).toBe(true);
});

test("each holder has an epoch of its own, and another program's control is respected", async () => {
  const { mod, home, agent, act } = await stardewAgent();
  const other = await home.mcp(['stardew', '--json'], { name: 'other' });
  const wait = { action: 'wait', args: { milliseconds: 100 } };
  const first = await act('select', { slot: 1 }, { id: 'once' });
  expect((await other.json('act', wait)).code).toBe('LEASE_HELD');
  await agent.json('control', { op: 'release' });
  await other.json('act', wait);
  await other.json('control', { op: 'release' });
  expect(mod.started.map(({ epoch }) => epoch)).toEqual([3, 5]);

  // A repeat after control was lost and regained is still the same action.
  expect(await act('select', { slot: 1 }, { id: 'once' })).toMatchObject({ outcome: first.outcome, repeated: true });
  expect(mod.started).toHaveLength(2);

  Object.assign(mod, { epoch: mod.epoch + 1, lease: { holder: 'bridge', expiresAt: Date.now() + 180_000 } });
  expect(await agent.json('act', wait)).toMatchObject({ outcome: 'refused', code: 'CONTROL_BUSY' });
  Object.assign(mod, { epoch: mod.epoch + 1, lease: undefined });
  expect((await agent.json('act', wait)).outcome).toBe('done');
});

test('a lease that outlived its socket or its host is known as ours', async () => {
  const { game, mod, home, agent, act } = await stardewAgent({ game: { linkTimeoutSeconds: 600 } });
  await act('select', { slot: 1 });
  game.drop();
  await expect.poll(() => game.connections).toBe(2);
  expect((await act('select', { slot: 2 })).outcome).toBe('done');
  await home.killHost();
  await expect.poll(async () => (await agent.json('observe')).ok).toBe(true);
  expect((await act('select', { slot: 3 })).outcome).toBe('done');
  expect(mod.rises).toEqual(['reset', 'acquire', 'release', 'acquire', 'release', 'acquire']);
});

test('the heartbeat outlasts the 5 s rule through a long action and a slow reload', async () => {
  const { game, home, clock } = await stardewHome();
  const { mod } = game;
  const dir = join(home.dir, 'games', 'stardew');
  cpSync(join(ROOT, 'games', 'stardew'), dir, { recursive: true });
  await home.run(['trust', 'stardew', '--yes']);
  const agent = await home.mcp(['stardew', '--json']);
  await agent.json('observe');
  const { reply } = await heldWalk({ mod, act: (action, args) => agent.json('act', { action, args }) });

  // The import gives the pack Node, without which it has no Atomics.
  const stall = 'import "node:os"; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6000);';
  appendFileSync(join(dir, 'review.ts'), `${stall}\nFIELD_WORK.Axe = 'swung after the reload';\n`);
  expect((await home.run(['pack', dir])).code).toBe(0);
  await beats({ game, clock }, 7);
  mod.holds = () => false;
  expect((await reply).outcome).toBe('done');

  Object.assign(mod.world, { map: mod.world.maps.Farm, at: { x: 64, y: 40 } });
  await expect
    .poll(async () => {
      mod.world.map.trees.set('63,40', { health: 10 });
      await agent.json('act', { action: 'use', args: { target: '63,40' }, blind: true });
      return (await agent.json('review')).figures;
    })
    .toHaveProperty('swung after the reload');
  expect([game.connections, mod.rises]).toEqual([1, ['reset', 'acquire']]);
});
