import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inProcess } from '../../host/runner/in-process.ts';
import { startDial } from '../games/dial.ts';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { testPack } from '../support/test-packs.ts';

/** Runs packs in this process, and keeps every message between host and runner. */
function overheard() {
  const real = inProcess();
  const wire = { toRunner: [], toHost: [], crash() {} };
  const place = {
    compile: real.compile,
    open(events, options) {
      const message = (sent) => wire.toHost.push(sent) && events.message(sent);
      const channel = real.open({ ...events, message }, options);
      wire.crash = () => events.exited(1, null);
      return { ...channel, send: (sent) => wire.toRunner.push(sent) && channel.send(sent) };
    },
  };
  const during = async (work) => {
    wire.toRunner.length = wire.toHost.length = 0;
    const reply = await work();
    return { reply, asked: wire.toRunner.map(({ method }) => method ?? 'reply'), ...wire };
  };
  return { place, wire, during };
}

const manifestOf = (id) => JSON.parse(readFileSync(join(testPack(id), 'plugin.json'), 'utf8'));

async function playing(home, game) {
  const { place, wire, during } = overheard();
  const agent = hostInProcess(home, { place }).agent({ games: [game] });
  return { agent, wire, during };
}

const counter = (read) => `
  import { definePack, section } from 'gamehost/pack';
  export default definePack({
    read: (ctx) => ({ total: ctx.saved.total ?? 0, ballast: 'x'.repeat(100_000), ${read} }),
    view: ({ total, moved }) => ({
      status: 'turn', basis: [total, moved], sections: { sheet: section({ total }) }, legal: [{ action: 'add' }],
    }),
    prepare(ctx, { args }, { total }) {
      globalThis.prepared = (globalThis.prepared ?? 0) + 1;
      ctx.saved.total = total + args.n;
      return { outcome: 'done' };
    },
  });`;

test('an action on an embedded game is one message, and the state never leaves the runner', async () => {
  const home = openHome();
  await home.install(testPack('tally'), { files: { 'index.ts': counter('moved: globalThis.moved') } });
  const { agent, during } = await playing(home, 'tally');
  const add = () => agent.json('act', { action: 'add', args: { n: 2 } });
  await agent.json('observe');
  for (const total of [2, 4]) {
    const { reply, asked, toHost, toRunner } = await during(add);
    expect([reply.view.sheet.total, asked, toHost.length]).toEqual([total, ['readAndPrepare'], 1]);
    expect(JSON.stringify([toHost, toRunner]).length).toBeLessThan(2_000);
  }

  // A game that moved without a word is still read first, and a stale call never reaches prepare.
  Object.assign(globalThis, { moved: 1, prepared: 0 });
  expect([(await add()).code, globalThis.prepared]).toEqual(['STALE', 0]);
  expect((await add()).view.sheet.total).toBe(6);
  delete globalThis.moved;
  delete globalThis.prepared;
});

async function undeclaredDial(read = {}, source = (text) => text) {
  const dial = await startDial();
  const home = openHome({ config: { games: { dial: { url: dial.url } } } });
  const files = {
    'plugin.json': { ...manifestOf('dial'), read: { mode: 'poll', intervalMs: 1, ...read } },
    'index.ts': source(readFileSync(join(testPack('dial'), 'index.ts'), 'utf8')),
  };
  await home.install(testPack('dial'), { files });
  return { dial, ...(await playing(home, 'dial')) };
}

test('a linked game is read ahead although its pack does not declare the frame', async () => {
  const { dial, agent, during } = await undeclaredDial();
  for (let reads = 0; reads < 2; reads++) await agent.json('observe');
  dial.answer = [200, { ignored: true }];
  const readsBefore = dial.reads;
  const { reply, asked, toHost } = await during(() => agent.json('act', { action: 'turn', args: { by: 2 } }));
  expect([reply.outcome, asked.toSorted(), toHost.length]).toEqual([
    'no_effect',
    ['judge', 'read', 'readAndPrepare'],
    3,
  ]);
  expect(dial.reads - readsBefore).toBe(2);

  dial.failReads = 1;
  expect((await agent.json('observe')).code).toBe('NO_STATE');
});

test('a wrong guess costs one request and is the last, and a read with side effects is never guessed', async () => {
  const skipsTheFourth = (text) =>
    text
      .replace('async read(ctx) {', '$& if ((ctx.live.n = (ctx.live.n ?? 0) + 1) % 4 === 0) return ctx.live.last;')
      .replace('return body;', 'return (ctx.live.last = body);');
  for (const [read, extra] of [
    [{}, 1],
    [{ sideEffects: true }, 0],
  ]) {
    const { dial, agent } = await undeclaredDial(read, skipsTheFourth);
    for (let reads = 0; reads < 12; reads++) expect((await agent.json('observe')).ok).toBe(true);
    expect(dial.reads).toBe(9 + extra);
  }
});

test('a runner that is started after a crash judges the action in flight against the state that it was checked on', async () => {
  const { dial, agent, wire } = await undeclaredDial();
  await agent.json('observe');
  dial.onPost = () => wire.crash();
  const reply = await agent.json('act', { action: 'turn', args: { by: 2 } });
  expect([reply.outcome, reply.view.dial, dial.posts.length]).toEqual(['done', { position: 2, turns: 1 }, 1]);
});
