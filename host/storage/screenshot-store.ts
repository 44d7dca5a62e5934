import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Screenshot } from '../../core/pack/index.ts';
import type { Standing } from '../../core/play/match/records.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { Mutex } from '../../core/util/time.ts';
import { namesIn, readIfPresent } from './files.ts';

export interface KeptScreenshot {
  step: number;
  bytes: number;
  /** It may show a secret or a local path, which cannot be taken out of an image. */
  isPrivate: boolean;
  file: string;
}

const FILE = /^(\d+)-(\d+)(-private)?\.(png|jpeg|webp)$/;

/** A file's name says all about it, so that listing a folder is enough. */
function keptIn(files: string[]): KeptScreenshot[] {
  const kept = files.flatMap((file) => {
    const [, step, bytes, mark] = FILE.exec(file) ?? [];
    return step ? { step: Number(step), bytes: Number(bytes), isPrivate: Boolean(mark), file } : [];
  });
  return kept.toSorted((a, b) => a.step - b.step);
}

const sizeOf = (kept: KeptScreenshot[]) => kept.reduce((sum, { bytes }) => sum + bytes, 0);

/** Past a match's limits, the one goes whose neighbours are closest, so that the rest cover the match evenly. */
function thinned(all: KeptScreenshot[]): KeptScreenshot[] {
  const kept = [...all];
  while (kept.length > LIMITS.screenshotsPerMatch || sizeOf(kept) > LIMITS.screenshotBytesPerMatch) {
    const gaps = kept.map((_, at) => (kept[at + 1]?.step ?? Infinity) - (kept[at - 1]?.step ?? -Infinity));
    kept.splice(gaps.indexOf(Math.min(...gaps)), 1);
  }
  return kept;
}

/** The screenshots of each seat's matches. They are files beside the ledger, so that no action's sync has to carry them. */
export class ScreenshotStore {
  readonly #dir: string;
  readonly #limit: () => number;
  readonly #writes = new Mutex();
  /** By folder, oldest first. */
  #sizes?: Map<string, number>;

  constructor(home: string, limit: () => number) {
    this.#dir = join(home, 'screenshots');
    this.#limit = limit;
  }

  /** In the order of their steps. */
  list(standing: Standing): KeptScreenshot[] {
    return keptIn(namesIn(this.#folderOf(standing)));
  }

  /** Undefined if it has gone since it was listed, or was cut off by a crash. */
  dataUrl(standing: Standing, { file, bytes }: KeptScreenshot): string | undefined {
    const image = readIfPresent(join(this.#folderOf(standing), file));
    return image?.length === bytes ? `data:image/${file.split('.')[1]};base64,${image.toString('base64')}` : undefined;
  }

  /** It takes the place of an earlier one of the same step. */
  keep(standing: Standing, { mimeType, base64 }: Screenshot, isPrivate: boolean): Promise<void> {
    const image = Buffer.from(base64, 'base64');
    const { steps } = standing.totals;
    const [added] = keptIn([
      `${steps}-${image.length}${isPrivate ? '-private' : ''}.${mimeType.replace('image/', '')}`,
    ]);
    return this.#writes.run(async () => {
      if (!added || added.bytes > Math.min(LIMITS.screenshotBytes, this.#limit())) return;
      const folder = this.#folderOf(standing);
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const sizes = (this.#sizes ??= await this.#measure());
      const before = keptIn(await readdir(folder));
      await writeFile(join(folder, added.file), image, { mode: 0o600 });
      const kept = thinned([...before.filter(({ step }) => step !== steps), added]);
      const names = new Set(kept.map(({ file }) => file));
      for (const { file } of before) if (!names.has(file)) await rm(join(folder, file), { force: true });
      sizes.delete(folder);
      await this.#dropOldest(sizes, this.#limit() - sizeOf(kept));
      sizes.set(folder, sizeOf(kept));
    });
  }

  /** Resolves once all that was given to `keep` is written. */
  written(): Promise<void> {
    return this.#writes.run(async () => {});
  }

  /** A new ledger numbers its matches from 1 again, so the time is part of the name. */
  #folderOf({ match, part }: Standing): string {
    return join(this.#dir, `${Math.round(match.beganAt)}-${match.number}-${part.seat.replace(':', '.')}`);
  }

  async #measure(): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    const folders = (await readdir(this.#dir, { withFileTypes: true })).filter((entry) => entry.isDirectory());
    for (const folder of folders.map(({ name }) => join(this.#dir, name)).toSorted())
      sizes.set(folder, sizeOf(keptIn(await readdir(folder))));
    return sizes;
  }

  async #dropOldest(sizes: Map<string, number>, room: number): Promise<void> {
    let total = [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
    for (const [folder, bytes] of sizes) {
      if (total <= room) return;
      await rm(folder, { recursive: true, force: true });
      sizes.delete(folder);
      total -= bytes;
    }
  }
}
