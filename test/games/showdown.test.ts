import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { library } from '../../games/showdown/library.ts';
import { Match } from '../../games/showdown/match.ts';
import { viewOf } from '../../games/showdown/view.ts';
import { openHome, ROOT, writeFiles } from '../support/home.ts';
import { battleTokens, FORMATS, newMatch, nextCall, playCall } from './showdown-battles.ts';
import { wrongRows } from './showdown-truth.ts';

describe('in this process', () => {
  test.each(FORMATS)('%s: both views are true to the simulator, and hold no secret', async (format) => {
    for (const seed of [7, 8]) expect(await wrongRows(seed, format)).toEqual([]);
  });

  test.each(FORMATS)('%s: a stored battle replays to the same views', async (format) => {
    const match = await newMatch(3, { format });
    while (!match.battle.ended && match.battle.turn < 20) playCall(match, nextCall(match, 'random'));
    const replayed = new Match(await library(), match.script);
    for (const side of ['p1', 'p2']) expect(viewOf(replayed, side)).toEqual(viewOf(match, side));
  });

  test('a choice that fails leaves the opponent as it was, so a flow may leave it out', async () => {
    const [plain, tried] = [await newMatch(5, { opponent: 'random' }), await newMatch(5, { opponent: 'random' })];
    expect(tried.play('move 9')).toBe(false);
    for (let turn = 0; turn < 8 && !plain.battle.ended; turn++) {
      const call = nextCall(plain, 'smart');
      for (const match of [plain, tried]) playCall(match, call);
    }
    expect(viewOf(tried, 'p1').sections).toEqual(viewOf(plain, 'p1').sections);
  });
});

describe('through the host', () => {
  test('a whole battle through MCP costs at most a fifth of its requests and log', async () => {
    const agent = await openHome().mcp();
    const { replies, wire } = await battleTokens(agent, 7);
    console.log({ replies, wire, ratio: wire / replies });
    expect(replies).toBeLessThanOrEqual(wire / 5);
    expect(await agent.text('observe', { game: 'showdown' })).toMatch(/: over\n[^]*result: (won|lost)\nseed: 7\n/);
    expect(await agent.text('review', { game: 'showdown' })).toMatch(/^match 1: (won|lost), .*seed 7.*\nresult: \1\n/);
    expect(await agent.text('guide', { game: 'showdown', query: 'thunderbolt' })).toContain('Electric special 90');
    expect(await agent.text('guide', { game: 'showdown', query: 'Gyarados' })).toContain('x4 from Electric');
    expect(await agent.text('guide', { game: 'showdown', page: 'leftovers' })).toContain('1/16');
    expect(await agent.text('guide', { game: 'showdown', query: 'levitate' })).toContain('(ability)');
  });

  test('one seed gives one battle, across a reload and a killed host; a drawn seed is hidden until the end', async () => {
    const home = openHome();
    const agent = await home.mcp(['showdown', '--json']);
    const twin = await newMatch(11);
    const playOn = async () => {
      const call = nextCall(twin, 'smart');
      playCall(twin, call);
      const reply = await agent.json(`showdown_${call.action}`, call.args);
      const health = Object.fromEntries(viewOf(twin, 'p1').sections.team.rows.map(({ key, data }) => [key, data]));
      expect(reply).toMatchObject({ outcome: 'done', view: { team: health, battle: { turn: twin.battle.turn } } });
    };
    await agent.json('showdown_start', { seed: 11 });
    await playOn();

    const copy = join(home.dir, 'games', 'showdown');
    cpSync(join(ROOT, 'games', 'showdown'), copy, { recursive: true });
    writeFiles(copy, { 'guide/extra.md': '# Extra' });
    const { hash } = await home.json(['pack', copy]);
    expect((await agent.json('games')).games[0].seats[0].hash).toBe(hash);
    await playOn();

    await home.killHost();
    await expect.poll(async () => (await agent.json('observe')).ok).toBe(true);
    await playOn();
    expect(await agent.json('showdown_forfeit')).toMatchObject({
      over: true,
      view: { battle: { result: 'lost', seed: 11 } },
    });
    expect((await agent.json('showdown_start')).view.battle).not.toHaveProperty('seed');
  });
});
