import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, openHome, ROOT, writeFiles } from '../support/home.ts';
import { freePort } from '../support/shared.ts';
import { agentIn, launchedWorld, openttdProgram, startOwnServer, VERSIONS } from './openttd-server.ts';

test('a bus line is built and earns money, and is still there after a close', async () => {
  const { home, agent, launch, first } = await launchedWorld();
  const { act, done } = agent;
  expect(first.view.company).toMatchObject({ money: 100_000, loan: 100_000 });
  expect((await done('towns')).data.rows[0]).toMatchObject({ name: 'Fretown', at: [203, 209] });
  expect((await done('map', { x: 205, y: 209, radius: 5 })).data.rows[5]).toBe('-+-+-+----.');

  const west = await done('build_stop', { x: 202, y: 209, facing: 'east' });
  expect(west.data.cost).toBeGreaterThan(0);
  expect(west.view.company.money).toBe(100_000 - west.data.cost);
  const east = await done('build_stop', { x: 207, y: 209, facing: 'east' });
  const { depot } = (await done('build_depot', { x: 210, y: 209, facing: 'west' })).data;
  const { left, top, rows } = (await agent.observe()).view.game.ground;
  expect(rows[209 - top].slice(202 - left, 211 - left)).toMatch(/^S[-+]{4}S[-+]{2}D$/);
  expect((await done('route', { x: 210, y: 209, to_x: 202, to_y: 209 })).data).toEqual({ length: 8 });
  const bus = (await done('engines')).data.find(({ cargo }) => cargo === 'PASS');
  const { vehicle, cost } = (await done('buy_vehicle', { depot, engine: bus.id })).data;
  expect(cost).toBe(bus.price);
  const stations = [east.data.station, west.data.station];
  await done('set_orders', { vehicle, stations: stations.toReversed(), full_load: [stations[0]] });
  expect((await act('set_orders', { vehicle, stations: [stations[0], 99] })).code).toBe('NO_SUCH_STATION');
  expect((await act('set_orders', { vehicle, stations, full_load: [99] })).code).toBe('NOT_IN_ROUND');
  const ordered = await done('set_orders', { vehicle, stations });
  expect(ordered.view.vehicles[vehicle].orders).toEqual(stations.map((station) => [station, false]));
  const { rev } = await done('start_vehicle', { vehicle });

  expect((await done('pass_time', { days: 80 })).view.company.quarter.income).toBeGreaterThan(0);
  // Weeks have passed since that view, and the bus has moved.
  const late = await act('stop_vehicle', { vehicle }, { rev });
  expect(late).toMatchObject({ outcome: 'done' });
  expect([first, ordered, late].map(({ view }) => view.odd)).toEqual([undefined, undefined, undefined]);
  expect(late.view.game.day).toBeGreaterThan(ordered.view.game.day + 5);
  const review = await agent.json('review');
  expect(review.figures).toMatchObject({ stations: 2, vehicles: 1 });
  expect(review.series[0].points.at(-1).y).toBeGreaterThan(0);

  const log = readFileSync(join(home.dir, 'launches', 'openttd', 'game.log'), 'utf8');
  const addresses = [...log.matchAll(/Listening on (\S+):\d+/g)].map(([, address]) => address);
  // Three listeners, opened anew when time has passed.
  expect(addresses).toEqual(Array(6).fill('127.0.0.1'));
  const [{ pid }] = (await agent.json('games')).games[0].launched;
  expect(await agent.json('control', { op: 'close' })).toMatchObject({ stopped: true });
  expect(isAlive(pid)).toBe(false);
  const saves = join(home.dir, 'cache', 'openttd', 'openttd', 'default', 'save', 'autosave');
  writeFiles(saves, { 'cut-short.sav': readFileSync(join(saves, 'exit.sav')).subarray(0, 2_000) });
  await launch();
  const { view } = await agent.observe();
  expect(view.game.day).toBeGreaterThanOrEqual(late.view.game.day);
  expect(view.vehicles[vehicle]).toMatchObject({ state: 'stopped', orders: ordered.view.vehicles[vehicle].orders });
});

test('after a kill, the agent is told what the older save lacks', async () => {
  const { agent, launch, kill } = await launchedWorld({ clock: 'realtime' });
  const { depot } = (await agent.done('build_depot', { x: 210, y: 209, facing: 'west' })).data;
  await agent.json('control', { op: 'close' });
  await launch();
  expect((await agent.observe()).events).toEqual([]);
  const [bus] = (await agent.done('engines')).data;
  await agent.done('buy_vehicle', { depot, engine: bus.id });

  await kill();
  await launch();
  const { events, view } = await agent.observe();
  expect(view.vehicles).toBeUndefined();
  expect(events).toEqual([expect.stringMatching(/went back.*are gone: buy_vehicle depot=\d+ .*vehicle \d+, cost £/)]);
  expect(events[0]).not.toContain('build_depot');
  const { matches } = await agent.json('review', { match: 'all' });
  expect(matches).toMatchObject([{ match: 1 }, { match: 2, parent: 1 }]);
  // The child plays on the same map.
  expect(matches[0].seed).toBeUndefined();
  expect((await agent.done('set_loan', { amount: 110_000 })).events).toEqual([]);
});

test("every other action has the game's effects and refusals", async () => {
  const { home, agent } = await launchedWorld({ allow: ['destructive'], clock: 'realtime' });
  const { act, done } = agent;
  const refusal = async (action, args) => {
    const { outcome, code } = await act(action, args);
    return `${outcome} ${code}`;
  };
  const road = { x: 211, y: 212, to_x: 214, to_y: 212 };
  await done('build_road', road);
  expect(await refusal('build_road', road)).toBe('refused ERR_ALREADY_BUILT');
  expect(await refusal('build_road', { ...road, to_y: 213 })).toBe('refused NOT_STRAIGHT');
  expect(await refusal('build_road', { ...road, to_x: 300 })).toBe('refused OFF_MAP');
  expect(await refusal('build_depot', { x: 204, y: 207, facing: 'west' })).toBe('refused ERR_AREA_NOT_CLEAR');
  // Houses stand at the far end, so the free tiles before them must stay free.
  expect(await refusal('build_road', { x: 193, y: 210, to_x: 198, to_y: 210 })).toMatch(/^refused ERR_/);
  expect((await done('tile', { x: 194, y: 210 })).data.symbol).toBe('.');

  await done('build_bridge', { x: 212, y: 214, to_x: 215, to_y: 214 });
  expect((await done('route', { x: 212, y: 214, to_x: 215, to_y: 214 })).data).toEqual({ length: 3 });
  const { station, joined } = (await done('build_stop', { x: 213, y: 211, facing: 'south', bay: true, truck: true }))
    .data;
  expect(joined).toBe(true);
  const { depot } = (await done('build_depot', { x: 215, y: 212, facing: 'west' })).data;
  expect((await done('industries', { cargo: 'COAL' })).data.rows[0].makes.COAL).toBeGreaterThan(0);
  const engines = (await done('engines')).data;
  const buy = async (cargo) =>
    (await done('buy_vehicle', { depot, engine: engines.find((engine) => engine.cargo === cargo).id })).data.vehicle;
  const [bus, vehicle] = [await buy('PASS'), await buy('COAL')];
  expect(await refusal('buy_vehicle', { depot, engine: 0 })).toBe('refused NO_SUCH_ENGINE');
  expect(await refusal('buy_vehicle', { depot, engine: engines[0].id, cargo: 'COAL' })).toBe('refused CANNOT_CARRY');
  expect(await refusal('set_orders', { vehicle: bus, stations: [station] })).toBe('refused WRONG_STOP');
  expect((await done('sell_vehicle', { vehicle: bus })).data.cost).toBeLessThan(0);

  const { view } = await done('set_orders', { vehicle, stations: [station], full_load: [station] });
  expect(view.vehicles[vehicle].orders).toEqual([[station, true]]);
  const order = { depot, stations: [station], full_load: [station] };
  expect(await refusal('buy_vehicle', { ...order, engine: engines[0].id })).toBe('refused WRONG_STOP');
  const sent = await done('buy_vehicle', { ...order, engine: view.vehicles[vehicle].engine });
  expect(Object.keys(sent.view.vehicles)).toHaveLength(2);
  expect(sent.view.vehicles[sent.data.vehicle].orders).toEqual([[station, true]]);
  await done('send_to_depot', { vehicle: sent.data.vehicle });
  await agent.until(`vehicles["${sent.data.vehicle}"].state == "in depot"`);
  await done('sell_vehicle', { vehicle: sent.data.vehicle });
  const paused = await done('pause');
  expect(paused.legal.map(({ action }) => action).toSorted()).toEqual(['start_vehicle', 'unpause']);
  await done('start_vehicle', { vehicle });
  await home.killHost();
  await expect.poll(agent.observe).toMatchObject({ view: { game: { paused: true } } });
  await done('unpause');
  await agent.until(`vehicles["${vehicle}"].state == "at a station"`);
  await done('send_to_depot', { vehicle });
  expect(await refusal('send_to_depot', { vehicle })).toBe('refused ALREADY_SO');
  await agent.until(`vehicles["${vehicle}"].state == "in depot"`);

  await done('demolish', { x: 213, y: 211 });
  await done('remove_road', { x: 211, y: 212, to_x: 212, to_y: 212 });
  expect((await done('map', { x: 212, y: 212, radius: 1 })).data.rows.slice(0, 2)).toEqual(['...', '.--']);
  expect(await refusal('set_loan', { amount: 5 })).toBe('refused BAD_LOAN');
  expect(await refusal('set_loan', { amount: 0 })).toBe('refused ERR_NOT_ENOUGH_CASH');
  expect((await done('set_loan', { amount: 120_000 })).view.company.loan).toBe(120_000);
});

test("on the owner's server, a build sent while paused is sent once and its late receipt settles it", async () => {
  const { password, type, tap } = await startOwnServer();
  const home = openHome({ config: { games: { openttd: { admin_port: tap.port } } } });
  expect((await home.json(['launch', 'openttd'])).message).toMatch(/no copy was started.*admin password/);
  const wrong = await home.json(['observe', 'openttd', '--set', 'password=wrong-one']);
  expect(wrong.code).toBe('LOGIN_REFUSED');
  home.configure({ games: { openttd: { admin_port: tap.port, password } } });
  await home.run(['control', 'openttd', 'close']);
  const agent = await agentIn(home);
  expect(await agent.observe()).toMatchObject({ over: true, legal: [] });
  type('start_ai GamehostClerk');
  await agent.until('has(view.company)');
  expect((await agent.act('pause')).code).toBe('NOT_ALLOWED');
  const doctor = await home.run(['doctor', 'openttd']);
  expect(doctor.stdout).toMatch(/ok +openttd script: .*\nok +openttd company: /);
  const names = (await agent.done('towns')).data.rows.map(({ name }) => name);
  expect(names.join(' ')).toMatch(/^[a-zåäöé ]*[åäö][a-zåäöé ]*$/i);
  type('say "hello there"');
  await agent.until('events.exists(event, event.contains("hello there"))');

  type('pause');
  await agent.until('game.paused');
  const { data: area } = await agent.done('map', { x: 128, y: 128, radius: 15 });
  const row = area.rows.findIndex((tiles) => tiles.includes('....'));
  const [x, y] = [area.left + area.rows[row].indexOf('....'), area.top + row];
  const build = () => agent.act('build_road', { x, y, to_x: x + 3, to_y: y }, { id: 'the-road' });
  expect(await build()).toMatchObject({ outcome: 'unknown' });
  expect(await build()).toMatchObject({ outcome: 'unknown' });
  expect((await agent.act('build_road', { x, y, to_x: x + 3, to_y: y })).code).toBe('HALTED');
  expect(await agent.observe()).toMatchObject({ status: 'idle', view: { game: { held: expect.any(String) } } });
  const [, scripts] = /copy the folders in (\S+)/.exec((await home.run(['doctor', 'openttd'])).stdout);
  expect(readdirSync(resolve(ROOT, scripts))).toEqual(['ai', 'game']);

  type('unpause');
  await expect.poll(build).toMatchObject({ outcome: 'done', message: expect.stringMatching(/cost £\d+/) });
  await agent.until('!game.paused');
  expect((await agent.done('route', { x, y, to_x: x + 3, to_y: y })).data).toEqual({ length: 3 });
  await agent.done('set_loan', { amount: 110_000 });
  expect(tap.timesSent('"build_road"')).toBe(1);
  type('newgame');
  await agent.until('!has(view.company)');
  expect(readFileSync(join(home.dir, 'logs', 'host.log'), 'utf8')).not.toContain(password);
});

test('on a large world the view stays small, and lists come in pages', async () => {
  const { home, agent } = await launchedWorld({ map_size: '1024' });
  expect((await home.run(['observe', 'openttd'])).stdout.length).toBeLessThan(700);
  const { total, rows } = (await agent.done('towns')).data;
  expect(total).toBeGreaterThan(200);
  const next = (await agent.done('towns', { offset: 20 })).data.rows;
  const both = [...rows, ...next];
  expect(new Set(both.map(({ at }) => at.join())).size).toBe(40);
  expect(rows[0].population).toBeGreaterThan(next[0].population);
});

test('the pack passes the conformance run', async () => {
  const settings = { program: openttdProgram(), seed: 7, admin_port: await freePort(), game_port: await freePort() };
  const flags = Object.entries(settings).flatMap((pair) => ['--set', pair.join('=')]);
  const { code, output } = await openHome().run([
    'test',
    join(ROOT, 'games', 'openttd'),
    '--launch',
    '--checks',
    'all',
    ...flags,
  ]);
  expect(code, output).toBe(0);
  expect(output).toMatch(/ok +secrets/);
});

// Squirrel looks a name up only when it is reached, and the game gives scripts less than it gives AIs.
test.each(VERSIONS)('every name that the game script uses exists in OpenTTD %i', async (version) => {
  const folder = join(ROOT, 'games', 'openttd', 'script', 'game', 'gamehost');
  const source = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('');
  const names = [...new Set([...source.match(/\bGS[A-Z]\w+(\.\w+)?/g), 'GSOrder.NoSuchThing'])];
  const checks = names
    .filter((name) => name !== 'GSInfo')
    .map((name) => `try { local found = ${name}; } catch (error) { missing += " ${name}"; }`);
  const main = `class Gamehost extends GSController { function Start() {
    local missing = "";
    ${checks.join('\n')}
    GSLog.Info("missing:" + missing + ";");
    while (true) this.Sleep(100);
  } }`;
  const { output } = await startOwnServer({ 'game/gamehost/main.nut': main }, version);
  await expect.poll(output).toMatch(/missing:.*;/);
  // The script asks whether it may change orders before it does.
  const clerks = version === 13 ? ' GSOrder.RemoveOrder GSOrder.AppendOrder' : '';
  expect(/missing:(.*);/.exec(output())[1]).toBe(`${clerks} GSOrder.NoSuchThing`);
});
