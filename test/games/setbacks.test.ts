import { expect, test } from 'vitest';
import { noteAction, noteWorld } from '../../games/openttd/setback.ts';
import { offlineSeat } from './spire/offline.ts';
import { World } from './spire/world.ts';
import { stardewAgent } from './stardew.ts';

test('openttd names the actions that an older save lacks, even if its clock has caught up since', () => {
  const [events, reports] = [[], []];
  const settings = { host: '127.0.0.1', world: 'default' };
  const ctx = { settings, saved: {}, event: (text) => events.push(text), report: (what) => reports.push(what) };
  const read = (day, actions) => noteWorld(ctx, { day, date: [1950, 1, day], actions });
  read(1, 0);
  noteAction(ctx, { action: 'build_depot', args: { x: 1, y: 2 } }, 1, { message: 'depot 7' });
  noteAction(ctx, { action: 'buy_vehicle', args: { depot: 7 } }, 2, { message: 'vehicle 3' });
  read(5, 2);
  settings.world = 'another';
  read(1, 0);
  expect(events).toEqual([]);
  settings.world = 'default';
  read(9, 1);
  read(10, 1);
  expect(events).toEqual([expect.stringMatching(/went back.* gone: buy_vehicle depot=7 \(vehicle 3\)\.$/)]);
  read(2, undefined);
  expect(events[1]).toContain('It is 1950-01-02; you last saw 1950-01-10');
  expect(reports).toEqual(['reset', 'reset']);
});

test('stardew says so when a loaded save undoes the day (on the stand-in)', async () => {
  const { mod, agent, act } = await stardewAgent({ game: { loaded: false } });
  const load = async () => {
    mod.returnToTitle();
    await agent.json('observe');
    const { outcome, events } = await act('load', { saveId: 'Ada_123456789' });
    expect(outcome).toBe('done');
    return events;
  };
  expect(await load()).toEqual([]);
  await act('pause');
  expect(await load()).toEqual([]);
  await act('select', { slot: 1 });
  expect(await load()).toEqual([expect.stringMatching(/went back.*since the morning of .* is gone/)]);
  const { matches } = await agent.json('review', { match: 'all' });
  expect(matches.map(({ match, parent, decisions }) => [match, parent, decisions])).toEqual([
    [1, undefined, 4],
    [2, 1, 1],
  ]);
});

test('spire says so when a fight begins again (on the stand-in)', async () => {
  const world = new World({ patched: true, beatMs: 0, seed: 1 });
  world.now(world.embark());
  world.now(world.enter('monster'));
  const [seat, events, start] = [offlineSeat(), [], world.read()];
  seat.ctx.event = (text) => events.push(text);
  seat.ctx.report = (what) => events.push(what);
  const inRound = (round) => seat.read({ ...start, battle: { ...start.battle, round } });
  await inRound(1);
  await inRound(3);
  expect(events).toEqual([]);
  await inRound(1);
  await inRound(1);
  expect(events).toEqual([expect.stringContaining('had reached round 3'), 'reset']);
});
