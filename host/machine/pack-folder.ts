import { closeSync, lstatSync, mkdirSync, openSync, readSync, realpathSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { FileEntry } from '../../core/pack/machine.ts';
import { fault, isGameError, messageOf } from '../../core/protocol/errors.ts';
import { quote, shorten } from '../../core/util/text.ts';
import { errnoOf, namesIn, renamePatiently, unlessMissing, writeAtomically } from '../storage/files.ts';
import type { Grant } from './granted-folders.ts';
import { isInside } from './names.ts';

const FILE_BYTES = 64 * 1024 * 1024;
/** Absolute on some system; a colon also names a drive or a hidden stream on Windows. */
const NOT_RELATIVE = /^[/\\]|[:\0]/;

/** With every link followed, as far down as the path exists. A link to nothing fails, since a write would follow it. */
function real(path: string): string {
  const found = unlessMissing(() => realpathSync.native(path));
  if (found !== undefined) return found;
  if (unlessMissing(() => lstatSync(path))) throw new Error('a link leads nowhere');
  return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
}

/** With every link followed. False where that cannot be told. */
export function isWithin(folder: string, path: string): boolean {
  try {
    return isInside(real(folder), real(path));
  } catch {
    return false;
  }
}

function entryAt(path: string, name: string): FileEntry | undefined {
  const stats = unlessMissing(() => statSync(path));
  if (!stats) return undefined;
  return {
    name,
    kind: stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other',
    bytes: stats.size,
    modifiedAt: stats.mtimeMs,
    isShared: process.platform !== 'win32' && (stats.mode & 0o077) !== 0,
  };
}

function closedHome(path: string): Error {
  return fault(
    'NOT_ALLOWED',
    `The path ${quote(shorten(path, 200))} leads to gamehost's home, which no pack may touch.`,
  );
}

/**
 * The host's side of `ctx.folder`. Bytes travel as base64. Nothing is awaited, so no other call of the pack's can come
 * between the check of a path and its use.
 */
export class PackFolder {
  readonly #grant: Grant;

  constructor(grant: Grant) {
    this.#grant = grant;
  }

  path(path = ''): string {
    const { name, root } = this.#grant;
    if (root === undefined) throw fault('NOT_FOUND', `The place of the folder ${name} is not known.`);
    return this.#at(path, () => join(root, ...path.split(/[/\\]/)));
  }

  stat(path = ''): FileEntry | undefined {
    return this.#reading(path, (place) => entryAt(place, basename(this.path(path))));
  }

  list(path = ''): FileEntry[] {
    const entries = this.#reading(path, (place, root) =>
      namesIn(place).flatMap((name) => {
        try {
          const target = real(join(place, name));
          return (isInside(root, target) && !this.#isClosed(target) && entryAt(target, name)) || [];
        } catch {
          return [];
        }
      }),
    );
    return entries ?? [];
  }

  read(path: string, start = 0, end = Infinity): string | undefined {
    return this.#reading(path, (place) => {
      const entry = entryAt(place, '');
      if (!entry) return undefined;
      // Opening a pipe would stall the host.
      if (entry.kind !== 'file') throw new Error('it is not a file');
      const offset = (at: number) => Math.trunc(at < 0 ? Math.max(0, entry.bytes + at) : Math.min(at, entry.bytes));
      const length = Math.max(0, offset(end) - offset(start));
      if (length > FILE_BYTES) throw fault('TOO_LARGE', `${place} is larger than the 64 MiB that one read gives.`);
      const [file, bytes] = [openSync(place, 'r'), Buffer.alloc(length)];
      try {
        return bytes.toString('base64', 0, readSync(file, bytes, 0, length, offset(start)));
      } finally {
        closeSync(file);
      }
    });
  }

  write(path: string, base64: string): void {
    this.#changing(path, (_, target) => writeAtomically(target, Buffer.from(base64, 'base64')));
  }

  move(from: string, to: string): void {
    const destination = this.#changing(to, (entry) => entry);
    this.#changing(from, (entry) => {
      mkdirSync(dirname(destination), { recursive: true, mode: 0o700 });
      renamePatiently(entry, destination);
    });
  }

  remove(path: string): void {
    this.#changing(path, (entry) => unlessMissing(() => rmSync(entry, { recursive: true, force: true })));
  }

  #reading<Value>(path: string, use: (place: string, root: string) => Value): Value | undefined {
    return this.#grant.root === undefined ? undefined : this.#at(path, use);
  }

  /** `entry` differs from `target` where the path's last step is a link. */
  #changing<Value>(path: string, use: (entry: string, target: string) => Value): Value {
    const { name, isWritable } = this.#grant;
    if (!isWritable) throw fault('NOT_ALLOWED', `The pack may only read the folder ${name}.`);
    const spelt = this.path(path);
    return this.#at(path, (target, root) => {
      const entry = join(real(dirname(spelt)), basename(spelt));
      if (target === root || !isInside(root, entry)) throw this.#outside(path);
      const { closed } = this.#grant;
      if (this.#isClosed(entry) || (closed && isWithin(target, closed.home))) throw closedHome(path);
      return use(entry, target);
    });
  }

  #at<Value>(path: string, use: (place: string, root: string) => Value): Value {
    if (typeof path !== 'string' || NOT_RELATIVE.test(path)) throw this.#outside(path);
    const { root: given = '' } = this.#grant;
    const spelt = join(given, ...path.split(/[/\\]/));
    try {
      if (!isInside(given, spelt)) throw this.#outside(path);
      const [root, place] = [real(given), real(spelt)];
      if (!isInside(root, place)) throw this.#outside(path);
      if (this.#isClosed(place)) throw closedHome(path);
      return use(place, root);
    } catch (error) {
      if (isGameError(error)) throw error;
      const errno = errnoOf(error);
      throw fault('BAD_FILE', `${shorten(spelt, 500)} cannot be used (${errno ?? messageOf(error)}).`, { errno });
    }
  }

  #isClosed(place: string): boolean {
    const { closed } = this.#grant;
    return closed !== undefined && isInside(real(closed.home), place) && !isInside(real(closed.cacheDir), place);
  }

  #outside(path: string): Error {
    const { name, root } = this.#grant;
    const shown = quote(shorten(String(path), 200));
    return fault('NOT_ALLOWED', `The path ${shown} does not lead to a place inside the folder ${name} (${root}).`);
  }
}
