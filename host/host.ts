import { EventEmitter } from 'node:events';
import { checkArguments } from '../core/arguments.ts';
import { asGameError, fault, isGameError } from '../core/errors.ts';
import { isObject, own, type JsonObject } from '../core/json.ts';
import { LIMITS } from '../core/limits.ts';
import { secondsLeft } from '../core/observation/render.ts';
import { isOperation, OPERATIONS, type OperationName } from '../core/operations.ts';
import { failure, plainReply, type Reply } from '../core/reply.ts';
import { noSuch } from '../core/suggest.ts';
import { shorten } from '../core/text.ts';
import { LATE, seconds, within } from '../core/time.ts';
import { endChildren } from './children.ts';
import type { Client } from './client.ts';
import { systemClock } from './clock.ts';
import type { Request } from './handlers/request.ts';
import { HANDLERS, OWNER_HANDLERS } from './handlers/table.ts';
import { openServices, type Services } from './services.ts';
import { trace } from './trace.ts';

export interface CallOptions {
  signal?: AbortSignal;
  progress?: (text: string) => void;
  /** The door has made sure that this is the person, not an agent. */
  owner?: boolean;
}

export interface Answered {
  client: Client;
  op: string;
  args: unknown;
  reply: Reply;
  ms: number;
}

const PROGRESS_MS = 5_000;
/** Handlers that play answer by their deadline themselves; this only catches the rest. */
const OVERRUN_MS = 500;
const SCHEMAS = Object.fromEntries(Object.entries(OPERATIONS).map(([name, { properties }]) => [name, { properties }]));

/** The one way in for every door. */
export class Host extends EventEmitter<{ answered: [Answered]; left: [Client] }> {
  readonly services: Services;
  #stopping = false;

  constructor(home: string) {
    super();
    this.setMaxListeners(0);
    this.services = openServices(home);
    this.on('answered', (call) => trace(this.services, call));
  }

  get isPlaying(): boolean {
    return this.services.seats.all().some(({ seat }) => seat.jobs.current);
  }

  /** Never rejects, and never lasts much past the call limit. */
  async call(client: Client, op: string, args: unknown, options: CallOptions = {}): Promise<Reply> {
    const { redactor, log } = this.services;
    const startedAt = Date.now();
    const progress = (text: string) => options.progress?.(redactor.text(shorten(text, 200)));
    const ticker =
      options.progress &&
      setInterval(() => progress(`${op} has run for ${seconds(Date.now() - startedAt)}`), PROGRESS_MS);
    let reply: Reply;
    try {
      reply = await this.#dispatch(client, op, args, { ...options, progress });
    } catch (error) {
      if (!isGameError(error)) log.error({ err: error, op }, 'a call failed');
      const game = isObject(args) && typeof args.game === 'string' ? args.game : undefined;
      // What act throws, it throws before anything is sent.
      reply = plainReply(failure(error, op === 'act' ? 'refused' : undefined), game);
    }
    clearInterval(ticker);
    reply = this.#withTimeLeft(reply, reply.body.game ?? client.games?.[0]);
    reply = {
      ...reply,
      body: redactor.value(reply.body),
      text: shorten(redactor.text(reply.text), LIMITS.replyChars - 1),
    };
    this.emit('answered', { client, op, args: redactor.value(args), reply, ms: Date.now() - startedAt });
    return reply;
  }

  /** A client's connection has ended, and with it its leases. */
  leave(client: Client): void {
    this.emit('left', client);
    if (client.lasting || client.anonymous) return;
    for (const { seat } of this.services.seats.all()) void seat.leave(client.id);
  }

  /** Takes no more calls, gives actions in flight `ms` to finish, and ends every child. */
  async stop(ms: number): Promise<void> {
    const { seats, onStop, log } = this.services;
    this.#stopping = true;
    const why = fault('HOST_RESTARTED', 'The host is stopping.');
    await Promise.all(seats.all().map((open) => seats.close(open, ms, why)));
    await Promise.allSettled([...onStop].map(async (stop) => stop()));
    await endChildren();
    log.info('host stopped');
  }

  /** A timed decision runs on while the agent reads the guide or corrects a call, so those replies tell the time too. */
  #withTimeLeft(reply: Reply, game = ''): Reply {
    const view = reply.body.rev === undefined ? this.services.seats.find(game)?.seat.lookout.last?.view : undefined;
    const left = view && secondsLeft(view, Date.now());
    if (!left) return reply;
    return { ...reply, body: { ...reply.body, secondsLeft: left }, text: `${reply.text}\n! ${left}s left to decide` };
  }

  async #dispatch(
    client: Client,
    op: string,
    raw: unknown,
    options: CallOptions & Pick<Request, 'progress'>,
  ): Promise<Reply> {
    if (this.#stopping) throw fault('HOST_RESTARTED', 'The host is stopping, so nothing was done.');
    const { services } = this;
    const { signal = new AbortController().signal, progress } = options;
    const forOwner = options.owner ? own(OWNER_HANDLERS, op) : undefined;
    // A person must be able to take over even while config.json is broken.
    const callMs = (forOwner ? services.config.last : services.config.read()).callSeconds * 1000;
    const request: Request = { host: this, services, client, signal, progress, deadline: Date.now() + callMs };
    if (forOwner) return forOwner(request, isObject(raw) ? raw : {});
    if (!isOperation(op)) throw fault('USAGE', noSuch('operation', op, Object.keys(OPERATIONS)));
    const handler = HANDLERS[op] as (request: Request, args: JsonObject) => Promise<Reply> | Reply;
    const handling = Promise.resolve(handler(request, argumentsOf(op, raw)));
    const reply = await within(systemClock, callMs + OVERRUN_MS, handling);
    if (reply !== LATE) return reply;
    handling
      .then(({ retract }) => retract?.())
      .catch((error: unknown) => services.log.warn(asGameError(error).message));
    return plainReply({
      ok: false,
      outcome: 'running',
      message: `${op} is still under way after ${seconds(callMs)}. Call wait, or try again.`,
    });
  }
}

function argumentsOf(op: OperationName, raw: unknown): JsonObject {
  return checkArguments(op, SCHEMAS[op] ?? {}, raw, 'USAGE');
}
