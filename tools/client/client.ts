import type { Call } from '../../core/pack/view.ts';
import { explain, fault } from '../../core/protocol/errors.ts';
import type { OperationArgs, OperationName } from '../../core/protocol/operations.ts';
import { failure, reportBody } from '../../core/protocol/reply.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';
import type { Channel } from './channel.ts';
import { GamehostError } from './replies.ts';
import type { Acted, Flows, Games, Guide, Matches, PastView, Result, Review, Seen, Step } from './replies.ts';

export interface Common {
  /** Another seat than the one given to `connect`. */
  game?: string;
  /** Stops the call. Its reply still comes, and says how far it got. */
  signal?: AbortSignal;
  progress?: (text: string) => void;
}

type Options<Op extends OperationName, Keys extends keyof OperationArgs<Op>> = Pick<OperationArgs<Op>, Keys> & Common;
type ArgsOf<C extends Call, Name> = (C & { action: Name })['args'];
export type ActOptions = Options<'act', 'rev' | 'id' | 'blind'>;
export type ControlOp = NonNullable<OperationArgs<'control'>['op']>;

const DEFAULT_WAIT_SECONDS = 40;

/** One client of the host. Every method but `attempt` and `call` throws a GamehostError unless it succeeds. */
export class Client<C extends Call = Call> {
  readonly #channel: Channel;
  readonly #game?: string;
  #callsInFlight = 0;
  #closed = false;

  /** Use `connect`. */
  constructor(channel: Channel, game?: string) {
    this.#channel = channel;
    this.#game = game;
  }

  games(): Promise<Games> {
    return succeeded(this.call('games'));
  }

  observe(options: Options<'observe', 'since' | 'screenshot'> = {}): Promise<Seen<C>> {
    return succeeded(this.#ask('observe', options));
  }

  /** Takes one action: an entry of `legal`, or a name and its arguments. */
  act(call: C, options?: ActOptions): Promise<Acted<C>>;
  act<Name extends C['action']>(action: Name, args?: ArgsOf<C, Name>, options?: ActOptions): Promise<Acted<C>>;
  act(...asked: [C | string, object?, ActOptions?]): Promise<Acted<C>> {
    return succeeded(this.#act(...asked));
  }

  /** Takes actions in order, and stops at the first that is not done or that reveals something. */
  steps(steps: Step<C>[], options?: ActOptions): Promise<Acted<C>> {
    return succeeded(this.#ask('act', options, { steps }));
  }

  /** As `act` or `steps`, but a refusal is returned: look at `ok`. */
  attempt(call: C | Step<C>[], options?: ActOptions): Promise<Result>;
  attempt<Name extends C['action']>(action: Name, args?: ArgsOf<C, Name>, options?: ActOptions): Promise<Result>;
  attempt(...asked: [C | Step<C>[] | string, object?, ActOptions?]): Promise<Result> {
    return this.#act(...asked);
  }

  /** Until a condition holds, by default until a decision is due. `timeout` is in seconds, and may be long. */
  wait(until?: string, options: Options<'wait', 'timeout'> = {}): Promise<Seen<C>> {
    return succeeded(this.#ask('wait', options, { until }));
  }

  guide(options: Options<'guide', 'page' | 'query'> = {}): Promise<Guide> {
    return succeeded(this.#ask('guide', options));
  }

  flows(options: Common = {}): Promise<Flows> {
    return succeeded(this.#ask('flow', options, { op: 'list' }));
  }

  runFlow(name: string, args?: Record<string, unknown>, options: Common = {}): Promise<Acted<C>> {
    return succeeded(this.#ask('flow', options, { op: 'run', name, args }));
  }

  saveFlow(name: string, options: Options<'flow', 'match' | 'from'> = {}): Promise<Result> {
    return succeeded(this.#ask('flow', options, { op: 'save', name }));
  }

  /** The list of the seat's matches, the view before a step, or a match step by step: by default the present one. */
  review(options: { match: 'all' } & Options<'review', 'from'>): Promise<Matches>;
  review(options: { match?: number; step: number } & Common): Promise<PastView>;
  review(options?: { match?: number } & Options<'review', 'from' | 'id'>): Promise<Review>;
  review(options?: { match?: number | 'all' } & Common): Promise<Result> {
    return succeeded(this.#ask('review', options, { match: options?.match?.toString() }));
  }

  control(op: ControlOp = 'status', options: Options<'control', 'text'> = {}): Promise<Result> {
    return succeeded(this.#ask('control', options, { op }));
  }

  /** Any operation, followed to its end. A failure is returned, not thrown. */
  async call<Op extends OperationName>(op: Op, asked?: OperationArgs<Op> & Common): Promise<Result> {
    const { signal, progress, game = this.#game, ...args }: Common & { timeout?: number } = asked ?? {};
    const send = (name: OperationName, fields: object) =>
      this.#send(name, name === 'games' ? fields : { ...fields, game }, { signal, progress });
    const endsAt = performance.now() + (args.timeout ?? DEFAULT_WAIT_SECONDS) * 1000;

    let reply = await send(op, args);
    if (op === 'wait') {
      while (reply.outcome === 'running' && performance.now() < endsAt)
        reply = await send(op, { ...args, timeout: Math.max(0, endsAt - performance.now()) / 1000 });
      return reply;
    }
    const wasLeftRunning = reply.outcome === 'running' && (op === 'act' || op === 'flow');
    return wasLeftRunning ? this.#collect({ game, signal, progress }) : reply;
  }

  /** Gives back the lease. A program that simply ends does the same. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#channel.close();
  }

  /** Spread as it is, a text would become one option for each letter, and a number would be lost. */
  async #ask<Op extends OperationName>(op: Op, options: unknown, fields?: Partial<OperationArgs<Op>>): Promise<Result> {
    const given = options ?? {};
    if (isObject(given)) return this.call(op, { ...given, ...fields } as OperationArgs<Op>);
    const kind = Array.isArray(given) ? 'list' : typeof given;
    return reportBody(
      failure(fault('USAGE', `The options of ${op} must be an object of names and values, not a ${kind}.`)),
    );
  }

  /** `what` is undefined for the first entry of an empty `legal`. */
  #act(what: string | Call | unknown[] | undefined, second?: object, third?: ActOptions): Promise<Result> {
    if (Array.isArray(what)) return this.#ask('act', second, { steps: what });
    if (typeof what === 'string') return this.#ask('act', third, { action: what, args: (second ?? {}) as JsonObject });
    return this.#ask('act', second, { action: what?.action, args: (what?.args ?? {}) as JsonObject });
  }

  /** Follows work that outlasted its call. Cancelling a `wait` would leave the work running, so it is told to stop. */
  async #collect({ game, signal, progress }: Common): Promise<Result> {
    let reply: Result;
    do {
      reply = signal?.aborted
        ? await this.#send('control', { game, op: 'stop' }, { progress })
        : await this.#send('wait', { game }, { signal, progress });
    } while (reply.outcome === 'running' || (reply.outcome === undefined && reply.code === 'STOPPED'));
    return reply.outcome === undefined ? outcomeMissed(reply) : reply;
  }

  async #send(op: OperationName, args: object, options: Common): Promise<Result> {
    try {
      if (this.#closed) throw fault('USAGE', 'This client is closed.');
      const { socket } = await this.#channel.connect();
      // Only a call in flight keeps the program alive.
      this.#callsInFlight++;
      socket.ref();
      const { body, image } = await this.#channel.call(op, args, options).finally(() => {
        if (--this.#callsInFlight === 0) socket.unref();
      });
      return image ? { ...body, image } : body;
    } catch (error) {
      const cause = options.signal?.aborted ? fault('STOPPED', 'The call was cancelled.') : error;
      return reportBody(failure(cause));
    }
  }
}

/** The action was under way, and what `wait` brought back is not about it. */
function outcomeMissed(reply: Result): Result {
  const { code = 'NO_VERDICT', message = explain({ code, message: 'Another call took the outcome; review has it.' }) } =
    reply;
  return { ...reply, ok: false, outcome: 'unknown', code, message };
}

async function succeeded<Success extends Result>(calling: Promise<Result>): Promise<Success> {
  const reply = await calling;
  if (!reply.ok) throw new GamehostError(reply);
  return reply as Success;
}
