import { mainLinkOf, traitsOf } from '../../core/packaging/link-traits.ts';
import { isOutsideRange, refuseUnfitGame } from '../../core/packaging/versions.ts';
import { asGameError, fault, type GameError } from '../../core/protocol/errors.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { LinkSet } from '../links/link-set.ts';
import type { Supervisor } from '../runner/supervisor.ts';

interface Parts {
  manifest: () => Manifest;
  settings: () => JsonObject;
  links: () => LinkSet;
  supervisor: Supervisor;
  changed: () => void;
}

/** Whether a seat has greeted its game on the present link, and found its version in range or accepted. */
export class Connection {
  readonly #parts: Parts;
  #greeting?: Promise<void>;
  #redial?: NodeJS.Timeout;
  #barred?: GameError;
  isUp = false;
  hasBeenUp = false;
  /** Rises each time the main link is lost. */
  count = 0;
  /** Undefined for a game that reports none. */
  version?: string;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get isGreeting(): boolean {
    return this.#greeting !== undefined;
  }

  get isUntested(): boolean {
    return isOutsideRange(this.#parts.manifest(), this.version);
  }

  /** Before a write, `sure` also greets an HTTP game again if it could have been replaced since. */
  async ensure(sure = false): Promise<void> {
    if (this.#barred) throw this.#barred;
    if (this.isUp && !(sure && this.#parts.links().main?.mayBeAnother)) return;
    await (this.#greeting ??= this.#greet().finally(() => (this.#greeting = undefined)));
  }

  /** The link stands, but the pack has to greet the game again. */
  forget(): void {
    this.isUp = false;
  }

  lost(reason: string, code?: number): void {
    const { links, supervisor, changed } = this.#parts;
    const wasUp = this.isUp;
    this.isUp = false;
    this.count++;
    supervisor.notify((runner) => runner.call('adopt', { live: {}, connected: false })).catch(() => {});
    const { reconnect } = links().mainName ? links().spec() : {};
    if (code !== undefined && reconnect?.never?.includes(code)) {
      this.#barred = fault(
        'NOT_CONNECTED',
        `The seat stays off, because ${reason}. To connect again, close it with control.`,
      );
    } else if (wasUp && reconnect) this.#redialIn(reconnect.minMs ?? 500, reconnect.maxMs ?? 10_000);
    if (wasUp) changed();
  }

  close(): void {
    this.#barred = fault('STOPPED', 'The seat is closed.');
    clearTimeout(this.#redial);
  }

  async #greet(): Promise<void> {
    const { links, supervisor, manifest, settings, changed } = this.#parts;
    const { count } = this;
    try {
      await supervisor.ready();
      if (traitsOf(mainLinkOf(manifest())).listens) await links().open();
      const greeted = (await supervisor.call('hook', 'connect', [])) as
        | { version?: string | number | null }
        | undefined;
      const { main } = links();
      if (main && !main.isOpen && count !== this.count)
        throw fault('LINK_LOST', 'The link was lost while the game was being greeted.');
      if (main) await links().open();
      this.version = greeted?.version?.toString();
      refuseUnfitGame(manifest(), this.version, settings());
      const greetedOn = this.count;
      await supervisor.call('adopt', { connected: true });
      if (greetedOn !== this.count) throw fault('LINK_LOST', 'The link was lost while the game was being greeted.');
      if (main?.mayBeAnother) main.mayBeAnother = false;
      this.isUp = this.hasBeenUp = true;
      changed();
    } catch (error) {
      const why = asGameError(error);
      // An HTTP game has no connection to spoil, and one failed greeting must not look like a restart.
      const { main } = links();
      if (main && (!traitsOf(links().spec()).connectionless || why.code === 'GAME_VERSION')) main.close(why.message);
      this.isUp = false;
      throw why;
    }
  }

  #redialIn(ms: number, maxMs: number): void {
    clearTimeout(this.#redial);
    if (this.#barred) return;
    const again = (error: unknown) =>
      asGameError(error).code === 'GAME_VERSION' || this.#redialIn(Math.min(maxMs, ms * 2), maxMs);
    this.#redial = setTimeout(() => void this.ensure().catch(again), ms * (0.8 + Math.random() * 0.4)).unref();
  }
}
