import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { idOf, library } from '../../games/showdown/library.ts';
import { Match } from '../../games/showdown/match.ts';
import { narrate } from '../../games/showdown/narration.ts';
import { viewOf } from '../../games/showdown/view.ts';
import { openHome, ROOT, writeFiles } from '../support/home.ts';
import { battleTokens, newMatch, nextCall, playCall } from './showdown-battles.ts';

const FORMATS = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((gen) => `gen${gen}randombattle`);

describe('in this process', () => {
  test.each(FORMATS)(
    '%s: the view is true to the battle, and holds nothing that the log has not shown',
    async (format) => {
      for (let seed = 1; seed <= 4; seed++) {
        const match = await newMatch(seed, { format, opponent: seed % 2 ? 'smart' : 'random' });
        const [ours, theirs] = [match.battle.p1, match.battle.p2];
        const ownTeam = idOf(JSON.stringify(ours.team));
        const disguised = [...ours.team, ...theirs.team].some(({ ability }) => ability === 'Illusion');
        while (!match.battle.ended && match.battle.turn < 150) {
          const view = viewOf(match);
          const told = idOf(JSON.stringify([view.sections, narrate(match.takeLines()), Object.keys(view.definitions)]));
          const known = ownTeam + idOf(match.battle.log.join());
          for (const { name, item, moves } of theirs.team) {
            for (const secret of [name, item, ...moves].map(idOf).filter((id) => id.length > 5 && !known.includes(id)))
              expect(told).not.toContain(secret);
          }
          expect(JSON.stringify(view.sections.foes)).not.toMatch(/\d\/\d/);
          const [active] = theirs.active;
          if (!disguised && active.hp > 0) {
            const { active: seen, boosts } = match.knowledge.p1.sides.p2;
            expect(seen.key).toBe(idOf(active.name));
            expect(Math.abs(seen.percent - (100 * active.hp) / active.maxhp)).toBeLessThanOrEqual(1);
            expect(seen.status).toBe(active.status);
            if (seen.item) expect([active.item, active.lastItem, idOf(active.set.item)]).toContain(idOf(seen.item));
            for (const [stat, stages] of Object.entries(active.boosts))
              expect(boosts[stat] || 0, `${seed} ${stat}`).toBe(stages || 0);
          }
          playCall(match, nextCall(match, 'random'));
        }
        const replayed = new Match(await library(), match.script);
        expect(viewOf(replayed)).toEqual(viewOf(match));
      }
    },
  );

  test('a choice that fails leaves the opponent as it was, so a flow may leave it out', async () => {
    const [plain, tried] = [await newMatch(5, { opponent: 'random' }), await newMatch(5, { opponent: 'random' })];
    expect(tried.play('move 9')).toBe(false);
    for (let turn = 0; turn < 8 && !plain.battle.ended; turn++) {
      const call = nextCall(plain, 'smart');
      for (const match of [plain, tried]) playCall(match, call);
    }
    expect(viewOf(tried).sections).toEqual(viewOf(plain).sections);
  });

  test('a broken illusion moves what was learned to the monster under it', async () => {
    const simulator = await library();
    const team = (...sets) =>
      simulator.Teams.pack(
        sets.map(([species, ability, move]) => ({ species, name: species, ability, moves: [move], level: 100 })),
      );
    const teams = [
      team(['Blissey', 'Natural Cure', 'tackle']),
      team(['Zoroark', 'Illusion', 'nastyplot'], ['Snorlax', 'Immunity', 'rest']),
    ];
    const match = new Match(simulator, { seed: 1, format: 'gen9randombattle', opponent: 'smart', teams, inputs: [] });
    expect(JSON.stringify(viewOf(match))).not.toMatch(/zoroark/i);
    const after = new Match(simulator, { ...match.script, inputs: ['p1 move 1', 'p2 move 1'] });
    expect(viewOf(after).sections.revealed.rows).toMatchObject([{ key: 'zoroark', text: 'nastyplot, illusion' }]);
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
      const health = Object.fromEntries(viewOf(twin).sections.team.rows.map(({ key, data }) => [key, data]));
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
