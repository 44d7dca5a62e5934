import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { dice } from '../simulation/virtual-time.ts';
import { isAlive } from '../support/home.ts';
import { family } from '../support/processes.ts';
import { nimHome, testPack } from '../support/test-packs.ts';

const KILLS = process.env.npm_lifecycle_event === 'test:kills' ? 200 : 5;

test(
  `${KILLS} SIGKILLs in mid-play double no action, lose no outcome and leave no process`,
  { timeout: 3_600_000 },
  async () => {
    const { home, nim } = await nimHome({ game: { pile: 10 ** 9 } });
    await home.install(testPack('tally'));
    const agent = await home.mcp(['--json']);
    const roll = dice(Date.now() % 2 ** 31);
    const told = { nim: new Map(), tally: new Map() };
    const calls = { nim: { action: 'take', args: { n: 1 } }, tally: { action: 'add', args: { n: 1 } } };
    const counts = { nim: 0, tally: 0 };
    let arrived = 0;

    /** Sends the same id until it has an answer from a living host, as a careful client does. */
    const playOne = async (game) => {
      const id = `${game}-${counts[game]}`;
      const reply = await agent.json('act', { game, ...calls[game], id, blind: true });
      if (reply.code === 'HOST_RESTARTED') return false;
      if (game === 'nim') {
        expect(reply.outcome === 'done' ? [1] : [0, 1], id).toContain(nim.actions.length - arrived);
        arrived = nim.actions.length;
      }
      expect(['done', 'unknown'], JSON.stringify(reply)).toContain(reply.outcome);
      told[game].set(id, reply.outcome);
      counts[game]++;
      if (reply.outcome === 'unknown') {
        await agent.json('observe', { game });
        await agent.json('control', { game, op: 'resolve' });
      }
      return true;
    };

    for (let kill = 0; kill < KILLS; kill++) {
      for (const game of ['nim', 'tally']) while (!(await playOne(game)));
      const pids = family(home.hostPid());
      const host = { killed: false };
      const playing = ['nim', 'tally'].map(async (game) => {
        while (!host.killed && (await playOne(game)));
      });
      await sleep(roll.below(60));
      host.killed = true;
      await home.killHost();
      await Promise.all(playing);
      await expect.poll(() => pids.filter(isAlive), { interval: 10 }).toEqual([]);
    }
    for (const game of ['nim', 'tally']) while (!(await playOne(game)));
    const { view } = await agent.json('observe', { game: 'tally' });
    await home.stop();

    const ledger = new DatabaseSync(join(home.dir, 'ledger.db'));
    expect(ledger.prepare('PRAGMA integrity_check').get()).toMatchObject({ integrity_check: 'ok' });
    const stored = (seat) =>
      ledger
        .prepare('SELECT id, outcome FROM actions WHERE seat = ? ORDER BY number')
        .all(seat)
        .map(({ id, outcome }) => [id, outcome]);
    expect({ nim: stored('nim'), tally: stored('tally') }).toEqual({ nim: [...told.nim], tally: [...told.tally] });
    ledger.close();

    const unknown = [...told.nim.values()].filter((outcome) => outcome === 'unknown').length;
    expect(nim.actions).toHaveLength(arrived);
    expect([view.sheet.total, new Set(told.tally.values())]).toEqual([counts.tally, new Set(['done'])]);
    console.log({
      kills: KILLS,
      actions: counts,
      unknown,
      unknownThatLanded: nim.actions.length - counts.nim + unknown,
    });
  },
);
