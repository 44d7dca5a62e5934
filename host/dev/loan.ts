import { fault } from '../../core/errors.ts';
import type { Client } from '../client.ts';
import type { Host } from '../host.ts';
import { launchedSeats, launchFiles } from '../launch/folder.ts';
import { launchState, stopGame } from '../launch/launched.ts';
import { holdCompiler } from '../packs/compile.ts';
import type { StoredPack } from '../packs/store.ts';
import { packIdOf } from '../seats/seats.ts';
import type { Services } from '../services.ts';
import { News } from './news.ts';

const CLOSE_MS = 2_000;

/** An open seat plays on without its pack, so only closing it ends the pack's code. */
export async function closeSeats({ seats }: Services, packId: string): Promise<void> {
  await Promise.all(seats.all(packId).map((open) => seats.close(open, CLOSE_MS)));
}

/** An unlocked pack that runs for as long as the command that lent it stays connected. */
export class Loan {
  static readonly #open = new Map<string, Loan>();
  readonly #host: Host;
  readonly #client: Client;
  readonly #since = Date.now();
  readonly #packId: string;
  readonly #releaseCompiler = holdCompiler();
  #news?: News;

  /** The client's loan of this pack, which begins now if there is none. */
  static of(host: Host, client: Client, packId: string): Loan {
    const loan = Loan.#open.get(packId) ?? new Loan(host, client, packId);
    if (loan.#client !== client) throw fault('USAGE', `Another gamehost dev is running ${packId} in this home.`);
    return loan;
  }

  static held(client: Client, packId: string): Loan {
    const loan = Loan.#open.get(packId);
    if (!loan || loan.#client !== client) throw fault('USAGE', `You have not lent ${packId} to the host.`);
    return loan;
  }

  private constructor(host: Host, client: Client, packId: string) {
    this.#host = host;
    this.#client = client;
    this.#packId = packId;
    Loan.#open.set(packId, this);
    host.on('left', this.#left);
    host.services.onStop.add(this.#stopLaunchedGames);
  }

  /** They are kept from the first time that this is called. */
  news(): News {
    return (this.#news ??= new News(this.#host, this.#packId));
  }

  /** Resolves once the open seats run this version. If it does not load, they keep the one before and this throws. */
  async serve(pack: StoredPack, dir: string): Promise<void> {
    const { registry, seats } = this.#host.services;
    registry.lend(this.#packId, { id: this.#packId, origin: 'unlocked', dir, pack });
    const sessions = seats.all(this.#packId).map(({ session }) => session);
    await Promise.all(sessions.map((session) => session.swapped()));
    const problem = sessions.find(({ swapProblem }) => swapProblem)?.swapProblem;
    if (problem) throw problem;
  }

  async end(): Promise<void> {
    const { services } = this.#host;
    this.#host.off('left', this.#left);
    this.#news?.close();
    this.#releaseCompiler();
    Loan.#open.delete(this.#packId);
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
    const { home } = this.#host.services;
    const launches = launchedSeats(home)
      .filter((seat) => packIdOf(seat) === this.#packId)
      .map((seat) => launchFiles(home, seat));
    await Promise.all(launches.filter((files) => (launchState(files)?.at ?? 0) >= this.#since).map(stopGame));
  };
}
