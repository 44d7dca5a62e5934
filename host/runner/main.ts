import { createJiti } from 'jiti';
import type { Pack, Player } from '../../core/pack/index.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { PackContext } from './context.ts';
import type { HookName, HostApi, PlayerMethod, RunnerApi, RunnerMessage, Setup } from './protocol.ts';
import { describeFailure, Rpc, type Message } from './rpc.ts';
import { stepOf, verdictOn } from './step.ts';

/** The runner: a child process in which one seat's pack code runs. */

const HANDOVER_PATIENCE_MS = 5_000;
/** What a runner has open itself: its output and its channel to the host. */
const OWN_RESOURCES = new Set(['PipeWrap', 'Immediate']);

let pack: Pack;
let context: PackContext;
const receiving = new Set<Promise<unknown>>();

function loadPack({ code, mainFile, packages }: Setup): Pack {
  // The host has compiled the locked bytes, so jiti needs neither Babel nor a cache on disk.
  const options = { transform: ({ source }: { source: string }) => ({ code: source }), nativeModules: packages };
  const jiti = createJiti(mainFile, { ...options, fsCache: false, interopDefault: false });
  const exported = jiti.evalModule(code, { filename: mainFile, ext: '.ts', forceTranspile: true }) as {
    default?: Pack;
  } & Pack;
  const loaded = exported.default ?? exported;
  const missing = (['read', 'view', 'prepare'] as const).filter((name) => typeof loaded[name] !== 'function');
  if (missing.length > 0) throw new Error(`its default export has no ${missing.join(', ')}; export definePack({...})`);
  return loaded;
}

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
    progress: (text) => host.tell('play', run, 'progress', [text]),
  };
}

const api: RunnerApi = {
  load(setup) {
    context = new PackContext(host, setup);
    pack = loadPack(setup);
    return { hooks: Object.keys(pack) as HookName[], scripts: Object.keys(pack.flows ?? {}) };
  },
  adopt: (memory) => context.adopt(memory),
  async handOver() {
    await Promise.race([
      Promise.allSettled(receiving),
      new Promise((resolve) => setTimeout(resolve, HANDOVER_PATIENCE_MS)),
    ]);
    return context.memory();
  },
  memoryIfIdle: () =>
    process.getActiveResourcesInfo().every((kind) => OWN_RESOURCES.has(kind)) ? context.memory() : undefined,
  ping() {},
  hook(name, args) {
    const hook = pack[name] as ((...all: unknown[]) => unknown) | undefined;
    const result = context.beside(() => hook?.call(pack, context.ctx, ...args));
    if (name !== 'receive' || !(result instanceof Promise)) return result;
    receiving.add(result);
    return result.finally(() => receiving.delete(result));
  },
  async read(attempt, ahead) {
    const state = (await context.reading(ahead, () => pack.read(context.ctx))) ?? null;
    const view = pack.view(state, context.ctx);
    const verdict = attempt && view?.status !== 'busy' ? verdictOn(pack, stepOf(attempt, state)) : undefined;
    return { state: JSON.stringify(state), view, verdict };
  },
  translate: (step, state, first) => pack.translateStep?.(step, JSON.parse(state), context.ctx, JSON.parse(first)),
  prepare: (call, state, key) => context.preparing(() => pack.prepare(context.ctx, call, JSON.parse(state), key)),
  judge: (attempt) => verdictOn(pack, stepOf(attempt)),
  conclude(attempt, verdict, after) {
    const state: unknown = JSON.parse(after);
    pack.concluded?.(context.ctx, stepOf(attempt, state), verdict);
    return pack.view(state, context.ctx);
  },
  encode: (frame) => Buffer.from(codec().encode(frame)).toString('base64'),
  decode: (bytes) => codec().decode(Buffer.from(bytes, 'base64')),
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

function codec(): NonNullable<Pack['codec']> {
  if (!pack.codec) throw new Error('a link has "encoding": "codec", but the pack has no codec');
  return pack.codec;
}

const toHost = process.send?.bind(process);
const host: Rpc<HostApi> = new Rpc(
  (message) => toHost?.({ ...message, effects: context?.takeEffects() } satisfies RunnerMessage),
  api,
);
process.on('message', (message) => host.receive(message as Message));
process.on('disconnect', () => process.exit());
