import { compilePack, packageFolders, type Compiled } from '../packs/compile.ts';
import { hasNode } from '../packs/node-need.ts';
import type { StoredPack } from '../packs/store.ts';
import { builtFile } from '../paths.ts';
import { startChild } from '../processes/children.ts';
import { confinedEnv, permissionFlags } from '../processes/confined.ts';
import type { Environment } from '../processes/environment.ts';
import type { RunnerMessage } from './protocol.ts';
import type { Message } from './rpc.ts';

export interface ChannelEvents {
  message(message: RunnerMessage): void;
  printed(stream: 'stdout' | 'stderr', text: string): void;
  /** It could not be started. */
  failed(error: Error): void;
  exited(code: number | null, signal: string | null): void;
}

export interface Channel {
  send(message: Message): void;
  kill(): void;
}

/** Where a pack's code runs. */
export interface RunnerPlace {
  compile(pack: StoredPack): Promise<Pick<Compiled, 'code' | 'sourceMap' | 'findings' | 'externals'>>;
  open(events: ChannelEvents, options: { pack: StoredPack; env: Environment; heapMb: number }): Channel;
}

/** Its last words may still be in the pipe, which a grandchild could hold open for ever. */
const LAST_WORDS_MS = 50;

/** Seats that open at the same time share one compilation. */
const compiledPacks = new WeakMap<StoredPack, Promise<Compiled>>();

function runnerArguments(pack: StoredPack): string[] {
  if (hasNode(pack)) return [builtFile('runner.cjs')];
  const libraries = Object.keys(pack.manifest.packages ?? {}).length > 0 ? packageFolders() : [];
  return [...permissionFlags([builtFile(''), ...libraries]), builtFile('confined-runner.cjs')];
}

/** A process for each runner, which contains the pack's crashes, loops and leaks. */
export const CHILD_PROCESS: RunnerPlace = {
  async compile(pack) {
    const compiled = compiledPacks.get(pack) ?? compilePack(pack.files, pack.manifest, pack.dir, hasNode(pack));
    compiledPacks.set(pack, compiled);
    compiled.catch(() => compiledPacks.delete(pack));
    return compiled;
  },
  open(events, { pack, env, heapMb }) {
    const child = startChild(process.execPath, [`--max-old-space-size=${heapMb}`, ...runnerArguments(pack)], {
      env: hasNode(pack) ? env : confinedEnv(env),
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    for (const stream of ['stdout', 'stderr'] as const)
      child[stream]?.setEncoding('utf8').on('data', (text: string) => events.printed(stream, text));
    child.on('message', (message: RunnerMessage) => events.message(message));
    child.on('error', (error) => events.failed(error));
    child.on('exit', (code, signal) => setTimeout(() => events.exited(code, signal), LAST_WORDS_MS));
    return { send: (message) => void child.send(message, () => {}), kill: () => void child.kill('SIGKILL') };
  },
};
