import { constants } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, realpath, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fault } from '../../../../core/protocol/errors.ts';

/** Files by their path inside a folder, with forward slashes. */
export type Listing = Map<string, { from: string; bytes: number; modifiedMs: number }>;

const MOST_FILES = 200_000;
const COPIES_AT_ONCE = 16;

/** Follows links, except those that lead nowhere or to a folder above themselves. */
export async function listFiles(
  root: string,
  isLeftOut: (name: string, path: string) => boolean = () => false,
): Promise<Listing> {
  const listing: Listing = new Map();
  const visit = async (folder: string, prefix: string, above: string[]): Promise<void> => {
    const each = (await readdir(folder, { withFileTypes: true })).map(async (entry) => {
      const from = join(folder, entry.name);
      const found = isLeftOut(entry.name, from) ? undefined : await stat(from).catch(() => undefined);
      if (found?.isFile()) listing.set(prefix + entry.name, { from, bytes: found.size, modifiedMs: found.mtimeMs });
      if (listing.size > MOST_FILES) throw fault('TOO_LARGE', `${root} holds more than ${MOST_FILES} files.`);
      if (!found?.isDirectory()) return;
      const real = entry.isSymbolicLink() ? await realpath(from) : from;
      if (!above.includes(real)) await visit(real, `${prefix}${entry.name}/`, [...above, real]);
    });
    await Promise.all(each);
  };
  const real = await realpath(root);
  await visit(real, '', [real]);
  return listing;
}

/** Makes the folder hold those files and no others. Only what differs is copied. */
export async function mirror(wanted: Listing, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const present = await listFiles(folder);
  await Promise.all([...present].map(async ([path, { from }]) => wanted.has(path) || rm(from, { force: true })));
  const queue = [...wanted].filter(([path, { bytes, modifiedMs }]) => {
    const copy = present.get(path);
    return !copy || copy.bytes !== bytes || Math.abs(copy.modifiedMs - modifiedMs) >= 1;
  });
  const copyNext = async (): Promise<void> => {
    for (let next = queue.pop(); next; next = queue.pop()) {
      const [path, { from, modifiedMs }] = next;
      const to = join(folder, path);
      await mkdir(dirname(to), { recursive: true });
      await copyFile(from, to, constants.COPYFILE_FICLONE);
      // The original may be read-only, and Godot rewrites some files.
      await chmod(to, 0o700);
      await utimes(to, modifiedMs / 1000, modifiedMs / 1000);
    }
  };
  await Promise.all(Array.from({ length: COPIES_AT_ONCE }, copyNext));
}

/** On Windows a program that has just ended may hold its files a moment longer. */
export function removeFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 5 }).catch(() => {});
}
