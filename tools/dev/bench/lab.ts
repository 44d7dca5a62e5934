import { execFile, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { hashOf, LOCK_FILE, lockOf, lockText } from '../../../core/packaging/lock.ts';
import { HOST_FILE, type HostFile } from '../../../core/protocol/wire.ts';
import { CLI_FILE } from '../../../host/paths.ts';
import { LEDGER_FILE } from '../../../host/storage/ledger-file.ts';
import { stopHost } from '../../cli/commands/stop.ts';
import { StdioClient } from './stdio.ts';

export type Files = Record<string, string>;

// Extra certificates add tens of milliseconds to every Node process, on both sides of every ratio.
const { NODE_EXTRA_CA_CERTS: _certificates, ...inherited } = process.env;
export const BASE_ENV = Object.fromEntries(
  Object.entries(inherited).filter(([name]) => !/^(GAMEHOST_|npm_)/.test(name)),
);

export function writeFiles(dir: string, files: Files): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

/** The files with their lock, and its hash. */
export function locked(files: Files): { files: Files; hash: string } {
  const lock = lockOf(new Map(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])));
  return { files: { ...files, [LOCK_FILE]: lockText(lock) }, hash: hashOf(lock) };
}

/** Throwaway folders, homes and processes, all gone after `close`. */
export class Lab {
  readonly #root = mkdtempSync(join(tmpdir(), 'gamehost-bench-'));
  readonly #cleanUps: (() => unknown)[] = [];

  folder(): string {
    return mkdtempSync(join(this.#root, 'f'));
  }

  defer(cleanUp: () => unknown): void {
    this.#cleanUps.unshift(cleanUp);
  }

  home(env: NodeJS.ProcessEnv = {}): Home {
    const home = new Home(this, env);
    this.defer(() => home.stop());
    return home;
  }

  server(args: string[], env: NodeJS.ProcessEnv = BASE_ENV): StdioClient {
    const client = new StdioClient(args, env);
    this.defer(() => client.close());
    return client;
  }

  /** Starts a program that keeps running, and gives the lines that it prints. */
  start(program: string, args: string[], env: NodeJS.ProcessEnv = BASE_ENV): () => Promise<string> {
    const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    this.defer(() => child.kill());
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    return async () => {
      const line = await lines.next();
      if (line.done) throw new Error(`${args.join(' ')} has ended`);
      return line.value;
    };
  }

  async close(): Promise<void> {
    for (const cleanUp of this.#cleanUps) await cleanUp();
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }
}

export class Home {
  readonly dir: string;
  readonly env: NodeJS.ProcessEnv;
  readonly #lab: Lab;

  constructor(lab: Lab, env: NodeJS.ProcessEnv) {
    this.#lab = lab;
    this.dir = lab.folder();
    this.env = { ...BASE_ENV, ...env, GAMEHOST_HOME: this.dir };
  }

  get hostPid(): number {
    return (JSON.parse(readFileSync(join(this.dir, HOST_FILE), 'utf8')) as HostFile).pid;
  }

  install(id: string, files: Files): this {
    writeFiles(join(this.dir, 'games', id), locked(files).files);
    return this;
  }

  /** Before a ledger is put in. A host that finds one with no lock first waits to see if another is at work. */
  async useOnce(): Promise<void> {
    await this.run('games');
    await this.stop();
    for (const end of ['', '-wal', '-shm']) rmSync(join(this.dir, LEDGER_FILE + end), { force: true });
  }

  mcp(...args: string[]): Promise<StdioClient> {
    return this.#lab.server([CLI_FILE, 'mcp', ...args], this.env).open();
  }

  /** Rejects unless the command succeeds. */
  async run(...args: string[]): Promise<string> {
    return (await promisify(execFile)(process.execPath, [CLI_FILE, ...args], { env: this.env, maxBuffer: 2 ** 28 }))
      .stdout;
  }

  start(...args: string[]): () => Promise<string> {
    return this.#lab.start(process.execPath, [CLI_FILE, ...args], this.env);
  }

  async stop(): Promise<void> {
    await stopHost(this.dir);
  }
}
