import { explain, fault } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import type { Answer, Hello, Request, Response } from '../../core/protocol/wire.ts';
import type { Wire } from './dial.ts';
import { reachHost } from './reach.ts';

export interface CallOptions {
  signal?: AbortSignal;
  progress?: (text: string) => void;
}

/** The reply to a call that a dying host took with it. It is never sent again: it may have been carried out. */
export function lostAnswer(mayHaveActed: boolean): Omit<Answer, 'id'> {
  const code = 'HOST_RESTARTED';
  const message = explain({
    code,
    message: `The host ended during this call${mayHaveActed ? ', so its outcome is not known' : ''}.`,
  });
  const outcome = mayHaveActed ? 'unknown' : undefined;
  return { body: { ok: false, outcome, code, message }, text: `${outcome ?? 'error'} ${code}: ${message}` };
}

export function tooLarge(): Error {
  return fault('TOO_LARGE', `A call has at most ${LIMITS.requestBytes} bytes.`);
}

/** Calls the host's operations over the local socket. It connects on first use, and again after the host has gone. */
export class Channel {
  readonly #reach: () => Promise<Wire>;
  readonly #pending = new Map<number, { op: string; answered: (answer: Omit<Answer, 'id'>) => void } & CallOptions>();
  #wire?: Promise<Wire>;
  #ids = 0;

  constructor(home: string, hello: Hello, reach = () => reachHost(home, hello)) {
    this.#reach = reach;
  }

  connect(): Promise<Wire> {
    return (this.#wire ??= this.#reach().then(
      (wire) => this.#listenTo(wire),
      (error: unknown) => {
        this.#wire = undefined;
        throw error;
      },
    ));
  }

  async call(op: string, args: object = {}, { signal, progress }: CallOptions = {}): Promise<Omit<Answer, 'id'>> {
    const id = ++this.#ids;
    const line = JSON.stringify({ id, op, args } satisfies Request);
    if (Buffer.byteLength(line) > LIMITS.requestBytes) throw tooLarge();
    const wire = await this.connect();
    signal?.throwIfAborted();
    const cancel = () => wire.send({ cancel: id } satisfies Request);
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((answered) => {
        this.#pending.set(id, { op, answered, progress });
        wire.socket.write(`${line}\n`);
      });
    } finally {
      signal?.removeEventListener('abort', cancel);
    }
  }

  async close(): Promise<void> {
    const wire = await this.#wire?.catch(() => undefined);
    wire?.socket.destroy();
    await wire?.closed;
  }

  #listenTo(wire: Wire): Wire {
    wire.onLine = (line) => {
      const response = JSON.parse(line.toString()) as Response;
      const call = this.#pending.get(response.id);
      if ('progress' in response) return call?.progress?.(response.progress);
      this.#pending.delete(response.id);
      call?.answered(response);
    };
    void wire.closed.then(() => {
      this.#wire = undefined;
      for (const { op, answered } of this.#pending.values()) answered(lostAnswer(op === 'act' || op === 'flow'));
      this.#pending.clear();
    });
    return wire;
  }
}
