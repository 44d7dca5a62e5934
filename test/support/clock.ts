import { once } from 'node:events';
import { closeSync, openSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { scratch } from './home.ts';

const { install, real, report, skipTo, sleep } = createRequire(import.meta.url)('./clock/time.cjs');

/** Work that no member sees, such as another program's, then has many rounds before any timeout. */
const LONGEST_JUMP_MS = 250;
const BETWEEN_LOOKS_MS = 100;

/** A test that has two games has one clock for both. */
let running;

/** Gives the function that tells a process the time and resolves with its report, or with nothing if it has ended. */
function memberOn(socket) {
  let answer;
  createInterface(socket)
    .on('line', (line) => answer(JSON.parse(line)))
    .on('error', () => {});
  socket.on('close', () => answer?.());
  return (total) =>
    new Promise((resolve) => {
      answer = resolve;
      socket.write(String(total));
    });
}

/**
 * One clock for the test, its stand-ins and every gamehost process that starts after this call. It keeps real time
 * until it is told to skip. Then, whenever all of them only wait, it jumps to the next timer, so timers keep their
 * order and a slow machine causes no timeout. Other programs, such as a launched game, stay in real time.
 */
export function testClock() {
  return (running ??= startClock());
}

async function startClock() {
  const members = new Map();
  const server = createServer({ noDelay: true }, (socket) => {
    members.set(socket, memberOn(socket));
    socket.on('error', () => {}).on('close', () => members.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  // A process must know the time before its first line runs.
  const totalFile = join(scratch('clock'), 'skipped');
  const file = openSync(totalFile, 'w');
  const uninstall = install(JSON.stringify({ port: server.address().port, totalFile }));
  let total = 0;
  let wanted = 0;
  let ended = false;
  let skipping;
  let isHeld = false;

  /** Tells everyone the time. Gives how long all will only wait, which is undefined while any is at work. */
  async function round() {
    const [theirs] = await Promise.all([Promise.all([...members.values()].map((ask) => ask(total))), skipTo(total)]);
    // What they sent to this process is handled first.
    await new Promise((resolve) => setImmediate(resolve));
    const reports = [...theirs, report()];
    const hasAnswered = (pid) => theirs.some((state) => state?.pid === pid);
    const allWait = reports.every((state) => state && !state.busy && state.children.every(hasAnswered));
    return allWait ? Math.min(...reports.map(({ nextInMs }) => nextInMs)) : undefined;
  }

  async function skip() {
    let busyRounds = 0;
    for (let idleMs = await round(); wanted > 0 && !isHeld && !ended; idleMs = await round()) {
      busyRounds = idleMs === undefined ? busyRounds + 1 : 0;
      if (idleMs > 0) writeSync(file, String((total += Math.ceil(Math.min(idleMs, LONGEST_JUMP_MS)))), 0);
      // Asking again and again would take the processor from those at work.
      if (busyRounds > 2) await new Promise((resolve) => real.setTimeout(resolve, Math.min(busyRounds - 2, 10)));
    }
    skipping = undefined;
  }

  const clock = {
    /** Skips all waiting until the promise settles. */
    async skipWhile(promise) {
      wanted++;
      if (!isHeld) skipping ??= skip();
      try {
        return await promise;
      } finally {
        wanted--;
      }
    },

    /** Skips nothing from now on, so that a call can stay pending while the test does something else. */
    keepRealTime: () => void (isHeld = true),

    pass: (ms) => clock.skipWhile(sleep(ms)),

    /** As `expect.poll`, with the time between two looks skipped. */
    poll: (look) => expect.poll(() => clock.pass(BETWEEN_LOOKS_MS).then(look), { interval: 1 }),
  };

  onTestFinished(async () => {
    ended = true;
    server.close();
    for (const socket of members.keys()) socket.destroy();
    await skipping;
    uninstall();
    running = undefined;
    closeSync(file);
  });
  return clock;
}
