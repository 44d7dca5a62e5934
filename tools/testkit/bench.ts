import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSameFault } from '../../core/observation/faults.ts';
import type { GameFault } from '../../core/pack/player.ts';
import { denialKey, withDenialsAdded } from '../../core/packaging/denial-keys.ts';
import { mainLinkOf, traitsOf } from '../../core/packaging/link-traits.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import { callText } from '../../core/play/journal.ts';
import { fault, GameError } from '../../core/protocol/errors.ts';
import type { Hello } from '../../core/protocol/wire.ts';
import { FrameChanges } from '../../host/links/frame-changes.ts';
import type { Inspection } from '../../host/operations/dev/handlers.ts';
import { readIfPresent } from '../../host/storage/files.ts';
import type { RecordingLine } from '../../schemas/types/recording.js';
import { lend, type Draft } from '../author/lend.ts';
import type { Result } from '../cli/commands/command.ts';
import { stopHost } from '../cli/commands/stop.ts';
import { Channel } from '../client/channel.ts';
import type { GameOptions } from './options.ts';
import type { Start, Target } from './target.ts';

/** A host whose test was killed ends by itself. */
const CONFIG = { idleMinutes: 0.2 };
const DIAL_IN_MS = 30_000;
const POLL_MS = 100;

export function demandOk({ body, text }: Result): void {
  if (!body.ok) throw new GameError(body.code ?? 'INTERNAL', text || (body.message ?? ''));
}

export function recordedLines(file: string): RecordingLine[] {
  const lines = new TextDecoder().decode(readIfPresent(file)).split('\n');
  const changes = new FrameChanges();
  return lines.filter((line) => line.trim()).map((line) => changes.restored(JSON.parse(line) as RecordingLine));
}

/** A throwaway home whose host runs the unlocked pack on one game. */
export class Bench {
  readonly root = mkdtempSync(join(tmpdir(), 'gamehost-test-'));
  readonly home = join(this.root, 'home');
  readonly traceDir = join(this.root, 'trace');
  readonly wireFile = join(this.traceDir, 'wire.jsonl');
  readonly target: Target;
  readonly hello: Hello;
  /** Each distinct fault of the game that a reply has told, with the call that it came with. */
  readonly faults: { fault: GameFault; call: string }[] = [];
  readonly #start: Start;
  readonly #signal?: AbortSignal;
  readonly #channel: Channel;
  #reloads = 0;

  /** With `keepsTraffic`, the wire and the calls go to `traceDir`. */
  static async create(target: Target, options: GameOptions, { keepsTraffic = true } = {}): Promise<Bench> {
    return new Bench(target, await target.start(), options, keepsTraffic);
  }

  private constructor(target: Target, start: Start, { settings, signal }: GameOptions, keepsTraffic: boolean) {
    this.target = target;
    this.#start = start;
    this.#signal = signal;
    const given = [start.settings, settings, { deny: target.denied }].flatMap((each) => Object.entries(each ?? {}));
    const set = { ...withDenialsAdded(given, denialKey), ...(keepsTraffic && { record: this.wireFile }) };
    const trace = keepsTraffic ? this.traceDir : undefined;
    // One name for every channel, so that they share the lease.
    this.hello = { door: 'shell', name: 'the test', games: [this.game], set, env: target.env, trace };
    this.#channel = new Channel(this.home, this.hello);
    mkdirSync(this.home, { mode: 0o700 });
    writeFileSync(join(this.home, 'config.json'), JSON.stringify(CONFIG));
  }

  get draft(): Draft {
    return this.#start.draft;
  }

  get game(): string {
    return this.draft.manifest.id;
  }

  /** The game runs by itself, and the bench starts it. */
  get launches(): boolean {
    return this.#start.launches === true;
  }

  /** Resolves once the game has been seen. */
  async open(): Promise<void> {
    demandOk(await lend(this.#channel, this.draft));
    if (this.launches) await this.launch();
    const dialsIn = traitsOf(mainLinkOf(this.draft.manifest)).listens;
    const patience = performance.now() + (dialsIn ? DIAL_IN_MS : 0);
    let seen = await this.call('observe');
    for (; seen.body.code === 'NOT_CONNECTED' && performance.now() < patience; seen = await this.call('observe'))
      await sleep(POLL_MS);
    demandOk(seen);
  }

  /** A further connection, for replies as JSON. Close it before the bench stops. */
  jsonChannel(): Channel {
    return new Channel(this.home, { ...this.hello, json: true });
  }

  async call(op: string, args: object = {}): Promise<Result> {
    if (this.#signal?.aborted) throw fault('STOPPED', 'The test was interrupted.');
    const reply = await this.#channel.call(op, { game: this.game, ...args }, { signal: this.#signal });
    for (const found of (reply.body.faults as GameFault[] | undefined) ?? [])
      if (!this.faults.some((known) => isSameFault(known.fault, found)))
        this.faults.push({ fault: found, call: 'action' in args ? callText(args as CheckedCall) : op });
    return reply;
  }

  /** The state of the last reply. */
  async inspect(): Promise<Inspection> {
    const reply = await this.call('inspect');
    demandOk(reply);
    return reply.body.inspection as Inspection;
  }

  /** Swaps in a new version that differs in nothing but a file that no code reads. */
  async reload(): Promise<void> {
    const files = new Map(this.draft.files).set('.reloaded', Buffer.from(String(++this.#reloads)));
    demandOk(await lend(this.#channel, { ...this.draft, files }));
  }

  /** Ends the host and the game. The home stays until `remove`. */
  async stop(): Promise<void> {
    try {
      await stopHost(this.home);
      await this.#channel.close();
    } finally {
      await this.#start.stop?.();
    }
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  async launch(): Promise<void> {
    let reply = await this.call('control', { op: 'launch' });
    const wasThere = reply.body.started === false;
    if (wasThere)
      throw fault(
        'LAUNCH_FAILED',
        'A game answers at that address already, and was not played. Close it, or play it there: test takes --real for that, and hunt no --launch.',
      );
    while (reply.body.outcome === 'running') reply = await this.call('control', { op: 'launch' });
    demandOk(reply);
  }
}
