import { isAnyArrayBuffer } from 'node:util/types';
import { drawAlbum } from '../../core/observation/album.ts';
import type { Pack, Pictured, Player } from '../../core/pack/index.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { PackContext } from './context.ts';
import { Playing } from './playing.ts';
import type { HookName, HostApi, PlayerMethod, RunnerApi, RunnerMessage, Setup } from './protocol.ts';
import { describeFailure, Rpc, type Message } from './rpc.ts';

const HANDOVER_PATIENCE_MS = 5_000;
const ALBUM_MS = 50;

interface Surroundings {
  send: (message: RunnerMessage) => void;
  load: (setup: Setup) => Pack;
  /** The pack has no timer, socket or child of its own at work. */
  isIdle: () => boolean;
}

/** The runner's side of the protocol, wherever it runs. Gives the function that takes the host's messages. */
export function servePack({ send, load, isIdle }: Surroundings): (message: Message) => void {
  let pack: Pack;
  let context: PackContext;
  let playing: Playing;
  let mainLink: string | undefined;
  let isConfined = true;
  const receiving = new Set<Promise<unknown>>();

  function playerFor(run: number, memory: JsonObject): Player {
    const relay =
      (method: PlayerMethod) =>
      (...args: unknown[]) =>
        host.call('play', run, method, args) as Promise<never>;
    return {
      settings: context.ctx.settings as JsonObject,
      memory,
      observe: relay('observe'),
      act: relay('act'),
      attempt: relay('attempt'),
      wait: relay('wait'),
      waitAtMost: relay('waitAtMost'),
      holds: relay('holds'),
      async request(link, frame) {
        if ((link ?? mainLink) === mainLink) throw new Error('a script reaches the main link only through actions');
        return context.ctx.link(link).request(frame);
      },
      progress: (text) => host.tell('play', run, 'progress', [text]),
    };
  }

  function codec(): NonNullable<Pack['codec']> {
    if (!pack.codec) throw new Error('a link has "encoding": "codec", but the pack has no codec');
    return pack.codec;
  }

  /** A Buffer would hand confined code Node's shared pool. */
  function bytesOf(base64: string): Uint8Array {
    const bytes = Buffer.from(base64, 'base64');
    return isConfined ? new Uint8Array(bytes) : bytes;
  }

  const api: RunnerApi = {
    load(setup) {
      context = new PackContext(host, setup);
      ({ mainLink, isConfined } = setup);
      pack = load(setup);
      playing = new Playing(pack, context);
      return { hooks: Object.keys(pack) as HookName[], scripts: Object.keys(pack.flows ?? {}) };
    },
    adopt({ states = [], ...memory }) {
      context.adopt(memory);
      playing.states.adopt(states);
    },
    async handOver() {
      await Promise.race([
        Promise.allSettled(receiving),
        new Promise((resolve) => setTimeout(resolve, HANDOVER_PATIENCE_MS)),
      ]);
      return { ...context.memory(), states: playing.states.copies() };
    },
    memoryIfIdle: () => (isIdle() ? context.memory() : undefined),
    ping() {},
    hook(name, args, seat) {
      const hook = pack[name] as ((...all: unknown[]) => unknown) | undefined;
      const result = context.beside(() => hook?.call(pack, context.ctxOf(seat), ...args));
      if (name !== 'receive' || !(result instanceof Promise)) return result;
      receiving.add(result);
      return result.finally(() => receiving.delete(result));
    },
    read: (order) => playing.read(order),
    readAndPrepare: (order) => playing.readAndPrepare(order),
    prepare: (order) => playing.prepare(order),
    translate: (...args) => playing.translate(...args),
    judge: (attempt) => playing.judge(attempt),
    conclude: (...args) => playing.conclude(...args),
    encode(frame) {
      const bytes = codec().encode(frame);
      // Buffer.from would make an empty frame of a DataView.
      if (bytes === undefined || bytes === null || (bytes.length === undefined && !isAnyArrayBuffer(bytes)))
        throw new Error('codec.encode must return a Uint8Array');
      return Buffer.from(bytes).toString('base64');
    },
    decode: (bytes) => codec().decode(bytesOf(bytes)),
    picture: (seen) => pack.picture?.(seen),
    album(views) {
      const until = Date.now() + ALBUM_MS;
      const draw = (seen: Pictured) => pack.picture?.(seen);
      return drawAlbum(views, draw, () => Date.now() < until);
    },
    importFlows: (text) => pack.importFlows?.(text),
    async script(run, name, args, memory) {
      try {
        const script = pack.flows?.[name];
        if (!script) throw new Error(`the pack has no script flows.${name}`);
        return { result: (await script(playerFor(run, memory), args)) ?? undefined, memory };
      } catch (error) {
        return { failure: describeFailure(error), memory };
      }
    },
  };

  const host: Rpc<HostApi> = new Rpc((message) => send({ ...message, effects: context?.takeEffects() }), api);
  return (message) => host.receive(message);
}
