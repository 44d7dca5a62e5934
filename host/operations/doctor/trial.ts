import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { asGameError } from '../../../core/protocol/errors.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import { packIdOf } from '../../../core/protocol/seat-name.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import { within } from '../../../core/util/time.ts';
import { listen } from '../../links/listener.ts';
import type { Transport } from '../../links/transports.ts';
import { PackInstance } from '../../matches/pack-instance.ts';
import type { Listing } from '../../packs/catalogue.ts';
import type { LockedPack } from '../../packs/folder.ts';
import { writePack } from '../../packs/store.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Environment } from '../../processes/environment.ts';
import { Endpoints } from '../../seats/endpoints.ts';
import { type OpenSeat, type Seats } from '../../seats/seats.ts';
import type { FullConfig } from '../../storage/config.ts';
import type { Ledger } from '../../storage/ledger.ts';
import { NO_LOG } from '../../storage/log.ts';
import { Redactor } from '../../storage/redactor.ts';
import { fine, note, type Diagnosis } from './diagnosis.ts';
import { checkGame } from './game.ts';

/** What the doctor looks at. */
export interface Patient {
  home: string;
  ledger: Ledger;
  redactor: Redactor;
  /** Absent when no host is running. */
  seats?: Seats;
  /** The folders under `dev`, which hide any other pack of their id. */
  lent?: ReadonlyMap<string, Listing>;
}

interface Trial {
  seat: string;
  pack: LockedPack;
  settings: JsonObject;
  limits: FullConfig;
  env?: Environment;
}

/** Games that dial in try again every few seconds. */
const DIAL_IN_MS = 4_000;

/** Plays the part of a seat just long enough to read, from a copy of the pack and with nothing kept. */
export async function tryGame(patient: Patient, { pack, ...trial }: Trial): Promise<Diagnosis[]> {
  const dir = mkdtempSync(join(tmpdir(), 'gamehost-doctor-'));
  try {
    writePack(dir, pack);
    return await new TrialSeat(patient, { ...trial, pack: { ...pack, dir } }).check();
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

class TrialSeat {
  readonly #instance: PackInstance;
  readonly #name: string;
  readonly #seats?: Seats;
  readonly #listeners = new Map<string, Promise<() => void>>();
  readonly #findings: Diagnosis[] = [];
  #dialledIn = () => {};

  constructor({ home, ledger, redactor, seats }: Patient, trial: Trial & { pack: { dir: string } }) {
    const endpoints = seats?.endpoints ?? new Endpoints(ledger);
    this.#name = trial.seat;
    this.#seats = seats;
    this.#instance = new PackInstance({
      ...trial,
      home,
      redactor: new Redactor((secret) => redactor.hide(secret)),
      log: NO_LOG,
      store: ledger.seat(trial.seat),
      diagnosing: true,
      claim: (address) => endpoints.claim(trial.seat, address, true),
      listen: (link, address) => this.#listen(link, address),
    });
  }

  async check(): Promise<Diagnosis[]> {
    let gaveWay = false;
    // A game may allow one connection, and an agent's comes first.
    const giveWay = ({ name }: OpenSeat) => {
      if (packIdOf(name) !== packIdOf(this.#name)) return;
      gaveWay = true;
      this.#close();
    };
    this.#seats?.on('opened', giveWay);
    try {
      const checks = await checkGame(this.#instance, () => this.#read());
      if (gaveWay) return [note('read', 'An agent began to play, so the doctor gave way.', 'Run the doctor again.')];
      return [...this.#findings, ...checks];
    } finally {
      this.#seats?.off('opened', giveWay);
      this.#close();
    }
  }

  async #read() {
    const dialledIn = new Promise<void>((resolve) => (this.#dialledIn = resolve));
    try {
      return await this.#instance.game.read();
    } catch (error) {
      if (this.#listeners.size === 0 || asGameError(error).code !== 'NOT_CONNECTED') throw error;
      await within(systemClock, DIAL_IN_MS, dialledIn);
      return this.#instance.game.read();
    }
  }

  async #listen(link: string, address: string): Promise<void> {
    if (this.#listeners.has(address)) return;
    const { links, settings } = this.#instance;
    const { origins = '', refusePaths, maxFrameBytes: maxBytes = LIMITS.frameBytes } = links.spec(link);
    const connected = (transport: Transport) => {
      if (links.link(link).isOpen) return transport.close();
      links.attach(link, transport);
      this.#dialledIn();
    };
    const refused = (why: string) =>
      void this.#findings.push(
        note(
          'port',
          `While listening, ${why}.`,
          origins
            ? `If that is the game, add it to the setting ${origins}.`
            : 'If that is the game, its link needs "origins".',
        ),
      );
    const listening = listen({
      address,
      maxBytes,
      refusePaths,
      connected,
      refused,
      origins: () => (settings[origins] ?? []) as string[],
    });
    this.#listeners.set(address, listening);
    await listening;
    this.#findings.push(fine('port', `${address} is free to listen on.`));
  }

  #close(): void {
    this.#instance.close();
    for (const listening of this.#listeners.values()) listening.then((stop) => stop()).catch(() => {});
  }
}
