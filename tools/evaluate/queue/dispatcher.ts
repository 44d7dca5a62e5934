import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { messageOf } from '../../../core/protocol/errors.ts';
import { within } from '../../../core/util/time.ts';
import { systemClock } from '../../../host/processes/clock.ts';
import { digestOf, failedLines, linesOf, type Fixture, type Run } from '../run.ts';
import type { Schedule } from '../schedule.ts';
import { ANNOUNCED_SECONDS, connectTo, POLL_MS, PREFIX, refusalsKey, runKey, RUNS } from './server.ts';

/** The matches in the queue at one time, beyond those that are being played. */
const WAITING = 16;
const CLOSE_MS = 3_000;
const PATIENCE_MS = 5_000;
const NO_WORKER = 'No worker has taken a match yet. Start one with gamehost worker --queue URL.';

/**
 * Hands a run's matches to workers. The run's folder is the only record, so the server may lose all that it holds:
 * every round offers again what is under way, and a job's id keeps it from being there twice.
 */
export class Dispatcher {
  #redis!: Redis;
  #tell = (text: string): void => void process.stderr.write(`${text}\n`);
  #queue?: Queue<Fixture>;
  #isComplete = false;
  readonly #told = new Set<string>();

  static async open(address: string, password: string | undefined): Promise<Dispatcher> {
    const dispatcher = new Dispatcher();
    dispatcher.#redis = await connectTo(address, password, (text) => dispatcher.#tell(text));
    return dispatcher;
  }

  async play(run: Run, dir: string, schedule: Schedule, tell: (text: string) => void): Promise<void> {
    this.#tell = tell;
    // The same command finds its queue again, with what workers have finished meanwhile.
    const id = digestOf([run, hostname(), dir]).slice(0, 16);
    const queue = (this.#queue = new Queue<Fixture>(id, { connection: this.#redis, prefix: PREFIX }));
    queue.on('error', () => {});
    const beganAt = performance.now();
    const retry = (error: unknown) => this.#tellOnce(`The queue failed, and is tried again: ${messageOf(error)}`);
    while (!schedule.halted.aborted) {
      const { finished = [], active = 0 } = (await this.#look(queue, run).catch(retry)) ?? {};
      for (const {
        id: key = '',
        returnvalue,
        failedReason = 'A worker sent something else than a result.',
      } of finished) {
        const fixture = schedule.underWay.get(key);
        if (fixture) schedule.record(fixture, linesOf(fixture, returnvalue) ?? failedLines(fixture, failedReason));
      }
      await Promise.all(finished.map((job) => job.remove())).catch(retry);
      // Past a limit of the run, nothing that still waits may begin.
      if (schedule.whyStopped) return;
      while (schedule.underWay.size < active + WAITING + finished.length && schedule.next());
      if (schedule.underWay.size === 0) break;
      const jobs = [...schedule.underWay.values()].map((data) => ({ name: 'match', data, opts: { jobId: data.key } }));
      await queue.addBulk(jobs).catch(retry);
      if (active + finished.length > 0) this.#told.add(NO_WORKER);
      else if (performance.now() - beganAt > PATIENCE_MS) this.#tellOnce(NO_WORKER);
      await sleep(POLL_MS);
    }
    this.#isComplete = !schedule.halted.aborted;
  }

  async close(): Promise<void> {
    const queue = this.#queue;
    const withdraw = async () => {
      if (!queue) return;
      await this.#redis.multi().srem(RUNS, queue.name).del(runKey(queue.name), refusalsKey(queue.name)).exec();
      await (this.#isComplete ? queue.obliterate({ force: true }) : queue.drain());
    };
    await within(
      systemClock,
      CLOSE_MS,
      withdraw().catch(() => {}),
    );
    this.#redis.disconnect();
  }

  async #look(queue: Queue<Fixture>, run: Run) {
    const [redis, id] = [this.#redis, queue.name];
    await redis.multi().set(runKey(id), JSON.stringify(run), 'EX', ANNOUNCED_SECONDS).sadd(RUNS, id).exec();
    for (const refusal of await redis.smembers(refusalsKey(id))) this.#tellOnce(refusal);
    const finished = (await queue.getJobs(['completed', 'failed'])).filter(Boolean);
    return { finished, active: await queue.getActiveCount() };
  }

  #tellOnce(text: string): void {
    if (!this.#told.has(text)) this.#tell(text);
    this.#told.add(text);
  }
}
