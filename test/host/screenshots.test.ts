import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../core/protocol/limits.ts';
import { exportedOf } from '../../host/operations/replays/html.ts';
import { openReplay, requestOf } from '../../host/operations/replays/replay.ts';
import { sessionClient } from '../../host/seats/client.ts';
import { ScreenshotStore } from '../../host/storage/screenshot-store.ts';
import { openHome, scratch } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';

/** Its screenshot is the count, and how many screenshots were taken before. */
const booth = (read) => ({
  'plugin.json': {
    id: 'booth',
    version: '1.0.0',
    host: '>=0.1.1',
    game: { name: 'Booth', versions: '*' },
    read,
    settings: { password: { type: 'string', secret: true, description: 'Any.' } },
    actions: {
      add: { description: 'Add.', kind: 'write', input: { type: 'object', properties: { say: { type: 'string' } } } },
    },
  },
  'index.ts': `import { definePack, section } from 'gamehost/pack';
    let taken = 0;
    export default definePack({
      read: (ctx) => ({ count: 0, ...ctx.saved }),
      view: (now) => ({ status: 'turn', basis: now.count, match: { id: 1 }, sections: { booth: section(now) }, legal: [{ action: 'add' }] }),
      prepare: (ctx, { args }, { count }) => ((ctx.saved = { count: count + 1, ...args }), { outcome: 'done' }),
      screenshot: (ctx) => ({ mimeType: 'image/png', base64: 'At' + (ctx.saved.count ?? 0) + taken++ }),
    });`,
});

async function boothHome(read, options = {}) {
  const home = openHome();
  await home.install(booth(read));
  const { host, agent } = hostInProcess(home);
  const player = agent({ games: ['booth'], ...options });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true, advanceTimeDelta: 1 });
  onTestFinished(() => void vi.useRealTimers());
  await player.json('observe');
  const replay = () => openReplay(requestOf(host.services, sessionClient({ env: {}, ...options }, 'reader')), '1');
  return {
    player,
    replay,
    add: (args = {}) => player.json('act', { action: 'add', args }),
    latest: () => host.services.photographer.latest(host.services.seats.find('booth'))?.base64,
    exported: async () => (await exportedOf(await replay())).screenshots,
  };
}

const url = (base64) => `data:image/png;base64,${base64}`;

test('a screenshot is taken in a pause of play and for an export, and none while play goes on', async () => {
  const { player, add, latest, exported } = await boothHome({ screenshots: true });
  vi.setTimerTickMode('manual');
  for (let count = 0; count < 3; count++) await add();
  expect(latest()).toBeUndefined();
  await vi.advanceTimersByTimeAsync(300);
  await expect.poll(latest).toBe('At30');
  await player.json('observe');
  await vi.advanceTimersByTimeAsync(10_000);
  await add();
  await add();
  expect(await exported()).toEqual({ 3: url('At30'), 5: url('At51') });
});

test('without leave in the manifest, only the screenshots that someone asked for are kept', async () => {
  const { player, add, exported } = await boothHome({});
  await add();
  await player.json('observe', { screenshot: true });
  await add();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(await exported()).toEqual({ 1: url('At10') });
});

test.each([
  ['a secret', { set: { password: 'c0rrect-h0rse' } }, {}],
  ['a local path', {}, { say: 'saved in /home/ada/game.sav' }],
])('a screenshot that may show %s is in the replay, and not in its file', async (_, options, args) => {
  const { add, replay, exported } = await boothHome({ screenshots: true }, options);
  await add(args);
  expect((await replay()).screenshots()).toContainEqual(expect.objectContaining({ step: 1 }));
  expect((await exported())[1]).toBeUndefined();
});

test('a long match keeps screenshots from all of its course, and old matches give way', async () => {
  const home = scratch();
  const bytes = LIMITS.screenshotBytes;
  const most = LIMITS.screenshotBytesPerMatch / bytes;
  const store = new ScreenshotStore(home, () => LIMITS.screenshotBytesPerMatch + bytes);
  const at = (number, steps = 0) => ({ match: { number, beganAt: 5 }, part: { seat: 'a:2' }, totals: { steps } });
  const image = (size, mimeType = 'image/png') => ({ mimeType, base64: Buffer.alloc(size).toString('base64') });
  const large = image(bytes);
  const stepsOf = (number) => store.list(at(number)).map(({ step }) => step);
  for (let step = 0; step < 2 * most - 1; step++) await store.keep(at(1, step), large, false);
  const kept = stepsOf(1);
  expect([kept.length, kept[0], kept.at(-1)]).toEqual([most, 0, 2 * most - 2]);
  expect(Math.max(...kept.slice(1).map((step, place) => step - kept[place]))).toBeLessThanOrEqual(3);

  for (const refused of [image(bytes + 1), image(9, 'image/svg+xml'), image(9, '../x')])
    await store.keep(at(2, 7), refused, false);
  for (const same of [image(9), large]) await store.keep(at(2), same, false);
  expect([stepsOf(1).length, stepsOf(2)]).toEqual([most, [0]]);
  await store.keep(at(2, 1), image(9), false);
  expect(readdirSync(join(home, 'screenshots'))).toEqual(['5-2-a.2']);
});
