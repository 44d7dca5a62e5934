import type { Call } from '../../core/pack/view.ts';
import { fault } from '../../core/protocol/errors.ts';
import { Client } from '../client/client.ts';
import { Bench } from './bench.ts';
import { readDraft } from './draft.ts';
import type { GameOptions } from './options.ts';
import { targetOf } from './target.ts';

/** The client of `connect`, on an unlocked pack in a throwaway home. */
export class PackUnderTest<C extends Call = Call> extends Client<C> {
  readonly #bench: Bench;

  /** Use `openPack`. */
  constructor(bench: Bench) {
    super(bench.jsonChannel(), bench.game);
    this.#bench = bench;
  }

  /** A reply as a model reads it: by default the full observation. */
  async text(op = 'observe', args: object = {}): Promise<string> {
    return (await this.#bench.call(op, args)).text;
  }

  /** Moves the game to a new runner, as a save under `gamehost dev` does. */
  reload(): Promise<void> {
    return this.#bench.reload();
  }

  /** The link breaks once the next action has reached the game. */
  async dropLinkAtNextAction(): Promise<void> {
    await this.#bench.call('dropLink');
  }

  /** Stops the host and the game, and removes the home. */
  override async close(): Promise<void> {
    await super.close();
    await this.#bench.stop().finally(() => this.#bench.remove());
  }
}

/** Runs a pack's folder, locked or not, for a test of your own. It has seen the game, so it may act at once. */
export async function openPack<C extends Call = Call>(
  dir: string | URL,
  options: GameOptions = {},
): Promise<PackUnderTest<C>> {
  const draft = await readDraft(dir);
  if (typeof draft === 'string') throw fault('BAD_PACK', draft);
  const bench = await Bench.create(targetOf(draft, options), options);
  const pack = new PackUnderTest<C>(bench);
  try {
    await bench.open();
    return pack;
  } catch (error) {
    await pack.close();
    throw error;
  }
}
