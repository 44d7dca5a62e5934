import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { matchList } from '../../host/operations/replays/list.ts';
import { pathHider } from '../../host/operations/replays/local-paths.ts';
import { sessionClient, shellClient } from '../../host/seats/client.ts';
import { Ledger } from '../../host/storage/ledger.ts';
import { openHome, scratch } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { MARKUP, PASSWORD, TALLY } from './replays-support.ts';

function open(home) {
  const { host } = hostInProcess(home);
  const dir = scratch();
  const as = (name) => {
    const client = { ...(name ? sessionClient({ name, env: {} }, name) : shellClient({ env: {} })), json: true };
    const call = async (op, args, how = {}) =>
      JSON.parse(JSON.stringify((await host.call(client, op, args, how)).body));
    const save = async (match, name, seat?) => {
      const file = join(dir, name);
      rmSync(file, { force: true });
      const body = await call('export', { match: String(match), file, seat }, { owner: true });
      return { ...body, text: existsSync(file) ? readFileSync(file, 'utf8') : undefined };
    };
    return { call, save, act: (game, action, args = {}) => call('act', { game, action, args }) };
  };
  return { host, as };
}

const linesOf = ({ text }) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

function unpacked({ text }) {
  const { overview, pages } = JSON.parse(/id="replay">(.*?)<\/script>/s.exec(text)[1]);
  const whole = pages.map(({ frames, packed }) => ({
    frames,
    ...JSON.parse(gunzipSync(Buffer.from(packed, 'base64'))),
  }));
  return {
    overview,
    pages: whole,
    frames: whole.flatMap(({ frames }) => frames),
    scenes: whole.flatMap(({ scenes }) => scenes),
  };
}

test('an export holds each step with its view, and no secret, path or hidden seed, also once the pack is gone', async () => {
  const home = openHome({ config: { games: { tally: { password: PASSWORD } } } });
  const folder = await home.install(TALLY);
  const { as, host } = open(home);
  const ann = as('ann');
  await ann.call('observe', { game: 'tally' });
  await ann.act('tally', 'add', { say: `${MARKUP} ${PASSWORD}` });
  await ann.call('control', { game: 'tally', op: 'note', text: `see ${join(home.dir, 'plan.txt')} with ${PASSWORD}` });
  await ann.act('tally', 'fly');
  for (let count = 1; count < 60; count++) await ann.act('tally', 'add');
  for (const name of ['a.html', 'a.jsonl', 'a.tally'])
    expect((await ann.save(1, name)).text).not.toContain('987654321');
  await ann.act('tally', 'finish');
  await ann.act('tally', 'add');

  const [data, page] = [await ann.save(1, 'a.jsonl'), await ann.save('#1', 'A.HTML')];
  const [head, ...steps] = linesOf(data);
  expect(head).toMatchObject({ type: 'match', match: 1, seed: 987654321, result: 'won', players: ['ann'] });
  expect(steps.pop()).toMatchObject({ type: 'end', status: 'over', view: { tally: { count: 60 } } });
  const counts = [0, 1, ...Array.from({ length: 60 }, (_, n) => n + 1)];
  expect(steps.map(({ view }) => view.tally.count)).toEqual(counts);
  expect(steps[0]).toMatchObject({ args: { say: `${MARKUP} [secret]` }, note: 'see [path] with [secret]' });
  expect(steps[1]).toMatchObject({ step: 2, action: 'fly', outcome: 'refused' });

  const { overview, pages, frames, scenes } = unpacked(page);
  expect(frames.map(({ step }) => step)).toEqual([...Array(63).keys()]);
  expect(scenes.map(({ picture }) => picture.label)).toEqual([...counts, 60].map((count) => `count ${count}`));
  expect([scenes[2].changes, scenes[50].changes]).toEqual(['', '[tally]\ncount: 49']);
  expect(overview.series).toEqual([{ name: 'tally.count', points: [...counts, 60].map((y, x) => ({ x, y })) }]);
  const all = data.text + page.text + JSON.stringify(pages);
  for (const hidden of [PASSWORD, home.dir, 'a.sav']) expect(all).not.toContain(hidden);
  expect(page.text).not.toContain(MARKUP);

  expect(JSON.parse((await ann.save(1, 'a.tally')).text)).toEqual({ steps: 62, record: { kept: 60 }, seed: 987654321 });
  expect(await ann.save('tally', 'b.jsonl')).toMatchObject({ match: 2, steps: 1 });
  expect(await ann.save(1, 'a.sgf')).toMatchObject({
    text: undefined,
    message: expect.stringContaining('.html, .jsonl, .tally'),
  });
  for (const match of [9, 'nim', '-1', '', '1'.repeat(40)])
    expect((await ann.save(match, 'a.html')).code).toBe('NOT_FOUND');
  expect((await ann.call('export', { match: '1', file: join(home.dir, 'x.html') })).code).toBe('USAGE');

  await host.services.seats.close(host.services.seats.find('tally'), 1_000);
  rmSync(folder, { recursive: true });
  host.services.registry.touched(new Set(['tally']));
  const without = unpacked(await as('bob').save(1, 'a.html'));
  expect(without.scenes[62].picture).toBeUndefined();
  expect(without.scenes[62].text).toContain('count: 60');
  expect(JSON.stringify(without)).not.toContain(PASSWORD);
});

test('each side of a battle between seats exports only its own until it is over, and the log outlasts the battle', async () => {
  const { as, host } = open(openHome());
  const [ann, bob] = [as('ann'), as('bob')];
  await ann.act('showdown', 'start', { opponent: 'seat' });
  const joined = await bob.act('showdown:2', 'join');
  const { match } = joined;
  const benched = Object.values(joined.view.sets).at(-1).species;
  expect(await bob.save(match, 'b.jsonl')).toMatchObject({
    seat: 'showdown:2',
    text: expect.stringContaining(benched),
  });
  expect(linesOf(await ann.save(match, 'a.jsonl'))[0]).toEqual(
    expect.not.objectContaining({ seed: expect.anything() }),
  );
  for (const refused of [
    ann.save(match, 'x.html', 'showdown:2'),
    bob.save('showdown', 'x.log'),
    as().save(match, 'x.jsonl'),
  ])
    expect(await refused).toMatchObject({ code: 'HIDDEN', text: undefined });
  const exact = Object.values((await bob.save(match, 'b.log')).text.match(/^\|switch\|p2a.*\|(\d+\/\d+)$/m))[1];
  expect(exact).not.toBe('100/100');
  expect((await ann.save(match, 'a.log')).text).toMatch(/^\|switch\|p2a.*\|100\/100$/m);

  await bob.act('showdown:2', 'forfeit');
  await ann.call('observe', { game: 'showdown' });
  await ann.act('showdown', 'start', { seed: 4 });
  const { text } = await ann.save(match, 'a.log', 'showdown:2');
  expect(text).toContain(exact);
  expect(text).toMatch(/\|win\|You\n$/);
  expect(matchList(host.services.ledger, 'showdown').matches).toMatchObject([
    { seed: 4, seats: ['showdown'] },
    { match, result: 'won', seats: ['showdown', 'showdown:2'], players: ['ann', 'bob'] },
  ]);
});

test("the list's pages hold each match of a game once", () => {
  const ledger = new Ledger();
  for (let number = 1; number <= 240; number++) {
    ledger.matches.putMatch({ number, beganAt: 0 });
    for (const seat of number % 2 ? ['go', 'go:2'] : ['godot']) ledger.matches.putPart({ match: number, seat });
  }
  const numbers = [];
  for (let list = matchList(ledger, 'go'); ; list = matchList(ledger, 'go', list.next)) {
    numbers.push(...list.matches.map(({ match }) => match));
    if (!list.next) break;
  }
  expect(numbers).toEqual(Array.from({ length: 120 }, (_, n) => 239 - 2 * n));
});

test.each([
  ['in /home/ann/My Games/a.sav, then', 'in [path], then'],
  ['at /data/my game/x.gd:12.', 'at [path].'],
  ['(file:///Users/ann/a.js)', '([path])'],
  [String.raw`C:\Program Files (x86)\Steam\a.exe failed`, '[path] failed'],
  [String.raw`{"p":"D:\\games\\a"}`, '{"p":"[path]"}'],
  ['74/100 /help res://a/b.gd https://a.example/home/x /data/my gamer A:/|\\'],
])('local paths go from %s', (text, hidden = text) => {
  expect(pathHider(['/data/my game', 3])(text)).toBe(hidden);
});
