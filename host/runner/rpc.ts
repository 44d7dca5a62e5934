import { GameError, isGameError, messageOf } from '../../core/protocol/errors.ts';

export interface Failure {
  /** Absent for anything but a GameError. */
  code?: string;
  message: string;
  detail?: Record<string, unknown>;
  stack?: string;
}

export type Message =
  | { id?: number; method: string; args: unknown[] }
  | { id: number; result?: unknown; failure?: Failure };

type Methods<Api> = { [Name in keyof Api]: (...args: never[]) => unknown };
export type ArgsOf<Method> = Method extends (...args: infer Args) => unknown ? Args : never;
export type ResultOf<Method> = Method extends (...args: never[]) => infer Result ? Awaited<Result> : never;

const callSites = new WeakMap<object, Error>();

/** If the host does not allow this call, the refusal will name the pack's line that made it. */
export function withCallSite<Value>(call: Promise<Value>): Promise<Value> {
  const site = new Error();
  return call.catch((error: unknown) => {
    if (isGameError(error) && error.code === 'NOT_ALLOWED') callSites.set(error, site);
    throw error;
  });
}

export function describeFailure(error: unknown): Failure {
  if (isGameError(error))
    return {
      code: String(error.code),
      message: error.message,
      detail: error.detail,
      stack: callSites.get(error)?.stack,
    };
  return { message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

export function revive({ code = 'INTERNAL', message, detail }: Failure): Error {
  return new GameError(code, message, detail);
}

/** Calls in both directions between a host and a runner, over any channel that keeps order. */
export class Rpc<Remote extends Methods<Remote>> {
  readonly #send: (message: Message) => void;
  readonly #local: object;
  readonly #revive: (failure: Failure) => Error;
  readonly #pending = new Map<number, { resolve: (value: never) => void; reject: (error: Error) => void }>();
  #ids = 0;
  #ended?: Error;

  constructor(send: (message: Message) => void, local: object, errorOf = revive) {
    this.#send = send;
    this.#local = local;
    this.#revive = errorOf;
  }

  get pending(): number {
    return this.#pending.size;
  }

  call<Name extends keyof Remote & string>(
    method: Name,
    ...args: ArgsOf<Remote[Name]>
  ): Promise<ResultOf<Remote[Name]>> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      const id = ++this.#ids;
      this.#send({ id, method, args });
      this.#pending.set(id, { resolve, reject });
    });
  }

  tell<Name extends keyof Remote & string>(method: Name, ...args: ArgsOf<Remote[Name]>): void {
    if (!this.#ended) this.#send({ method, args });
  }

  receive(message: Message): void {
    if ('method' in message) return void this.#serve(message);
    const waiter = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.failure) waiter?.reject(this.#revive(message.failure));
    else waiter?.resolve(message.result as never);
  }

  end(error: Error): void {
    this.#ended ??= error;
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
  }

  async #serve({ id, method, args }: Extract<Message, { method: string }>): Promise<void> {
    try {
      const handler = (this.#local as Record<string, (...args: unknown[]) => unknown>)[method];
      // JSON turns an argument that was left out into null.
      const result = await handler?.(...args.map((arg) => arg ?? undefined));
      if (id !== undefined) this.#send({ id, result });
    } catch (error) {
      if (id !== undefined) this.#send({ id, failure: describeFailure(error) });
    }
  }
}
