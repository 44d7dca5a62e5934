import { join } from 'node:path';
import { fault } from '../../../core/protocol/errors.ts';
import { isObject } from '../../../core/util/json.ts';
import { namesIn, readIfPresent, writeAtomically } from '../../../host/storage/files.ts';
import { readHomeFile } from '../../../host/storage/home-files.ts';
import { changeOf, describe, digestOf, isNeeded, type Change, type Entry } from './changes.ts';

/** What one installation did. The files that it replaced lie beside it, under `files/`. */
interface Receipt {
  modDir: string;
  files: (ReturnType<typeof describe> & { was?: Entry })[];
  createdFolders: string[];
}

export interface Backup extends Receipt {
  dir: string;
}

const RECEIPT_FILE = 'receipt.json';

function isReceipt(value: unknown): boolean {
  if (!isObject(value) || typeof value.modDir !== 'string' || !Array.isArray(value.createdFolders)) return false;
  return Array.isArray(value.files) && value.files.every((entry) => isObject(entry) && typeof entry.file === 'string');
}

/** A game's backups are numbered folders in the home, out of reach of its mod loader. */
export class Backups {
  readonly #root: string;

  constructor(home: string, game: string) {
    this.#root = join(home, 'mod-backups', game);
  }

  get nextDir(): string {
    return join(this.#root, String((this.#numbers()[0] ?? 0) + 1));
  }

  /** Comes before the changes, so that an installation cut short can be undone too. */
  keep(dir: string, modDir: string, changes: Change[], createdFolders: string[]): void {
    const needed = changes.filter(isNeeded);
    for (const { name, from } of needed) if (from) writeAtomically(join(dir, 'files', name), from);
    const receipt: Receipt = {
      modDir,
      files: needed.map((change) => ({ ...describe(change), was: change.was })),
      createdFolders,
    };
    writeAtomically(join(dir, RECEIPT_FILE), JSON.stringify(receipt, null, 2));
  }

  newest(modDir?: string): Backup | undefined {
    for (const number of this.#numbers()) {
      const backup = this.#numbered(number);
      if (backup && (modDir === undefined || backup.modDir === modDir)) return backup;
    }
    return undefined;
  }

  all(): Backup[] {
    return this.#numbers().flatMap((number) => this.#numbered(number) ?? []);
  }

  #numbered(number: number): Backup | undefined {
    const dir = join(this.#root, String(number));
    const remedy = `That installation cannot be undone. Copy back what you need from ${join(dir, 'files')}, then delete ${dir}.`;
    const receipt = readHomeFile<Receipt>(join(dir, RECEIPT_FILE), isReceipt, remedy);
    return receipt && { ...receipt, dir };
  }

  #numbers(): number[] {
    const numbers = namesIn(this.#root).map(Number).filter(Number.isInteger);
    return numbers.toSorted((a, b) => b - a);
  }
}

/** The changes that take an installation back. A file that someone has changed since is not ours to overwrite. */
export function reversalOf({ dir, modDir, files }: Backup): Change[] {
  return files.map(({ file, sha256, previous, was }) => {
    const kept = join(dir, 'files', file);
    const change = { ...changeOf(modDir, file, readIfPresent(kept)), becomes: was };
    if (digestOf(change.to) !== previous) throw fault('BAD_FILE', `The backup ${kept} is missing or damaged.`);
    if (isNeeded(change) && ![sha256, previous, null].includes(digestOf(change.from)))
      throw fault('BAD_FILE', `${join(modDir, file)} has changed since it was installed. Move it away to undo.`);
    return change;
  });
}
