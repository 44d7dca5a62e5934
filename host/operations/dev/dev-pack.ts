import { fault } from '../../../core/protocol/errors.ts';
import { packIdOf } from '../../../core/protocol/seat-name.ts';
import { launchedSeats, launchFiles, type LaunchFiles } from '../../launch/folder.ts';
import { launchState, stopGame } from '../../launch/launched.ts';
import { holdCompiler } from '../../packs/compile.ts';
import type { StoredPack } from '../../packs/store.ts';
import type { Client } from '../../seats/client.ts';
import type { Services } from '../services.ts';
import { News } from './news.ts';

const CLOSE_MS = 2_000;

/** An open seat plays on without its pack, so only closing it ends the pack's code. */
export async function closeSeats({ seats }: Services, packId: string): Promise<void> {
  await Promise.all(seats.all(packId).map((open) => seats.close(open, CLOSE_MS)));
}

/** An unlocked pack that runs for as long as the command that lent it stays connected. */
export class DevPack {
  static readonly #open = new Map<string, DevPack>();
  readonly #services: Services;
  readonly #client: Client;
  /** The dates of the launches that came before the loan. They only tell launches apart. */
  readonly #earlier: Set<number | undefined>;
  readonly #packId: string;
  readonly #releaseCompiler = holdCompiler();
  #news?: News;

  /** The client's loan of this pack, which begins now if there is none. */
  static of(services: Services, client: Client, packId: string): DevPack {
    const lent = DevPack.#open.get(packId) ?? new DevPack(services, client, packId);
    if (lent.#client !== client) throw fault('USAGE', `Another gamehost dev is running ${packId} in this home.`);
    return lent;
  }

  static held(client: Client, packId: string): DevPack {
    const lent = DevPack.#open.get(packId);
    if (!lent || lent.#client !== client) throw fault('USAGE', `You have not lent ${packId} to the host.`);
    return lent;
  }

  private constructor(services: Services, client: Client, packId: string) {
    this.#services = services;
    this.#client = client;
    this.#packId = packId;
    this.#earlier = new Set([undefined, ...this.#launches().map((files) => launchState(files)?.at)]);
    DevPack.#open.set(packId, this);
    services.calls.on('left', this.#left);
    services.onStop.add(this.#stopLaunchedGames);
  }

  /** They are kept from the first time that this is called. */
  news(): News {
    return (this.#news ??= new News(this.#services, this.#packId));
  }

  /** Resolves once the open seats run this version. If it does not load, they keep the one before and this throws. */
  async serve(pack: StoredPack, dir: string): Promise<void> {
    const { registry, seats } = this.#services;
    registry.lend(this.#packId, { id: this.#packId, origin: 'unlocked', dir, pack });
    const instances = seats.all(this.#packId).map(({ instance }) => instance);
    await Promise.all(instances.map((instance) => instance.swapped()));
    const problem = instances.find(({ swapProblem }) => swapProblem)?.swapProblem;
    if (problem) throw problem;
  }

  async end(): Promise<void> {
    const services = this.#services;
    this.#services.calls.off('left', this.#left);
    this.#news?.close();
    this.#releaseCompiler();
    DevPack.#open.delete(this.#packId);
    const closing = closeSeats(services, this.#packId);
    services.registry.lend(this.#packId, undefined);
    await closing;
    await this.#stopLaunchedGames();
    services.onStop.delete(this.#stopLaunchedGames);
  }

  readonly #left = (client: Client): void => {
    if (client === this.#client) void this.end();
  };

  /** What the unlocked pack started may be its own code. */
  readonly #stopLaunchedGames = async (): Promise<void> => {
    const since = this.#launches().filter((files) => !this.#earlier.has(launchState(files)?.at));
    await Promise.all(since.map(stopGame));
  };

  #launches(): LaunchFiles[] {
    const { home } = this.#services;
    return launchedSeats(home)
      .filter((seat) => packIdOf(seat) === this.#packId)
      .map((seat) => launchFiles(home, seat));
  }
}
