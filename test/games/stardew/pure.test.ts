import { join } from 'node:path';
import fc from 'fast-check';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { blocksOf, changedLines } from '../../../core/observation/blocks.ts';
import { checkView } from '../../../core/observation/check-view.ts';
import { Actions } from '../../../core/play/actions.ts';
import { compare } from '../../../games/stardew/epoch.ts';
import { judge } from '../../../games/stardew/judge.ts';
import manifest from '../../../games/stardew/plugin.json' with { type: 'json' };
import { find, labelOf } from '../../../games/stardew/things.ts';
import { parseTile, rangesText, tileText } from '../../../games/stardew/tiles.ts';
import { view } from '../../../games/stardew/view.ts';
import { userDataDir } from '../../../host/machine/granted-folders.ts';
import { Observer } from './snapshot.ts';
import { ITEMS, newWorld, SAVES, stack } from './world.ts';

function stateOf(change = () => {}) {
  const world = newWorld(SAVES[0]);
  change(world);
  const snapshot = new Observer().snapshot(world, 8, { instanceId: 'f'.repeat(32), generation: 1 });
  const pause = { state: 'paused', selfOpened: false };
  return { world: 'w', modVersion: '0.1.0', pause, farm: { snapshot, recipes: [], chests: [] } };
}

function textOf(state) {
  const shown = checkView(view(state, { mode: 'step' }));
  const blocks = blocksOf(shown, new Actions(manifest.actions, undefined, () => true));
  return [...changedLines(blocks), shown.definitions.map].join('\n');
}

test('the view stays under a tenth of the snapshot on any field, with a full bag, and names every crop', () => {
  const ground = fc.array(fc.integer({ min: 0, max: 20 }), { minLength: 289, maxLength: 289 });
  const holds = fc.property(fc.noBias(ground), (rolls) => {
    const state = stateOf((world) => {
      const map = world.maps.Farm;
      const ids = Object.keys(ITEMS);
      Object.assign(world, {
        map,
        at: { x: 30, y: 30 },
        bag: rolls.slice(0, 36).map((roll) => stack(ids[roll % ids.length], 999)),
      });
      for (const [index, roll] of rolls.entries()) {
        const key = `${22 + (index % 17)},${22 + Math.floor(index / 17)}`;
        map.objects.delete(key);
        map.trees.delete(key);
        if (roll < 12) map.soil.set(key, { watered: roll % 2 === 0, crop: { phase: roll >> 1 } });
        else if (roll < 18) map.objects.set(key, { itemId: `(BC)${roll}`, name: `Machine ${roll}` });
      }
    });
    const { snapshot } = state.farm;
    expect(encode(textOf(state)).length * 10).toBeLessThanOrEqual(encode(JSON.stringify(snapshot)).length);
    const { things, map } = view(state, { mode: 'step' }).sections;
    const crops = things.rows.filter(({ key }) => key.endsWith('Parsnip')).flatMap(({ data }) => data);
    expect(crops).toHaveLength(rolls.filter((roll) => roll < 12).length);
    expect(map.rows.slice(1).map(({ text }) => text.length)).toEqual(Array(17).fill(17));
    for (const { key, data } of things.rows) expect(tileText(find(snapshot, key).tile)).toBe(tileText(data[0]));
  });
  fc.assert(holds, { seed: 4, numRuns: 8 });
});

test('the view keeps what the old snapshot tool dropped', () => {
  const state = stateOf((world) =>
    Object.assign(world, { map: world.maps.UndergroundMine1, equipment: { hat: '(H)4' } }),
  );
  const { snapshot } = state.farm;
  snapshot.weather.raining = true;
  snapshot.world.social.nearby.push({ displayName: 'Linus', hearts: 3, talkedToday: true });
  snapshot.entities.push(
    { kind: 'npc', name: 'Linus', tile: { x: 8, y: 8 } },
    { kind: 'animal', name: 'Daisy', tile: { x: 7, y: 8 }, pettedToday: false, produce: '184' },
  );
  const facts = [
    'weather: rain',
    'mine: level 1',
    'hat Straw Hat',
    '1 unread',
    '[quests] 1',
    '8,8 (3 hearts, talked)',
    '7,8 (not petted, has produce)',
  ];
  for (const fact of facts) expect(textOf(state)).toContain(fact);
});

test.each([
  [{ kind: 'action', action: 'LockedDoorWarp 6 29 SeedShop 900 2100' }, 'door to SeedShop'],
  [{ kind: 'action', action: 'Warp Town 3 4' }, 'door to Town'],
  [{ kind: 'action', action: 'MineDown' }, 'MineDown'],
  [{ kind: 'door', name: '建筑入口 → Coop0b7c1f0e-1111-2222-3333-444455556666' }, 'door to Coop'],
  [{ kind: 'object', name: 'Stone', itemId: '(O)751' }, 'Copper Node'],
  [{ kind: 'soil', cropState: { itemId: 'Mod.Berry', dead: true } }, 'dead item Mod.Berry'],
])('%j is called %s', (entity, label) => {
  expect(labelOf(entity)).toBe(label);
});

test('ranges lose no tile, and any text is a tile or is not', () => {
  const tile = fc.record({ x: fc.integer({ min: -1, max: 8 }), y: fc.integer({ min: -1, max: 2 }) });
  const expand = (range) => {
    const [, from, to = from, y] = /^(-?\d+)(?:\.\.(-?\d+))?,(-?\d+)$/.exec(range);
    return Array.from({ length: to - from + 1 }, (_, step) => `${Number(from) + step},${y}`);
  };
  const holds = fc.property(fc.array(tile, { minLength: 1 }), fc.string(), (tiles, text) => {
    expect(new Set(rangesText(tiles).split(' ').flatMap(expand))).toEqual(new Set(tiles.map(tileText)));
    expect(parseTile(` (${tiles[0].x}, ${tiles[0].y}) `)).toEqual({ ...tiles[0] });
    expect(Object.values(parseTile(text) ?? {}).every(Number.isInteger)).toBe(true);
  });
  fc.assert(holds, { seed: 4 });
});

const NOW = Date.parse('2030-01-01T00:00:00Z');
const OURS = { ours: true, expiresAt: NOW + 60_000 };

test.each([
  ['nothing', {}, { epoch: 5 }, false],
  ['a rise with no cause', {}, { epoch: 6 }, true],
  ['our own request', { explained: 6 }, { epoch: 6 }, false],
  ['our own request and one more', { explained: 6 }, { epoch: 7 }, true],
  ['an answer that was overtaken', {}, { epoch: 4 }, false],
  ['a new world', { lease: OURS }, { epoch: 6, generation: 2 }, false],
  ['a new world and one more', { lease: OURS }, { epoch: 7, generation: 2 }, true],
  ['a lease that ran out while the machine slept', { lease: { ours: true, expiresAt: NOW } }, { epoch: 6 }, false],
  ['our silence', { lease: OURS, heardAt: NOW - 5_000 }, { epoch: 6 }, false],
  ['our silence, with no lease to lose', { heardAt: NOW - 5_000 }, { epoch: 6 }, true],
  ["the game's own stall", { lease: OURS, heardAt: NOW - 9_000 }, { epoch: 6, elapsedMs: 8_000 }, true],
  ["another program's acquire", {}, { epoch: 6, holderName: 'bridge' }, false],
  ['our lease taken by another program', { lease: OURS }, { epoch: 7, holderName: 'bridge' }, true],
])('the epoch after %s', (_, last, { epoch, generation = 1, elapsedMs = 0, holderName = null }, takeover) => {
  const lease = { held: holderName !== null, holderName, expiresAt: null };
  const watchdog = { lastHeartbeatAt: '2030-01-01T00:00:00.0000000Z', linkTimeoutSeconds: 5 };
  const response = { elapsedMs, result: { epoch, worldGeneration: generation, lease, watchdog } };
  const watch = { epoch: 5, explained: 5, generation: 1, heardAt: NOW - 1_000, ...last };
  expect(compare(watch, response, (holder) => holder === 'us')).toMatchObject({ takeover, reset: generation > 1 });
});

test('an error after which something may have been spent is never called a refusal unseen', () => {
  const before = stateOf();
  const verdictOn = (action, code, after, status = 'unknown') => {
    const call = { action, args: { itemId: '(O)472', count: 5 } };
    return judge({ call, before, after, receipt: { status, error: { code, message: '', effectKnown: false } } })
      ?.outcome;
  };
  for (const code of ['VERIFY_FAILED', 'INTERNAL_ERROR', 'RESULT_UNKNOWN'])
    expect(verdictOn('buy', code, before)).toBe('unknown');
  for (const code of ['TIMEOUT', 'CANCELLED', 'A_NEW_CODE']) expect(verdictOn('eat', code, before)).toBe('unknown');
  expect(verdictOn('load', 'LOAD_FAILED', before, 'failed')).toBe('unknown');
  expect(verdictOn('buy', 'INSUFFICIENT_RESOURCE')).toBeUndefined();
  expect(
    verdictOn(
      'buy',
      'INSUFFICIENT_RESOURCE',
      stateOf((world) => (world.money -= 20)),
    ),
  ).toBe('unknown');
  expect(
    verdictOn(
      'interact',
      'UNSUPPORTED',
      stateOf((world) => (world.money += 20)),
    ),
  ).toBe('done');
  expect(
    verdictOn(
      'use',
      'STALE_REF',
      stateOf((world) => (world.map = world.maps.Farm)),
    ),
  ).toBe('unknown');
  expect(verdictOn('use', 'STALE_REF', before)).toBe('refused');
});

test.each([
  ['win32', { LOCALAPPDATA: 'D:\\Local', XDG_DATA_HOME: '/data' }, 'D:\\Local'],
  ['win32', {}, join('home', 'AppData', 'Local')],
  ['linux', { XDG_DATA_HOME: '/data' }, '/data'],
  ['linux', { XDG_DATA_HOME: 'relative' }, join('home', '.local', 'share')],
  ['darwin', {}, join('home', '.local', 'share')],
])('the data folder on %s with %j', (platform, env, parent) => {
  const folder = join(userDataDir(platform, env, 'home'), manifest.permissions.files.data.userData);
  expect(folder).toBe(join(parent, 'StardewAgentBridge'));
});
