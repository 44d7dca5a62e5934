import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { unsent } from '../../core/play/delivery.ts';
import { seriesIn } from '../../core/play/frame-series.ts';
import { fault } from '../../core/protocol/errors.ts';
import { deliverSeries } from '../../host/links/series.ts';
import { systemClock } from '../../host/processes/clock.ts';
import { openHome, scratch } from '../support/home.ts';

test('once the first frame has left, every release follows, and no failure is called unsent', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const fate = fc.constantFrom('answered', 'answered', 'answered', 'mute', 'lost', 'unsent');
  const later = fc.array(fc.record({ fate, afterMs: fc.constantFrom(0, 100), skipOnStop: fc.boolean() }), {
    maxLength: 5,
  });
  const property = fc.asyncProperty(fate, later, fc.nat(700), async (firstFate, frames, stopAt) => {
    const fates = [firstFate, ...frames.map((frame) => frame.fate)];
    const sent = [];
    const send = (index) => {
      sent.push(index);
      const lost = fault('LINK_LOST', 'Lost.');
      const receipt = new Promise((resolve, reject) => {
        if (fates[index] === 'answered') setTimeout(resolve, 10, index);
        else if (fates[index] !== 'mute') reject(fates[index] === 'lost' ? lost : unsent(lost));
      });
      return { receipt, withdraw() {}, giveWay() {} };
    };
    const plan = frames.map((frame, index) => ({ ...frame, send: index + 1 }));
    const delivery = deliverSeries(send(0), plan, send, systemClock);
    let end;
    void delivery.receipt.then(
      (receipt) => (end = seriesIn(receipt)),
      ({ detail }) => (end = detail),
    );
    await vi.advanceTimersByTimeAsync(stopAt);
    const sentBefore = sent.length;
    delivery.withdraw();
    await vi.advanceTimersByTimeAsync(600);

    if (firstFate === 'unsent') {
      expect([sent, end.unsent]).toEqual([[0], true]);
      return;
    }
    const owed = plan.filter((frame) => frame.send > sent[sentBefore - 1] && !frame.skipOnStop);
    expect(sent.slice(sentBefore)).toEqual(owed.map((frame) => frame.send));
    expect(sent).toEqual(expect.arrayContaining(plan.flatMap((frame) => (frame.skipOnStop ? [] : frame.send))));
    expect(end?.unsent).not.toBe(true);
    if (sent.some((index) => fates[index] !== 'answered')) expect(end?.receipts).toBeUndefined();
    else expect(end).toEqual({ receipts: sent, cutShort: sent.length < fates.length || expect.any(Boolean) });
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});

/** A stand-in that greets, prompts, and keeps each key's comings and goings in a file. */
const KEYBOARD = `
const { appendFileSync } = require('node:fs');
let presses = 0;
process.stdout.write('Welcome\\n> ');
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  if (line !== 'count') appendFileSync(process.argv[2], line + ',');
  if (line.startsWith('up')) presses++;
  process.stdout.write((line === 'count' ? presses : line) + '\\n> ');
});`;

const keys = {
  'game.cjs': KEYBOARD,
  'plugin.json': {
    id: 'keys',
    version: '1.0.0',
    host: '^0.1.1',
    game: { name: 'Keys', versions: '*' },
    settings: { log: { type: 'string', description: 'A file' } },
    links: {
      game: {
        type: 'process',
        command: ['{node}', '{packDir}/game.cjs', '{log}'],
        framing: { type: 'prompt', prompt: '> ' },
        encoding: 'text',
        pair: 'order',
      },
    },
    actions: {
      press: {
        kind: 'write',
        description: 'Hold a, then tap b.',
        input: { type: 'object', properties: { ms: { type: 'number' } } },
      },
    },
  },
  'index.ts': `
import { definePack, section } from 'gamehost/pack';
export default definePack({
  async connect(ctx) {
    await ctx.link().open();
    await ctx.until(() => ctx.live.greeting, 600_000);
  },
  receive: (ctx, text) => void (ctx.live.greeting = text.trim()),
  read: async (ctx) => ({ greeting: ctx.live.greeting, presses: Number(await ctx.link().request('count')) }),
  view: (state) => ({ status: 'turn', basis: 0, sections: { keys: section(state) }, legal: [{ action: 'press' }] }),
  prepare: (_, { args }) => ({
    send: 'down a',
    followedBy: [{ send: 'up a', afterMs: args.ms ?? 0 }, { send: 'down b', skipOnStop: true }, { send: 'up b' }],
  }),
  judge: ({ receipts }) => ({ outcome: 'done', data: receipts.map((text) => text.trim()) }),
});`,
};

test('an action of several frames is one intent, lets its keys go when stopped, and replays', async () => {
  const [log, recording] = ['log', 'keys.jsonl'].map((name) => join(scratch(), name));
  const home = openHome({ config: { games: { keys: { log } } } });
  await home.install(keys);
  const logged = () => readFileSync(log, 'utf8');
  const whole = { outcome: 'done', data: ['down a', 'up a', 'down b', 'up b'], view: { keys: { presses: 2 } } };
  const agent = await home.mcp(['keys', '--json', '--record', recording]);
  expect((await agent.json('observe')).view.keys).toEqual({ greeting: 'Welcome', presses: 0 });
  expect(await agent.json('keys_press', { ms: 5 })).toMatchObject(whole);
  expect((await agent.json('keys_press', { ms: -1 })).code).toBe('PACK_FAILED');
  expect((await agent.json('keys_press', { ms: 1e9 })).code).toBe('TOO_LARGE');
  let before = logged();
  expect(before).toBe('down a,up a,down b,up b,');

  for (const stop of [() => agent.json('control', { op: 'stop' }), () => home.run(['takeover', 'keys'])]) {
    const holding = agent.json('keys_press', { ms: 500_000 });
    await expect.poll(logged).toBe(`${before}down a,`);
    await stop();
    expect(await holding).toMatchObject({ outcome: 'partial', code: 'STOPPED' });
    expect(logged()).toBe((before += 'down a,up a,up b,'));
  }
  await agent.close();
  await home.stop();

  const replaying = openHome();
  await replaying.install(keys);
  const again = await replaying.mcp(['keys', '--json', '--replay', recording]);
  await again.json('observe');
  expect(await again.json('keys_press', { ms: 500_000 })).toMatchObject(whole);
  expect(logged()).toBe(before);
});
