import { expect, test } from 'vitest';
import { Table } from '../../core/play/match/table.ts';
import { StateReader } from '../../core/play/state-reader.ts';
import { VirtualClock } from '../simulation/virtual-time.ts';

/** A game that pushes its count. */
function pushingGame() {
  const world = { count: 0, reads: 0 };
  const clock = new VirtualClock();
  const game: any = {
    manifest: { read: { mode: 'push', intervalMs: 50 } },
    async read() {
      world.reads++;
      return { state: String(world.count), view: { status: 'turn', basis: world.count, legal: [], sections: {} } };
    },
  };
  const reader = new StateReader(game, clock, { end: 0 } as any, new Table({} as any, clock));
  async function watchForOne(begun) {
    const watching = reader.watch({ deadline: 15_000, begun, accepts: ({ state }) => state === '1' });
    await clock.run(watching, Infinity);
    return { ...(await watching), reads: world.reads, now: clock.now() };
  }
  return { world, game, reader, watchForOne };
}

test.each([
  ['the reader', ({ reader }) => reader.read()],
  ['a prepare', async ({ reader, game }) => reader.note(await game.read())],
])('a push is noticed that comes between a read by %s and the watch that begins with it', async (_, begin) => {
  const pushing = pushingGame();
  const begun = begin(pushing);
  await begun;
  pushing.world.count = 1;
  pushing.reader.changed();
  expect(await pushing.watchForOne(begun)).toMatchObject({ accepted: true, reads: 2, now: 50 });
});

test('with no push since its first read began, a watch reads no more until its time is up', async () => {
  const { reader, watchForOne } = pushingGame();
  reader.changed();
  expect(await watchForOne(reader.read())).toMatchObject({ accepted: false, reads: 2, now: 15_000 });
});
