import { existsSync, lstatSync, mkdirSync, readlinkSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fault } from '../../../core/protocol/errors.ts';
import { namesIn, readIfPresent, unlessMissing, writeAtomically } from '../../../host/storage/files.ts';
import { sha256Of } from './source.ts';

/** One file of the mod's folder, as it is and as it is to be. Undefined is no file. */
export interface Change {
  name: string;
  from?: Buffer;
  to?: Buffer;
  was?: Entry;
  /** By default a plain file, with the rights and owner of the one that it replaces. */
  becomes?: Entry;
}

/** What a folder says of a file, beside its bytes. */
export type Entry = { link: string } | { mode: number; uid: number; gid: number };

const MOD_FILE_MODE = 0o644;

/** A manifest is anybody's data, and may not reach outside the folder that it is given. */
export function refuseOutside(folder: string, path: string): void {
  const inner = relative(folder, path);
  if (inner.split(sep)[0] === '..' || isAbsolute(inner))
    throw fault('BAD_PACK', `The pack's mod would write to ${path}, which is outside ${folder}.`);
}

export function changeOf(modDir: string, name: string, to: Buffer | undefined): Change {
  refuseOutside(modDir, join(modDir, name));
  return { name, from: readIfPresent(join(modDir, name)), to, was: entryAt(join(modDir, name)) };
}

function entryAt(path: string): Entry | undefined {
  const stats = unlessMissing(() => lstatSync(path));
  if (stats?.isSymbolicLink()) return { link: readlinkSync(path) };
  return stats && { mode: stats.mode & 0o7777, uid: stats.uid, gid: stats.gid };
}

function linkOf(entry: Entry | undefined): string | undefined {
  return entry && 'link' in entry ? entry.link : undefined;
}

export function digestOf(bytes: Buffer | undefined): string | null {
  return bytes ? sha256Of(bytes) : null;
}

export function describe({ name, from, to, was, becomes }: Change) {
  const [previous, sha256] = [digestOf(from), digestOf(to)];
  const link = linkOf(becomes);
  const isSame = link === undefined ? previous === sha256 : link === linkOf(was);
  const step = isSame ? 'keep' : !to && link === undefined ? 'remove' : from ? 'replace' : 'add';
  return { step, file: name, sha256, previous };
}

export function isNeeded(change: Change): boolean {
  return describe(change).step !== 'keep';
}

/** The folders that installing would create, innermost first. */
export function missingFolders(modDir: string, changes: Change[]): string[] {
  const missing = new Set<string>();
  for (const { name } of changes)
    for (let folder = dirname(join(modDir, name)); !existsSync(folder); folder = dirname(folder)) missing.add(folder);
  return [...missing].toSorted((a, b) => b.length - a.length);
}

/** What the mod has written there since, such as its settings, keeps a folder in place. */
export function removeIfEmpty(folders: string[]): void {
  for (const folder of folders) if (existsSync(folder) && namesIn(folder).length === 0) rmdirSync(folder);
}

/** All the changes or none: a game with half a mod may not start. */
export function apply(modDir: string, changes: Change[]): void {
  const made: Change[] = [];
  try {
    for (const change of changes.filter(isNeeded)) {
      put(join(modDir, change.name), change.to, change.becomes ?? (linkOf(change.was) ? undefined : change.was));
      made.push(change);
    }
  } catch (error) {
    for (const { name, from, was } of made) put(join(modDir, name), from, was);
    throw error;
  }
}

/** A link is replaced, never written through: what it leads to is not the game's. */
function put(path: string, bytes: Buffer | undefined, entry: Entry | undefined): void {
  if (entry && 'link' in entry) {
    mkdirSync(dirname(path), { recursive: true });
    rmSync(path, { force: true });
    symlinkSync(entry.link, path);
  } else if (bytes) {
    // Only root can give a file away.
    const owner = process.getuid?.() === 0 ? entry : undefined;
    writeAtomically(path, bytes, { shared: true, existing: 'replace', mode: entry?.mode ?? MOD_FILE_MODE, owner });
  } else rmSync(path, { force: true });
}
