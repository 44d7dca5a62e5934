import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandsFor } from '../../host/doors/console/commands.ts';
import { FlowList } from '../../host/doors/console/flows.ts';
import { listOf } from '../../host/doors/console/page/list-text.ts';
import { PERSON_NAME } from '../../host/doors/console/protocol.ts';
import { settingsForm } from '../../host/doors/console/settings.ts';
import { Transcript } from '../../host/doors/console/transcript.ts';
import { Watch } from '../../host/doors/console/watch.ts';
import { memoryDisk } from '../../host/storage/ledger-file.ts';
import { Ledger } from '../../host/storage/ledger.ts';
import { openHome, writeFiles } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { dialHome, nimHome } from '../support/test-packs.ts';
import { PANEL } from './console-support.ts';

/** The console's server side, without its HTTP. */
function consoleOn(home, footing = {}) {
  const { host, agent } = hostInProcess(home, footing);
  const person = { id: 'console', name: PERSON_NAME, person: true, json: true, env: {} };
  const flows = new FlowList(home.dir);
  const watch = new Watch(host.services, person, new Transcript(host.services), flows);
  const commands = commandsFor(host, person, watch);
  return {
    host,
    agent,
    watch,
    pack: (id) => watch.state().packs.find((pack) => pack.id === id),
    form: (seat) => settingsForm(host.services, seat, person),
    command: async (name, game, body = {}) => (await commands[name](game, body)).body,
  };
}

test.each([
  ['0,1', false, [0, 1]],
  [' 0 1, -2.5 ', false, [0, 1, -2.5]],
  ['7', false, [7]],
  ['[0, 1]', false, [0, 1]],
  [
    '[0,1], [2,3]',
    false,
    [
      [0, 1],
      [2, 3],
    ],
  ],
  ['red, dark blue,', true, ['red', 'dark blue']],
  ['0,1', true, ['0', '1']],
  ['"a,b", "c"', true, ['a,b', 'c']],
  ['[', true, '['],
])('the list %j is read as it was meant', (text, ofText, list) => {
  expect(listOf(text, ofText)).toEqual(list);
});

test('games says what can be played now, what to do next, and which files it ignores', async () => {
  const { home, dial } = await dialHome();
  writeFiles(home.dir, { 'games/chess-1.0.0.tgz': 'x' });
  const { agent, pack, watch } = consoleOn(home);
  const player = agent();
  const text = await player.text('games');
  expect(text).toMatch(/^showdown: ready /m);
  expect(text).toMatch(/^dial: needs its game, .*\n {2}next: Start /m);
  expect(text).toMatch(/^ignored: .*chess-1.0.0.tgz is an archive.*gamehost add/m);
  expect([dial.reads, watch.state().ignored.length]).toEqual([0, 1]);

  await player.json('observe', { game: 'dial' });
  expect(pack('dial').readiness).toEqual({ playable: true, state: 'ready' });
  await dial.close();
  await player.json('observe', { game: 'dial' });
  expect(pack('dial')).toMatchObject({
    readiness: { playable: false, next: expect.stringContaining('Start ') },
    seats: [{ connected: false }],
  });
});

test('settings are changed in place, with every comment kept and no secret shown', async () => {
  const { home, nim } = await nimHome();
  const lines = [
    '{ // mine',
    '  "games": {',
    '    "nim": {',
    `      "port": ${nim.port}, // the usual one`,
    '      // not for sharing',
    '      "password": "hunter-two" // old',
    '    }',
    '  }',
    '}',
  ];
  home.configure(lines.join('\r\n'));
  const file = () => readFileSync(join(home.dir, 'config.json'), 'utf8');
  const { agent, form, command, watch } = consoleOn(home);
  const configure = (changes) => command('configure', 'nim', { changes });
  expect(JSON.stringify(form('nim'))).not.toContain('hunter-two');
  expect(form('nim').settings).toContainEqual(expect.objectContaining({ name: 'port', value: nim.port }));
  await agent().json('observe', { game: 'nim' });

  await expect(configure({ lease_seconds: '9', port: 'many' })).rejects.toThrow('port must be a whole number');
  await expect(configure({ deny: 'taek' })).rejects.toThrow('taek');
  expect(file()).toBe(lines.join('\r\n'));
  await configure({ lease_seconds: '9', password: '' });
  expect(file().split('\r\n')).toEqual(
    lines.with(5, '      "password": null // old').toSpliced(3, 0, '      "lease_seconds": 9,'),
  );

  expect(watch.seat('nim').oldSettings.toSorted()).toEqual(['lease_seconds', 'password']);
  await command('reopen', 'nim');
  await agent().json('observe', { game: 'nim' });
  expect(watch.seat('nim')).toMatchObject({ connected: true, oldSettings: [] });

  home.configure('{"games": {');
  expect(form('nim').problem).toContain('config.json');
  await expect(configure({ port: '1' })).rejects.toThrow('config.json');
  expect(file()).toBe('{"games": {');
});

test('a pass stops counting when a dependency fails or a file changes', async () => {
  const home = openHome();
  await home.install(PANEL);
  const early = { requires: ['panel.count < 2'], steps: [{ action: 'dial', args: { n: 1 } }] };
  const after = { depends: ['early'], steps: early.steps };
  writeFiles(home.dir, {
    'flows/panel/early.json': early,
    'flows/panel/after.json': after,
    'flows/panel/own.json': { steps: early.steps },
    'flows/panel/warm.json': early,
  });
  const { agent, watch } = consoleOn(home);
  const player = agent();
  const run = (name) => player.json('flow', { game: 'panel', op: 'run', name });
  const last = (name) => watch.seat('panel').flows.find((flow) => flow.name === name).last;
  expect(watch.seat('panel').ignoredFlows).toEqual([expect.stringContaining('warm.json has the name of')]);

  expect((await run('after')).ignored).toBeUndefined();
  expect(last('after')).toEqual({ status: 'passed' });
  await run('early');
  expect(last('after')).toEqual({ status: 'outdated', why: 'early, which it depends on, has failed since.' });
  await run('after');
  expect(last('after')).toEqual({ status: 'failed', why: expect.stringContaining('panel.count < 2') });
  expect((await run('level')).ignored).toEqual(watch.seat('panel').ignoredFlows);
  await run('own');
  expect(last('own').status).toBe('passed');
  writeFiles(home.dir, { 'flows/panel/own.json': { steps: [{ assert: 'false' }] } });
  expect(last('own').status).toBe('outdated');
  const { flows, lastRun } = watch.seat('panel');
  const later = consoleOn(home).watch.seat('panel');
  expect([later.flows.map((flow) => flow.last), later.lastRun]).toEqual([flows.map((flow) => flow.last), lastRun]);
});

test("what the person wrote on lifting a halt is in the agent's next reply, once", async () => {
  const { home, dial } = await dialHome();
  const { agent, command, watch } = consoleOn(home);
  const player = agent({ games: ['dial'] });
  await player.text('observe');
  dial.answer = [500, {}];
  await player.text('act', { action: 'turn', args: { by: 2 } });
  expect(watch.seat('dial').exchanges[0]).toMatchObject({ ok: false, outcome: 'unknown' });
  for (const name of ['takeover', 'read', 'resolve']) await command(name, 'dial', { text: 'It did not move' });
  expect(await player.text('act', { action: 'turn', args: { by: 2 } })).toContain(
    '! A person lifted the halt on turn by=2, and wrote: "It did not move"',
  );
  expect(await player.text('observe')).not.toContain('It did not move');
});

test("the page's own reads do not reach a game that has been closed", async () => {
  const { home, dial } = await dialHome();
  const { command, watch } = consoleOn(home);
  for (const name of ['takeover', 'read']) await command(name, 'dial');
  expect(await command('follow', 'dial')).toHaveProperty('rev');
  await command('close', 'dial');
  const { reads } = dial;
  await command('follow', 'dial');
  expect([dial.reads, watch.seat('dial').isOpen]).toEqual([reads, false]);
});

test('the words of a lifted halt outlast the host, until an agent has played on', async () => {
  const { home, dial } = await dialHome();
  const disk = { ...memoryDisk(), close() {} };
  let now;
  const restart = async () => {
    await now?.host.stop(1_000);
    now = consoleOn(home, { ledger: new Ledger(disk) });
    return now.agent({ games: ['dial'] });
  };
  const turn = { action: 'turn', args: { by: 2 } };
  let player = await restart();
  await player.text('observe');
  const { answer } = dial;
  dial.answer = [500, {}];
  await player.text('act', turn);
  dial.answer = answer;
  for (const name of ['takeover', 'read', 'resolve', 'resume'])
    await now.command(name, 'dial', { text: 'It did not move' });
  player = await restart();
  expect(await player.text('observe')).toContain('and wrote: "It did not move"');
  expect(await player.json('act', turn)).toMatchObject({ outcome: 'done' });
  expect(await (await restart()).text('observe')).not.toContain('It did not move');
});

test("a seat's screenshot is hidden from the person who plays against it, until the match is over", async () => {
  const { host, agent, command, watch } = consoleOn(openHome());
  const player = agent({ games: ['showdown'] });
  await player.json('observe');
  await player.json('act', { action: 'start', args: { opponent: 'seat' } });
  await command('join', 'showdown');
  const open = host.services.seats.find('showdown');
  const image = { mimeType: 'image/png', base64: 'AAAA' };
  const reply = { body: await player.json('observe'), image };
  host.services.photographer.hear({ op: 'observe', reply });
  expect(host.services.photographer.latest(open)).toMatchObject(image);
  expect([watch.screenshot('showdown'), watch.seat('showdown').screenshot]).toEqual([undefined, undefined]);
  await command('read', 'showdown:2');
  await command('act', 'showdown:2', { action: 'forfeit', view: watch.seat('showdown:2').view.id });
  expect(watch.screenshot('showdown')).toMatchObject(image);
  await host.services.seats.close(open, 1_000);
  expect(watch.screenshot('showdown')).toBeUndefined();
});

test("the person joins an agent's match or opens one, and is not shown the other side", async () => {
  const { agent, command, watch, pack } = consoleOn(openHome());
  const player = agent({ games: ['showdown'] });
  const start = { action: 'start', args: { opponent: 'seat' } };
  const act = (seat, call) => command('act', seat, { ...call, view: watch.seat(seat).view.id });
  await player.json('observe');
  await player.json('act', start);
  expect(pack('showdown').invitation).toBe('showdown');
  expect(await command('join', 'showdown')).toMatchObject({ outcome: 'done', game: 'showdown:2' });
  expect(watch.seat('showdown')).toMatchObject({
    hidden: expect.stringContaining('showdown:2'),
    view: undefined,
    takeover: undefined,
  });
  const [move] = (await player.json('observe')).legal;
  expect(await player.json('act', move)).not.toMatchObject({ outcome: 'refused' });
  await command('read', 'showdown:2');
  await act('showdown:2', { action: 'forfeit' });
  expect(watch.seat('showdown:2').view.ending).toMatchObject({ result: 'lost' });
  expect(watch.seat('showdown').hidden).toBeUndefined();

  await command('takeover', 'showdown');
  await command('read', 'showdown:2');
  await act('showdown:2', start);
  expect(pack('showdown').invitation).toBeUndefined();
  expect(watch.seat('showdown:2')).toMatchObject({ isBetweenSeats: true, allTakenOver: true });
  await command('share', 'showdown:2');
  await player.json('observe');
  expect(await player.json('act', { action: 'join' })).toMatchObject({ outcome: 'done' });
  expect(watch.seat('showdown:2').takeover).toBeDefined();
});

test("a battle's chart ends at the present turn, with the health that is left now", async () => {
  const player = consoleOn(openHome()).agent({ games: ['showdown'] });
  await player.json('observe');
  let reply = await player.json('act', { action: 'start', args: { seed: 1 } });
  for (let fainted = 0; fainted < 2;) {
    reply = await player.json('act', reply.legal[0]);
    if (reply.legal.some(({ action }) => action === 'move')) continue;
    fainted++;
    const { figures, series } = await player.json('review');
    const { x, y } = series[0].points.at(-1);
    expect(series[0].name).toBe('your health % by turn');
    expect(x).toBe(figures.turns);
    expect(y).toBeLessThanOrEqual(Math.round((100 * figures['yours standing']) / 6));
  }
});
