import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openHome, scratch } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { agentIn, launchedWorld, openttdProgram, startOwnServer, VERSIONS } from './openttd-server.ts';

const SIDES = ['east', 'north', 'west', 'south'];
const between = ([x, y], [to_x, to_y]) => ({ x, y, to_x, to_y });

/** Builds on the first tile near a place that has one of the symbols and takes it. */
async function buildNear({ act, done }, [x, y], action, symbols) {
  const { left, top, rows } = (await done('map', { x, y, radius: 5 })).data;
  const tiles = rows
    .flatMap((row, down) => [...row].map((symbol, across) => ({ symbol, x: left + across, y: top + down })))
    .filter(({ symbol }) => symbols.includes(symbol))
    .toSorted((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y));
  for (const { symbol, ...tile } of tiles) {
    for (const facing of symbol === '|' ? ['north'] : SIDES) {
      const ahead =
        rows[tile.y - top + ({ north: -1, south: 1 }[facing] ?? 0)]?.[
          tile.x - left + ({ west: -1, east: 1 }[facing] ?? 0)
        ];
      if (action === 'build_depot' && !'.-|+'.includes(ahead)) continue;
      const { outcome, data } = await act(action, { ...tile, facing });
      if (outcome === 'done') return { ...data, at: [tile.x, tile.y] };
    }
  }
  throw new Error(`no place for ${action} near ${x},${y}`);
}

async function buildBusLine(agent) {
  const { done } = agent;
  const [{ at }] = (await done('towns')).data.rows;
  const [, neighbour] = (await done('towns', { x: at[0], y: at[1] })).data.rows;
  const stops = [
    await buildNear(agent, at, 'build_stop', '-|'),
    await buildNear(agent, neighbour.at, 'build_stop', '-|'),
  ];
  const ends = between(stops[0].at, stops[1].at);
  const plan = (await done('find_road', ends)).data;
  const { cost } = (await done('connect', ends)).data;
  expect(Math.abs(cost - plan.price)).toBeLessThanOrEqual(plan.isExact ? 0 : cost / 10);
  expect((await done('route', ends)).data.length).toBeLessThanOrEqual(plan.way.length);
  expect((await agent.act('connect', ends)).code).toBe('ALREADY_CONNECTED');
  const depot = await buildNear(agent, neighbour.at, 'build_depot', '.');
  await agent.act('connect', between(depot.at, stops[1].at));
  const bus = (await done('engines')).data.find(({ cargo }) => cargo === 'PASS');
  return done('buy_vehicle', { depot: depot.depot, engine: bus.id, stations: stops.map(({ station }) => station) });
}

test.each(VERSIONS)(
  'OpenTTD %i waits, and the same play gives the same year whatever comes between',
  async (version) => {
    const { home, agent, first, launch, kill } = await launchedWorld({ years: 2, allow: ['cheat'] }, version);
    const { done } = agent;
    const control = (op, text) => agent.json('control', { op, text });
    expect(await control('checkpoint', 'start')).toMatchObject({ ok: true });
    expect((await buildBusLine(agent)).view.game.date).toBe('1950-01-01');
    expect(await agent.json('wait', { until: 'company.money > 1000000' })).toMatchObject({
      message: expect.stringContaining('pass_time'),
    });
    const year = await done('pass_time', { years: 1 });
    expect(year).toMatchObject({ match: first.match, data: { days: 365 }, view: { game: { date: '1951-01-01' } } });
    expect(year.events).toContainEqual(expect.stringContaining('first vehicle'));
    expect(Object.values(year.view.vehicles)[0].profit_last_year).toBeGreaterThan(0);
    const log = readFileSync(join(home.dir, 'launches', 'openttd', 'game.log'), 'utf8');
    expect(new Set([...log.matchAll(/Listening on (\S+):\d+/g)].map(([, address]) => address))).toEqual(
      new Set(['127.0.0.1']),
    );

    const loan = await done('set_loan', { amount: 110_000 });
    await kill();
    await launch();
    expect(await agent.observe()).toMatchObject({ view: loan.view, match: first.match });

    expect(await control('restore', 'other')).toMatchObject({
      code: 'NOT_FOUND',
      message: expect.stringContaining('start'),
    });
    expect((await control('restore', 'start')).view).toEqual(first.view);
    await buildBusLine(agent);
    expect((await done('pass_time', { months: 12 })).view).toEqual(year.view);
    expect((await done('pass_time')).view.game.date).toBe('1951-02-01');
    const last = await done('pass_time', { years: 5 });
    expect(last).toMatchObject({ over: true, score: last.view.company.value, view: { game: { date: '1952-01-01' } } });
    expect(last.score).toBeGreaterThan(1);
    const { matches } = await agent.json('review', { match: 'all' });
    expect(matches).toMatchObject([{ match: 1 }, { match: 2, parent: 1, score: last.score }]);
  },
);

test.each(VERSIONS)(
  'in OpenTTD %i a price is what the build then costs, and a refusal names its tile',
  async (version) => {
    const { agent } = await launchedWorld({ map_size: '128' }, version);
    const { act, done } = agent;
    const [{ at }] = (await done('towns')).data.rows;
    const near = fc.integer({ min: -9, max: 9 });
    const kinds = fc.constantFrom('build_road', 'build_bridge', 'build_stop', 'build_depot');
    const builds = fc.tuple(
      fc.oneof(kinds, fc.constant('build_road')),
      near,
      near,
      fc.nat(3),
      fc.integer({ min: 2, max: 5 }),
    );
    const seen = { exact: 0, roadsBlamed: 0 };
    for (const [of, across, down, side, length] of fc.sample(builds, { seed: 7, numRuns: 40, unbiased: true })) {
      const [x, y] = [Math.max(at[0] + across, 6), Math.max(at[1] + down, 6)];
      const end = [x + [length, 0, -length, 0][side], y + [0, -length, 0, length][side]];
      const args = /road|bridge/.test(of) ? between([x, y], end) : { x, y, facing: SIDES[side] };
      const [price, build] = [await act('price', { of, ...args }), await act(of, args)];
      const what = `${of} ${JSON.stringify(args)}`;
      if (build.outcome === 'refused') expect(price.message, what).toBe(build.message);
      if (build.outcome === 'done' && price.data.isExact && ++seen.exact)
        expect(price.data.price, what).toBe(build.data.cost);
      if (build.code !== 'ERR_AREA_NOT_CLEAR' || of !== 'build_road') continue;
      const [culprit] = build.data.tiles;
      expect(build.message).toContain(`At ${culprit.at.join()} (`);
      expect('HISDB', what).toContain(culprit.symbol);
      seen.roadsBlamed++;
    }
    expect(Math.min(seen.exact, seen.roadsBlamed)).toBeGreaterThan(2);
    const { heights } = (await done('map', { x: at[0], y: at[1], radius: 1 })).data;
    expect(heights[1][1]).toBe(Math.min(...(await done('tile', { x: at[0], y: at[1] })).data.corners));
  },
);

test('a world goes from real time to waiting and back, and on to a newer OpenTTD', async () => {
  const { agent, relaunch } = await launchedWorld({ clock: 'realtime' });
  await agent.done('build_depot', { x: 210, y: 209, facing: 'west' });
  const waiting = await relaunch({ clock: 'step', program: openttdProgram(15) }, 15);
  expect(waiting).toMatchObject({ events: [], view: { game: { paused: true }, depots: { 53714: {} } } });
  const { view } = await agent.done('pass_time', { days: 1 });
  expect(view.game.day).toBe(waiting.view.game.day + 1);
  await relaunch({ program: openttdProgram(15) }, 15);
  await agent.until(`game.day > ${view.game.day}`);
});

test("an owner's OpenTTD 15 that refuses plain logins is named, and plays once it allows them", async () => {
  const { password, type, tap } = await startOwnServer({}, 15);
  const agent = await agentIn(openHome({ config: { games: { openttd: { admin_port: tap.port, password } } } }));
  expect(await agent.observe()).toMatchObject({
    code: 'LOGIN_REFUSED',
    message: expect.stringContaining('allow_insecure_admin_login'),
  });
  type('setting allow_insecure_admin_login true');
  await expect.poll(agent.observe).toMatchObject({ over: true });
  type('start_ai GamehostClerk');
  await agent.until('has(view.company)');
  type('say "hello there"');
  await agent.until('events.exists(event, event.contains("hello there"))');
  expect((await agent.act('pass_time', { days: 1 })).code).toBe('NOT_LEGAL');
  await buildBusLine(agent);
});

test('a launch ends at once if the game refuses its login', async () => {
  const program = join(scratch(), 'openttd');
  const withoutPlainLogin = `#!/bin/sh\nsed -i /allow_insecure/d openttd.cfg\nexec ${openttdProgram(15)} "$@"\n`;
  writeFileSync(program, withoutPlainLogin, { mode: 0o755 });
  const openttd = { program, map_size: '64', admin_port: await freePort(), game_port: await freePort() };
  expect(await openHome({ config: { games: { openttd } } }).json(['launch', 'openttd'])).toMatchObject({
    code: 'BAD_SETTING',
    message: expect.stringContaining('plain login'),
  });
});
