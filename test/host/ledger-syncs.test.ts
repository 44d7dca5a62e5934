import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Table } from '../../core/play/match/table.ts';
import { Seat } from '../../core/play/seat.ts';
import { fault } from '../../core/protocol/errors.ts';
import { systemClock as clock } from '../../host/processes/clock.ts';
import { memoryDisk } from '../../host/storage/ledger-file.ts';
import { Ledger } from '../../host/storage/ledger.ts';

const GO = { steps: [{ action: 'go' }], blind: true };

async function turns() {
  for (let turn = 0; turn < 10; turn++) await nextTurn();
}

/** A ledger whose syncs end when the test says so. */
function slowDisk() {
  const syncs = [];
  const sync = () => new Promise((resolve, reject) => syncs.push({ resolve, reject }));
  const endAll = async () => {
    for (let ended = 0; await turns(), ended < syncs.length; ended++) syncs[ended].resolve();
  };
  return { syncs, endAll, ledger: new Ledger({ ...memoryDisk(), sync }) };
}

/** A real seat on a stand-in for a game, which counts the frames that it gets. */
function seatOn(ledger, name = 'count') {
  const frames = [];
  const read = async () => ({
    view: { status: 'turn', basis: frames.length, sections: {}, legal: [{ action: 'go' }] },
    state: String(frames.length),
    connection: 0,
    world: 0,
  });
  const game = {
    manifest: { actions: { go: { description: 'Go', kind: 'write' } } },
    listen() {},
    read,
    readAndPrepare: async () => ({ reading: await read() }),
    prepare: async () => ({ plan: { send: 'go' }, accept() {}, async discard() {} }),
    send: ({ send }) => ({ receipt: Promise.resolve(frames.push(send)), withdraw() {}, giveWay() {} }),
    judge: async () => ({ outcome: 'done' }),
    async conclude() {},
    async control() {},
  };
  const { matches } = ledger;
  const store = ledger.seat(name);
  const seat = new Seat({ name, game, store, matches, table: new Table(matches, clock), clock, leaseMs: () => 1_000 });
  const call = new AbortController();
  const caller = { id: 'ann', name: 'ann', permits: () => true, signal: call.signal, progress() {} };
  const act = async () => (await seat.act({ ...caller, deadline: clock.now() + 60_000 }, GO)).body;
  return { seat, store, frames, act, call };
}

test('a frame leaves only after its intent is synced, and the outcome is told only after its own sync', async () => {
  const { ledger, syncs, endAll } = slowDisk();
  const { frames, store, act } = seatOn(ledger);
  ledger.seat('other').save('{}');
  await turns();
  let told;
  const acting = act().then((body) => (told = body));
  await turns();
  syncs[0].resolve();
  await turns();
  expect([frames, store.latest().verdict]).toEqual([[], undefined]);
  syncs[1].resolve();
  await turns();
  expect([frames, store.latest().verdict.outcome, told]).toEqual([['go'], 'done', undefined]);
  await endAll();
  expect(await acting).toMatchObject({ outcome: 'done' });
});

test.each([
  ['a takeover', 'TAKEN_OVER', ({ seat }) => seat.takeOver('at the console')],
  ['a stop', 'STOPPED', ({ seat }) => seat.drain(fault('STOPPED', 'Stopped.'))],
  ['a cancel', 'STOPPED', ({ call }) => call.abort()],
  ['a failure', 'LEDGER_FAILED', (_, sync) => sync.reject(new Error('EIO'))],
])('%s during the sync sends nothing, is recorded so, and halts nothing', async (_, code, interrupt) => {
  const { ledger, syncs, endAll } = slowDisk();
  const playing = seatOn(ledger);
  const acting = playing.act();
  await turns();
  expect(playing.store.latest()).toMatchObject({ action: 'go' });
  void interrupt(playing, syncs[0]);
  await endAll();
  await acting;
  expect(playing.frames).toEqual([]);
  expect(playing.store.latest().verdict).toMatchObject({ outcome: 'refused', code });
  expect(ledger.matches.standing('count').totals.outcomes).toEqual({ refused: 1 });
  expect(seatOn(ledger).seat.journal.halt).toBeUndefined();
});

test('an outcome whose sync fails is still told, with a notice', async () => {
  const { ledger, syncs } = slowDisk();
  const acting = seatOn(ledger).act();
  await turns().then(() => syncs[0].resolve());
  await turns().then(() => syncs[1].reject(new Error('EIO')));
  expect(await acting).toMatchObject({ outcome: 'done', notices: [expect.stringContaining('could not store')] });
});

test('fifty seats that act together share one sync for their intents and one for their outcomes', async () => {
  const { ledger, syncs, endAll } = slowDisk();
  const acting = Array.from({ length: 50 }, (_, index) => seatOn(ledger, `count:${index + 2}`).act());
  await turns().then(() => syncs[0].resolve());
  await turns().then(() => syncs[1].resolve());
  expect((await Promise.all(acting)).filter(({ outcome }) => outcome === 'done')).toHaveLength(50);
  await endAll();
  // The third holds the revisions that the replies reserve.
  expect(syncs).toHaveLength(3);
});

test('a history that a kill has cut short gets its missing step back, once', async () => {
  const ledger = new Ledger();
  const first = seatOn(ledger);
  await first.act();
  first.store.append({ action: 'go', args: {}, step: 0, client: 'ann', epoch: 1, at: 0, thinkMs: 0 });
  for (let restart = 0; restart < 2; restart++) {
    await seatOn(ledger).seat.drain(fault('STOPPED', 'Stopped.'));
    const steps = ledger.matches.moments(ledger.matches.standing('count').part, 0, 9).flatMap(({ step }) => step ?? []);
    expect(steps).toMatchObject([
      { number: 1, outcome: 'done' },
      { number: 2, outcome: 'unknown' },
    ]);
  }
});
