import type { OpenOptions } from '../../core/pack/index.ts';
import { undeliverable } from '../../core/play/delivery.ts';
import type { Delivery } from '../../core/play/ports.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { Mutex } from '../../core/util/time.ts';
import type { LinkSpec } from '../../schemas/types/manifest.js';
import { Garbled, type Encoding } from './encoding.ts';
import { opensWithGreeting } from './framing.ts';
import { type HostLink, type LinkEvents, type Outgoing } from './link.ts';
import { Pacer, type Ticket } from './pacer.ts';
import { Pairing } from './pairing.ts';
import type { ProcessExit } from './process-exit.ts';
import type { Transport } from './transports.ts';

/** Beyond this, the link stops reading until the pack has caught up, so a flood stays in the game's own buffers. */
const BACKLOG = { frames: 256, bytes: 16 * 1024 * 1024 };

interface StreamEvents extends LinkEvents {
  /** With `isMissed`, the game meant the frame and no request has failed for it, so the view may be out of date. */
  unreadable(why: string, isMissed: boolean): void;
}

/** All that ends with one connection. */
interface Connection {
  transport: Transport;
  pacer: Pacer;
  pairing?: Pairing;
  decoding: Mutex;
  backlog: { frames: number; bytes: number; paused: boolean };
  heardAt: number;
  awaitsGreeting: boolean;
  beat?: NodeJS.Timeout;
}

/** A link over a WebSocket, a TCP socket or a child process. */
export class StreamLink implements HostLink {
  readonly #spec: LinkSpec;
  readonly #encoding: Encoding;
  readonly #dial: (options: OpenOptions) => Promise<Transport>;
  readonly #events: StreamEvents;
  #connection?: Connection;
  #opening?: Promise<void>;
  #closings = 0;

  constructor(
    spec: LinkSpec,
    encoding: Encoding,
    dial: (options: OpenOptions) => Promise<Transport>,
    events: StreamEvents,
  ) {
    this.#spec = spec;
    this.#encoding = encoding;
    this.#dial = dial;
    this.#events = events;
  }

  get isOpen(): boolean {
    return this.#connection !== undefined;
  }

  get pairs(): boolean {
    return this.#spec.pair !== undefined;
  }

  get isMidFrame(): boolean {
    return this.#connection?.transport.isMidFrame?.() ?? false;
  }

  async open(options: OpenOptions): Promise<void> {
    if (this.#connection) return;
    const closings = this.#closings;
    this.#opening ??= this.#dial(options)
      .then((transport) => (closings === this.#closings ? this.attach(transport) : transport.close()))
      .finally(() => (this.#opening = undefined));
    // A game may have dialled in while the port was being opened.
    await this.#opening.catch((error: unknown) => {
      if (!this.#connection) throw error;
    });
  }

  attach(transport: Transport): void {
    const { pair, beat } = this.#spec;
    const connection: Connection = {
      transport,
      pacer: new Pacer(this.#spec),
      pairing: pair && new Pairing(pair),
      decoding: new Mutex(),
      backlog: { frames: 0, bytes: 0, paused: false },
      heardAt: performance.now(),
      awaitsGreeting: opensWithGreeting(this.#spec.framing),
    };
    this.#connection = connection;
    if (beat) connection.beat = setInterval(() => this.#beat(connection, beat), beat.ms);
    transport.start({
      message: (body) => this.#arrived(connection, body),
      // Frames that are still being decoded came before the end.
      closed: (...end) => void connection.decoding.run(async () => this.#end(connection, ...end)),
    });
  }

  exchange(outgoing: Outgoing): Delivery {
    const connection = this.#connection;
    if (!connection) return undeliverable(fault('NOT_CONNECTED', 'The link to the game is closed.'));
    return connection.pacer.enqueue(outgoing.paired && this.pairs, (ticket) =>
      this.#write(connection, outgoing, ticket),
    );
  }

  close(reason: string): void {
    this.#closings++;
    if (this.#connection) this.#end(this.#connection, reason);
  }

  #write(connection: Connection, { frame, paired, action, match }: Outgoing, ticket: Ticket): void | Promise<void> {
    const stamped = paired ? connection.pairing?.stamp(frame) : undefined;
    const write = (body: Buffer) => {
      if (connection !== this.#connection) throw fault('NOT_CONNECTED', 'The link to the game is closed.');
      if (!ticket.commit()) return;
      connection.transport.write(body, this.#encoding.binary);
      if (!stamped) ticket.resolve(undefined);
      else if (!connection.pairing?.expect(stamped.id, { ...ticket, action, match }))
        this.#end(connection, 'the game has stopped answering');
    };
    const body = this.#encoding.encode(stamped ? stamped.frame : frame);
    return body instanceof Promise ? body.then(write) : write(body);
  }

  #beat(connection: Connection, { frame, silenceMs = Infinity }: NonNullable<LinkSpec['beat']>): void {
    if (!connection.backlog.paused && performance.now() - connection.heardAt > silenceMs) {
      return this.#end(connection, `the game was silent for ${silenceMs} ms`);
    }
    const { receipt } = connection.pacer.enqueue(false, (ticket) =>
      this.#write(connection, { frame, paired: true }, ticket),
    );
    receipt.then((reply) => (reply === undefined ? undefined : this.#events.frame(reply))).catch(() => {});
  }

  #arrived(connection: Connection, body: Buffer): void {
    if (connection !== this.#connection) return;
    connection.heardAt = performance.now();
    const pairing = connection.awaitsGreeting ? undefined : connection.pairing;
    connection.awaitsGreeting = false;
    const dispatch = (frame: unknown) =>
      connection !== this.#connection || pairing?.claim(frame) ? undefined : this.#events.frame(frame);
    const unreadable = (error: unknown) => {
      const why = fault('BAD_FRAME', `The game's reply cannot be read: ${messageOf(error)}`);
      const isMeant = error instanceof Garbled;
      const isRefusedToItsAsker = pairing?.claimUnreadable(why, isMeant ? error.frame : undefined);
      this.#events.unreadable(messageOf(error), isMeant && !isRefusedToItsAsker);
    };
    let handled: Promise<unknown> | undefined;
    try {
      const frame = this.#encoding.decode(body);
      if (frame instanceof Promise) {
        frame.catch(() => {});
        const inOrder = connection.decoding.run(() =>
          frame.then(
            (decoded: unknown) => [dispatch(decoded)],
            (error: unknown) => [unreadable(error)],
          ),
        );
        handled = inOrder.then(([received]) => received);
      } else handled = dispatch(frame);
    } catch (error) {
      unreadable(error);
    }
    if (handled) void this.#backlog(connection, body.length, handled);
  }

  async #backlog(connection: Connection, bytes: number, handled: Promise<unknown>): Promise<void> {
    const { backlog, transport } = connection;
    backlog.frames++;
    backlog.bytes += bytes;
    if (!backlog.paused && (backlog.frames > BACKLOG.frames || backlog.bytes > BACKLOG.bytes)) {
      backlog.paused = true;
      transport.pause();
    }
    await handled.catch(() => {});
    backlog.frames--;
    backlog.bytes -= bytes;
    if (backlog.paused && backlog.frames <= BACKLOG.frames / 2 && backlog.bytes <= BACKLOG.bytes / 2) {
      backlog.paused = false;
      connection.heardAt = performance.now();
      transport.resume();
    }
  }

  #end(connection: Connection, reason: string, code?: number, exit?: ProcessExit): void {
    if (connection !== this.#connection) return;
    this.#connection = undefined;
    clearInterval(connection.beat);
    connection.transport.close();
    const lost = fault('LINK_LOST', `The link was lost: ${reason}.`, { closeCode: code });
    connection.pacer.dropAll(lost);
    connection.pairing?.rejectAll(lost);
    this.#events.closed(reason, code, exit);
  }
}
