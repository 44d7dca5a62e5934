import type { ChildProcess } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { builtFile } from '../../../host/paths.ts';
import { startChild } from '../../../host/processes/children.ts';
import { failedLines, type Line } from '../run.ts';
import type { FromLane, ToLane } from './lane.ts';
import type { Order } from './referee.ts';

interface Lane {
  child: ChildProcess;
  playing: Map<number, { order: Order; done: (lines: Line[]) => void }>;
}

/** Counted in looks, not in time, so that a machine that has slept loses no lane. */
const SILENT_LOOKS = 24;
const LOOK_MS = 5_000;
/** By default a heap grows to four times what it holds. A tighter one is a quarter slower, but fits many matches at once. */
const HEAP_GROWTH_PERCENT = { oneMatch: 100, manyMatches: 25 };
/** What players print goes there, apart from the table. */
const STDERR = 2;

/** Plays matches in other processes: at most `jobs` at once, in one process for each core. */
export class Lanes {
  readonly #lanes = new Set<Lane>();
  readonly #waiting: (() => void)[] = [];
  readonly #heapFlag: string;
  #free: number;
  #sent = 0;

  constructor(jobs: number) {
    const growth = HEAP_GROWTH_PERCENT[jobs > availableParallelism() ? 'manyMatches' : 'oneMatch'];
    this.#heapFlag = `--heap-growing-percent=${growth}`;
    this.#free = jobs;
  }

  async play(order: Order): Promise<Line[]> {
    if (this.#free-- <= 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const { child, playing } = this.#leastBusy();
    const id = ++this.#sent;
    const lines = await new Promise<Line[]>((done) => {
      playing.set(id, { order, done });
      child.send({ id, order } satisfies ToLane, () => {});
    });
    playing.delete(id);
    this.#free++;
    this.#waiting.shift()?.();
    return lines;
  }

  #leastBusy(): Lane {
    const [best] = [...this.#lanes].toSorted((one, other) => one.playing.size - other.playing.size);
    return best && (best.playing.size === 0 || this.#lanes.size >= availableParallelism()) ? best : this.#start();
  }

  #start(): Lane {
    const child = startChild(process.execPath, [this.#heapFlag, builtFile('lane.js')], {
      stdio: ['ignore', STDERR, 'pipe', 'ipc'],
    });
    const lane: Lane = { child, playing: new Map() };
    let [silentLooks, printed] = [0, ''];
    const watchdog = setInterval(() => ++silentLooks > SILENT_LOOKS && child.kill('SIGKILL'), LOOK_MS).unref();
    const lost = (how: string) => {
      clearInterval(watchdog);
      this.#lanes.delete(lane);
      const why = `The process that played the match ended (${how}). ${/^\w*Error.*$/m.exec(printed)?.[0] ?? ''}`;
      for (const { order, done } of lane.playing.values()) done(failedLines(order.fixture, why.trim()));
    };
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (printed = (printed + text).slice(-8_000)));
    child.on('message', ({ id = 0, lines = [] }: FromLane) => {
      silentLooks = 0;
      lane.playing.get(id)?.done(lines);
    });
    child.on('error', (error) => lost(error.message));
    child.on('exit', (code, signal) => lost(signal ?? `code ${code}`));
    this.#lanes.add(lane);
    return lane;
  }
}
