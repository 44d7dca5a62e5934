import { secondsLeft } from '../../core/observation/render.ts';
import { asGameError, fault, isGameError } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { isOperation, OPERATIONS, type OperationName } from '../../core/protocol/operations.ts';
import { failure, plainReply, type Reply } from '../../core/protocol/reply.ts';
import { parseSeat } from '../../core/protocol/seat-name.ts';
import { URGENT_OPS } from '../../core/protocol/wire.ts';
import { checkArguments } from '../../core/schema/arguments.ts';
import { deeperThan, isObject, own, type JsonObject } from '../../core/util/json.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { oneLine, shorten } from '../../core/util/text.ts';
import { LATE, seconds, within } from '../../core/util/time.ts';
import { endChildren } from '../processes/children.ts';
import { systemClock } from '../processes/clock.ts';
import type { Client } from '../seats/client.ts';
import { CallQueue } from './call-queue.ts';
import type { OwnerHandler, Request } from './request.ts';
import { openServices, type Footing, type Services } from './services.ts';
import { HANDLERS, OWNER_HANDLERS } from './table.ts';
import { trace } from './trace.ts';

export interface CallOptions {
  signal?: AbortSignal;
  progress?: (text: string) => void;
  /** The door has made sure that this is the person, not an agent. */
  owner?: boolean;
}

/** Opens a further door for the owner, such as the console. */
export type DoorOpener = (host: Host, request: Request, args: JsonObject) => Promise<Reply>;

/** What a door needs of a host. An evaluation puts a player's limits behind it. */
export type Reception = Pick<Host, 'services' | 'call' | 'leave'>;

const PROGRESS_MS = 5_000;
/** Handlers that play answer by their deadline themselves; this only catches the rest. */
const OVERRUN_MS = 500;
const SCHEMAS = Object.fromEntries(Object.entries(OPERATIONS).map(([name, { properties }]) => [name, { properties }]));

/** The one way in for every door. */
export class Host {
  readonly services: Services;
  readonly #doors: Record<string, DoorOpener>;
  readonly #queue = new CallQueue();
  #stopping = false;

  constructor(footing: Footing, doors: Record<string, DoorOpener> = {}) {
    this.#doors = doors;
    this.services = openServices(footing);
    this.services.calls.on('answered', (call) => trace(this.services, call));
  }

  /** Stopping now would cut an action short, or lose a game. */
  get isPlaying(): boolean {
    return this.services.seats
      .all()
      .some(({ seat, instance }) => seat.jobs.current ?? instance.processGame.isInProgress);
  }

  /** Never rejects, and never lasts much past the call limit. */
  async call(client: Client, op: string, args: unknown, options: CallOptions = {}): Promise<Reply> {
    const { seats, log } = this.services;
    const startedAt = systemClock.now();
    const progress = (text: string) => options.progress?.(oneLine(shorten(text, 200)));
    const ticker =
      options.progress &&
      setInterval(() => progress(`${op} has run for ${seconds(systemClock.now() - startedAt)}`), PROGRESS_MS);
    let reply: Reply;
    try {
      const dispatch = () => this.#dispatch(client, op, args, { ...options, progress });
      // A takeover waits behind nobody.
      const isUrgent = options.owner && URGENT_OPS.includes(op);
      reply = await (isUrgent ? dispatch() : this.#queue.run(client.id, options.signal, dispatch));
    } catch (error) {
      if (!isGameError(error)) log.error({ err: error, op }, 'a call failed');
      const game = isObject(args) && typeof args.game === 'string' ? args.game : undefined;
      // What act throws, it throws before anything is sent.
      reply = plainReply(failure(error, op === 'act' ? 'refused' : undefined), game);
    }
    clearInterval(ticker);
    const seat = reply.body.game ?? client.games?.[0];
    const redactor = seats.secrets.of(seat);
    reply = this.#withTimeLeft(reply, seat);
    reply = {
      ...reply,
      body: redactor.reply(reply.body),
      text: shorten(redactor.reply(reply.text), LIMITS.replyChars - 1),
    };
    this.services.calls.emit('answered', {
      client,
      op,
      args: deeperThan(args, LIMITS.argumentDepth) ? {} : redactor.traffic(args),
      reply,
      ms: systemClock.now() - startedAt,
    });
    return reply;
  }

  /** A client's connection has ended, and with it its leases. */
  leave(client: Client): void {
    this.services.calls.emit('left', client);
    if (client.lasting || client.anonymous) return;
    for (const { seat } of this.services.seats.all()) void seat.leave(client.id);
  }

  /** Takes no more calls, gives actions in flight `ms` to finish, and ends every child. Names the seats whose game is lost. */
  stop(ms: number): Promise<string[]> {
    return this.close(ms, endChildren);
  }

  /** As `stop`, for one of several hosts in a process: it ends only the children of its own seats. */
  async close(ms: number, endOthers = async () => {}): Promise<string[]> {
    const { seats, ledger, onStop, log } = this.services;
    this.#stopping = true;
    const why = fault('HOST_RESTARTED', 'The host is stopping.');
    const lost = await Promise.all(
      seats.all().map(async (open) => ((await seats.close(open, ms, why)) ? open.name : [])),
    );
    await Promise.allSettled([...onStop].map(async (stop) => stop()));
    await endOthers();
    await ledger.close();
    log.info('host stopped');
    return lost.flat();
  }

  /** A timed decision runs on while the agent reads the guide or corrects a call, so those replies tell the time too. */
  #withTimeLeft(reply: Reply, game = ''): Reply {
    const view = reply.body.rev === undefined ? this.services.seats.find(game)?.seat.reader.last?.view : undefined;
    const left = view && secondsLeft(view, Date.now());
    if (!left) return reply;
    return { ...reply, body: { ...reply.body, secondsLeft: left }, text: `${reply.text}\n! ${left}s left to decide` };
  }

  /** A new version may not load. A call that would be the first to rely on it waits until that is known. */
  #settling(op: OperationName, { games = [] }: Client, raw: unknown): Promise<void>[] {
    const { registry, seats } = this.services;
    const named = isObject(raw) && typeof raw.game === 'string' && raw.game.trim() ? [raw.game.trim()] : games;
    const wanted =
      op === 'games' && games.length === 0
        ? registry.all().flatMap(({ id, isOnTrial }) => (isOnTrial ? id : []))
        : named;
    return wanted.flatMap((game) => {
      const seat = parseSeat(game);
      return (seat && (op === 'games' || !seats.find(seat.name)) && registry.settling(seat.packId)) || [];
    });
  }

  #ownerHandler(op: string): OwnerHandler | undefined {
    const open = own(this.#doors, op);
    return open ? (request, args) => open(this, request, args) : own(OWNER_HANDLERS, op);
  }

  async #dispatch(
    client: Client,
    op: string,
    raw: unknown,
    options: CallOptions & Pick<Request, 'progress'>,
  ): Promise<Reply> {
    if (this.#stopping) throw fault('HOST_RESTARTED', 'The host is stopping, so nothing was done.');
    const { services } = this;
    services.confirmHome();
    const { signal = new AbortController().signal, progress } = options;
    const forOwner = options.owner ? this.#ownerHandler(op) : undefined;
    // A person must be able to take over and play even while config.json is broken.
    const callMs = (forOwner || client.person ? services.config.last : services.config.read()).callSeconds * 1000;
    const request: Request = {
      services,
      client,
      owner: options.owner,
      signal,
      progress,
      deadline: systemClock.now() + callMs,
    };
    const settling = isOperation(op) ? this.#settling(op, client, raw) : [];
    if (settling.length > 0) await Promise.all(settling);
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
