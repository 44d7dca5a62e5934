import { mkdtempSync, rmSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { canonical } from '../../../core/util/json.ts';
import { oneLine } from '../../../core/util/text.ts';
import { Mutex, unlessAborted, within } from '../../../core/util/time.ts';
import { endChildren } from '../../../host/processes/children.ts';
import { systemClock } from '../../../host/processes/clock.ts';
import { Lanes } from '../match/lanes.ts';
import { ownedPlayers, specsFor, type OwnedPlayer } from '../players/spec.ts';
import { hasFailed, type Fixture, type Line, type Run } from '../run.ts';
import { ownedGame, playsManyAtOnce, venueOf, type OwnedGame, type OwnerOptions } from '../venue.ts';
import { ANNOUNCED_SECONDS, connectTo, POLL_MS, PREFIX, refusalsKey, runKey, RUNS } from './server.ts';

export interface WorkerOptions extends OwnerOptions {
  queue: string;
  queuePassword?: string;
  players: string[];
  jobs: number;
  signal: AbortSignal;
}

/** Matches are played in other processes, so this one is always free to renew its locks, and they can be short. */
const LOCKS = { lockDuration: 10_000, stalledInterval: 2_500, maxStalledCount: 10 };
const CLOSE_MS = 2_000;
/** So that a worker whose game is down does not fail a whole run before the others have played a match. */
const REST_AFTER_FAILURE_MS = 5_000;

const tell = (text: string) => void process.stderr.write(`${oneLine(text)}\n`);

/** Plays the matches of every run that it can, until the signal aborts. */
export async function work(options: WorkerOptions): Promise<void> {
  const players = await ownedPlayers([...options.players, 'random'], options.env);
  const redis = await connectTo(options.queue, options.queuePassword, tell);
  const shop = new Workshop(redis, players, options);
  tell(`Waiting for matches of ${players.map(({ name }) => name).join(', ')}.`);
  try {
    while (!options.signal.aborted) {
      const looking = shop.followRuns().catch((error: unknown) => tell(messageOf(error)));
      await unlessAborted(
        looking.then(() => sleep(POLL_MS * 2)),
        options.signal,
      );
    }
  } finally {
    await shop.close();
    redis.disconnect();
  }
}

/** A run from the queue names a pack and players by their hashes. What is run, and how, is the owner's alone. */
class Workshop {
  readonly #redis: Redis;
  readonly #players: OwnedPlayer[];
  readonly #options: WorkerOptions;
  readonly #lanes: Lanes;
  readonly #scratch = mkdtempSync(join(tmpdir(), 'gamehost-worker-'));
  /** A run that is passed by has no worker. */
  readonly #runs = new Map<string, Worker | undefined>();
  /** For games that play one match at a time. */
  readonly #turns = new Mutex();

  constructor(redis: Redis, players: OwnedPlayer[], options: WorkerOptions) {
    this.#redis = redis;
    this.#players = players;
    this.#options = options;
    this.#lanes = new Lanes(options.jobs);
  }

  async followRuns(): Promise<void> {
    const announced = new Set<string>();
    for (const id of await this.#redis.smembers(RUNS)) {
      const text = await this.#redis.get(runKey(id));
      if (text === null) await this.#redis.srem(RUNS, id);
      else announced.add(id);
      if (text !== null && !this.#runs.has(id)) await this.#consider(id, text);
    }
    for (const [id, worker] of this.#runs) {
      if (announced.has(id)) continue;
      this.#runs.delete(id);
      worker?.close().catch(() => {});
    }
  }

  /** Matches under way go back to the queue when their locks run out. */
  async close(): Promise<void> {
    const closing = Promise.allSettled([...this.#runs.values()].map(async (worker) => worker?.close(true)));
    await within(systemClock, CLOSE_MS, closing);
    await endChildren();
    rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  async #consider(id: string, text: string): Promise<void> {
    this.#runs.set(id, undefined);
    try {
      const run = JSON.parse(text) as Run;
      this.#runs.set(id, this.#serve(id, run, this.#gameFor(run)));
      tell(`Playing ${run.game} for the run ${id}.`);
    } catch (error) {
      const refusal = `The worker on ${hostname()} passes the run ${id} by. ${messageOf(error)}`;
      tell(refusal);
      await this.#redis.multi().sadd(refusalsKey(id), refusal).expire(refusalsKey(id), ANNOUNCED_SECONDS).exec();
    }
  }

  #gameFor(run: Run): OwnedGame {
    specsFor({ players: run.players.map(({ name }) => name) }, run, this.#players);
    const game = ownedGame(run.game, this.#options);
    if (game.pack.hash !== run.pack.hash) throw fault('NOT_ALLOWED', `Its pack ${run.game} has another hash.`);
    if (canonical(game.shown.given) !== canonical(run.settings))
      throw fault('NOT_ALLOWED', `It was not started with the run's settings, ${JSON.stringify(run.settings)}.`);
    return game;
  }

  #serve(id: string, run: Run, game: OwnedGame): Worker {
    const { env, jobs, signal } = this.#options;
    const venue = venueOf(game, this.#scratch, env);
    const isAlone = !playsManyAtOnce(game.pack.manifest);
    const play = async ({ data: fixture }: { data: Fixture }): Promise<Line[]> => {
      const match = () => this.#lanes.play({ venue, run, fixture, players: specsFor(fixture, run, this.#players) });
      const lines = await (isAlone ? this.#turns.run(match) : match());
      // A match that was cut off by the worker's own end has no result.
      if (signal.aborted) return new Promise(() => {});
      tell(`${fixture.key}: ${lines.map(({ player, result, why }) => `${player} ${why ?? result}`).join(', ')}`);
      if (hasFailed(lines)) await sleep(REST_AFTER_FAILURE_MS);
      return lines;
    };
    const options = { connection: this.#redis, prefix: PREFIX, concurrency: isAlone ? 1 : jobs, ...LOCKS };
    return new Worker(id, play, options).on('error', () => {});
  }
}
