import { setTimeout as sleep } from 'node:timers/promises';
import { counted } from '../../../core/util/text.ts';
import type { Inspection } from '../../../host/operations/dev/handlers.ts';
import type { Bench } from '../bench.ts';
import type { Player } from '../player.ts';
import { failed, passed, skipped, type CheckResult } from '../report.ts';
import { differingRows, rowsText } from './replies.ts';

const AFTER_MOVES = [1, 4, 12];
const MOST_RELOADS = 6;
/** After a difference, the game is left alone for this many times as long as the reload took. */
const PATIENCE = 3;

const factsOf = ({ view, legal, status }: Inspection) => ({ ...view, view: { legal, status } });

/** The view must be the same after a reload, but for the rows that the game changes by itself. */
export class ReloadCheck {
  readonly #bench: Bench;
  readonly #player: Player;
  readonly #changes: Map<string, string>[] = [];
  readonly #restless = new Set<string>();

  constructor(bench: Bench, player: Player) {
    this.#bench = bench;
    this.#player = player;
  }

  async afterMove(moves: number): Promise<void> {
    const isInDoubt = this.#losses().length === 1 && this.#changes.length < MOST_RELOADS;
    if (!AFTER_MOVES.includes(moves) && !isInDoubt) return;
    const before = factsOf(await this.#player.look());
    const startedAt = performance.now();
    await this.#bench.reload();
    const after = factsOf(await this.#player.look());
    const changes = differingRows(before, after);
    this.#changes.push(changes);
    if (changes.size === 0) return;
    await sleep(PATIENCE * (performance.now() - startedAt));
    for (const row of differingRows(after, factsOf(await this.#player.look())).keys()) this.#restless.add(row);
  }

  result(): CheckResult {
    const reloads = this.#changes.length;
    if (reloads === 0) return skipped('reload', 'No action was taken.');
    const [first, second] = this.#losses();
    // A game on a link may once move by itself at just that moment.
    const isCertain = second || reloads === 1 || !this.#bench.draft.manifest.links;
    if (!first || !isCertain) return passed('reload', `${counted(reloads, 'reload')} in mid-game lost nothing.`);
    return failed(
      'reload',
      `A reload changed the view: ${rowsText(first)}. Keep state in ctx.live or ctx.saved, not in a variable.`,
    );
  }

  #losses(): string[][] {
    const unexplained = (changes: Map<string, string>) =>
      [...changes].filter(([row]) => !this.#restless.has(row)).map(([, text]) => text);
    return this.#changes.map(unexplained).filter((rows) => rows.length > 0);
  }
}
