import { existsSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { fault } from '../../../core/protocol/errors.ts';
import { namesIn, readIfPresent, writeAtomically } from '../../../host/storage/files.ts';
import { sha256Of } from './source.ts';

/** One file of the mod's folder, as it is and as it is to be. Undefined is no file. */
export interface Change {
  name: string;
  from?: Buffer;
  to?: Buffer;
}

const MOD_FILE_MODE = 0o644;

/** A manifest is anybody's data, and may not reach outside the folder that it is given. */
export function refuseOutside(folder: string, path: string): void {
  const inner = relative(folder, path);
  if (inner.split(sep)[0] === '..' || isAbsolute(inner))
    throw fault('BAD_PACK', `The pack's mod would write to ${path}, which is outside ${folder}.`);
}

export function changeOf(modDir: string, name: string, to: Buffer | undefined): Change {
  refuseOutside(modDir, join(modDir, name));
  return { name, from: readIfPresent(join(modDir, name)), to };
}

export function digestOf(bytes: Buffer | undefined): string | null {
  return bytes ? sha256Of(bytes) : null;
}

export function describe({ name, from, to }: Change) {
  const [previous, sha256] = [digestOf(from), digestOf(to)];
  const step = previous === sha256 ? 'keep' : !to ? 'remove' : from ? 'replace' : 'add';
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
      put(join(modDir, change.name), change.to);
      made.push(change);
    }
  } catch (error) {
    for (const { name, from } of made) put(join(modDir, name), from);
    throw error;
  }
}

function put(path: string, bytes: Buffer | undefined): void {
  if (!bytes) return rmSync(path, { force: true });
  // Made here, because a game's folders are not private as the home's are.
  mkdirSync(dirname(path), { recursive: true });
  writeAtomically(path, bytes, { mode: MOD_FILE_MODE, existing: 'replace' });
}
