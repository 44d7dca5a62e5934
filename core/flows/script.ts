import { compileCondition, factsOf } from '../observation/conditions.ts';
import type { Observation } from '../pack/player.ts';
import { lookUntil } from '../play/looking.ts';
import type { Step, StepResult } from '../play/sequence.ts';
import { transact } from '../play/transaction.ts';
import { DEFAULT_WAIT_SECONDS, observed, waitUntil } from '../play/waiting.ts';
import { asGameError, fault, GameError } from '../protocol/errors.ts';
import { inFairShare } from '../util/fair-share.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { LATE, Mutex, within } from '../util/time.ts';
import { type FlowFailed, type Stage } from './stage.ts';
import { labelOf } from './steps.ts';

export type Play = (method: string, args: unknown[]) => Promise<unknown>;

/** Runs the pack's script of that name, whose every call on its player goes to `play`. */
export type ScriptRunner = (
  name: string,
  args: JsonObject,
  play: Play,
) => Promise<{ result?: { message?: string; data?: unknown }; error?: GameError }>;

const MAX_WAIT_SECONDS = 3_600;
/** A stopped script gets this long to unwind and hand over its memory. */
const UNWIND_MS = 1_000;

/** The host's side of a script's `Player`. Its calls run one at a time, and a failure cannot be caught away. */
class ScriptPlayer {
  readonly #stage: Stage;
  readonly #mutex = new Mutex();
  #ended = false;
  failure?: FlowFailed;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  readonly play: Play = async (method, args) => {
    if (method === 'progress') return this.#ended ? undefined : this.#stage.tell(String(args[0]));
    return this.#mutex.run(async () => {
      if (this.#ended) throw fault('STOPPED', 'The flow has ended.');
      try {
        if (this.failure) throw this.failure;
        this.#stage.run.signal.throwIfAborted();
        // The script may have thought for any length of time since its last look.
        this.#stage.run.cursor.fresh = false;
        return await this.#serve(method, args);
      } catch (error) {
        const { failure } = (this.failure = this.#stage.asFailed(error));
        throw new GameError(failure.code, failure.reason);
      }
    });
  };

  /** Resolves when the call in flight, if any, has its outcome. */
  end(): Promise<void> {
    this.#ended = true;
    return this.#mutex.run(async () => {});
  }

  async #serve(method: string, [first, second]: unknown[]): Promise<unknown> {
    this.#stage.enter('script');
    if (method === 'act' || method === 'attempt') return this.#act(first, method === 'act');
    if (method === 'wait' || method === 'waitAtMost') return this.#wait(first, second, method === 'wait');
    if (method === 'holds') return this.#holds(String(first));
    await lookUntil(this.#stage.run, 0, () => true);
    return this.#show();
  }

  async #holds(condition: string): Promise<boolean> {
    const { run } = this.#stage;
    if (!run.cursor.sight) await lookUntil(run, 0, () => true);
    const facts = run.cursor.sight ? factsOf(observed(run, run.cursor.sight, run.cursor.sight.eventsEnd)) : {};
    return inFairShare(() => compileCondition(condition).holds(facts, run.parts.reader.seenPaths));
  }

  async #act(call: unknown, mustBeDone: boolean): Promise<unknown> {
    const stage = this.#stage;
    if (!isObject(call) || typeof call.action !== 'string')
      throw fault('BAD_ARGUMENTS', 'A script acts with {action, args?}.');
    const step = { asked: { action: call.action, args: call.args }, writes: true } satisfies Step;
    stage.beginStep(labelOf(step));
    const result: StepResult = await transact(stage.run, step.asked);
    stage.note(result);
    if (mustBeDone || result.outcome === 'unknown') stage.demand(result);
    stage.run.signal.throwIfAborted();
    const { call: _call, unsettled: _unsettled, ...verdict } = result;
    if (!stage.run.cursor.sight) await lookUntil(stage.run, 0, () => true);
    return { ...this.#show(), ...verdict };
  }

  async #wait(until: unknown, limit: unknown = DEFAULT_WAIT_SECONDS, mustHold: boolean): Promise<unknown> {
    const stage = this.#stage;
    if (mustHold) stage.beginStep('wait');
    if (typeof limit !== 'number' || limit < 0 || limit > MAX_WAIT_SECONDS)
      throw fault('BAD_ARGUMENTS', `A script waits for 0 to ${MAX_WAIT_SECONDS} seconds.`);
    try {
      await waitUntil(stage.run, typeof until === 'string' ? compileCondition(until) : undefined, limit * 1000);
    } catch (error) {
      if (mustHold || asGameError(error).code !== 'WAIT_TIMEOUT') throw error;
      return undefined;
    }
    return this.#show();
  }

  /** What the script is shown is what its next action must not be stale against. Each event is told once. */
  #show(): Observation | undefined {
    const { run } = this.#stage;
    if (!run.cursor.sight) return undefined;
    const observation = observed(run, run.cursor.sight, (run.cursor.origin ?? run.cursor.sight).eventsEnd);
    run.cursor.base = run.cursor.origin = run.cursor.sight;
    return observation;
  }
}

export async function runScript(stage: Stage, runner: ScriptRunner): Promise<void> {
  const { run, flow, args } = stage;
  const player = new ScriptPlayer(stage);
  const script = runner(flow.name, args, player.play).catch((error: unknown) => ({
    result: undefined,
    error: asGameError(error),
  }));
  const stopped = new Promise<void>((resolve) => run.signal.addEventListener('abort', () => resolve(), { once: true }));
  if (!run.signal.aborted) await Promise.race([script, stopped]);
  await player.end();
  const end = await within(run.parts.clock, UNWIND_MS, script);
  run.cursor.fresh = false;
  if (player.failure) throw player.failure;
  stage.enter('script');
  run.signal.throwIfAborted();
  if (end === LATE) return;
  if (end.error) throw end.error;
  const { message, data } = end.result ?? {};
  Object.assign(stage.result, { message: message === undefined ? undefined : String(message), data });
}
