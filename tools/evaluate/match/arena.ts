import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Pack } from '../../../core/pack/index.ts';
import { Host } from '../../../host/operations/host.ts';
import { loadFromStore, type StoredPack } from '../../../host/packs/store.ts';
import { seatEnv } from '../../../host/processes/environment.ts';
import { inProcess } from '../../../host/runner/in-process.ts';
import { loadPack } from '../../../host/runner/load.ts';
import type { Setup } from '../../../host/runner/protocol.ts';
import { sessionClient, type Client } from '../../../host/seats/client.ts';
import { Ledger } from '../../../host/storage/ledger.ts';
import { NO_LOG } from '../../../host/storage/log.ts';
import type { Venue } from '../venue.ts';

const CLOSE_MS = 2_000;

/** A process's copy of each pack, with the loaded instances that no match is using. Their code is warm. */
const packs = new Map<string, { pack: StoredPack; spare: Pack[] }>();

/** A host and a home for one match, so that nothing of another match can be seen in it or bear on it. */
export class Arena {
  readonly host: Host;
  readonly pack: StoredPack;
  readonly venue: Venue;
  readonly #home: string;
  readonly #spare: Pack[];
  readonly #borrowed: Pack[] = [];

  constructor(venue: Venue) {
    const { scratch, hash, origin, config } = (this.venue = venue);
    const kept = packs.get(scratch + hash) ?? { pack: loadFromStore(scratch, hash), spare: [] };
    packs.set(scratch + hash, kept);
    const { pack } = kept;
    this.pack = pack;
    this.#spare = kept.spare;
    const home = (this.#home = mkdtempSync(join(scratch, 'match-')));
    writeFileSync(join(home, 'config.json'), JSON.stringify(config));
    // Only code that came with gamehost may do without a runner to contain it.
    const place = origin === 'bundled' ? inProcess(undefined, (setup) => this.#borrow(setup)) : undefined;
    this.host = new Host({ home, ledger: new Ledger(), log: NO_LOG, place });
    const { id } = pack.manifest;
    this.host.services.registry.lend(id, { id, origin, dir: pack.dir, pack });
  }

  /** `more` is added to the owner's `allow` or `deny`. */
  client(name: string, seat: string, list: 'allow' | 'deny', more: string[]): Client {
    const { settings, env } = this.venue;
    const set = { ...settings, [list]: [...((settings[list] ?? []) as string[]), ...more] };
    return sessionClient({ name, games: [seat], set, env: seatEnv(env), json: true }, name);
  }

  async close(): Promise<void> {
    await this.host.close(CLOSE_MS);
    this.#spare.push(...this.#borrowed);
    rmSync(this.#home, { recursive: true, force: true, maxRetries: 5 });
  }

  #borrow(setup: Setup): Pack {
    const loaded = this.#spare.pop() ?? loadPack(setup);
    this.#borrowed.push(loaded);
    return loaded;
  }
}
