import { createHash } from 'node:crypto';
import type { Lock } from '../../schemas/types/lock.js';
import { byKey, own } from '../util/json.ts';

export const LOCK_FILE = 'plugin.lock.json';
export const MANIFEST_FILE = 'plugin.json';

/** A pack's bytes, by path with forward slashes. */
export type PackFiles = ReadonlyMap<string, Buffer>;

export interface Difference {
  file: string;
  kind: 'added' | 'missing' | 'changed' | 'line endings changed';
}

const LITTER = /^(\.git|node_modules|\.DS_Store|Thumbs\.db|desktop\.ini|__MACOSX|\._.*)$/i;

/** Files and folders that systems and tools leave behind. They are neither locked nor copied, so they cannot run. */
export function isLitter(name: string): boolean {
  return LITTER.test(name);
}

export function sha256(bytes: Buffer | string): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export function lockOf(files: PackFiles): Lock {
  return { format: 1, files: Object.fromEntries([...files].map(([path, bytes]) => [path, sha256(bytes)])) };
}

/** The same files always give the same text. */
export function lockText({ format, files }: Lock): string {
  return `${JSON.stringify({ format, files: Object.fromEntries(Object.entries(files).toSorted(byKey)) }, null, 2)}\n`;
}

/** A pack's identity: the sha256 of its lock as `pack` writes it. */
export function hashOf(lock: Lock): string {
  return sha256(lockText(lock));
}

export function differences(lock: Lock, files: PackFiles): Difference[] {
  const found: Difference[] = [];
  for (const [file, bytes] of files) {
    const locked = own(lock.files, file);
    if (locked === undefined) found.push({ file, kind: 'added' });
    else if (locked !== sha256(bytes))
      found.push({ file, kind: onlyLineEndings(bytes, locked) ? 'line endings changed' : 'changed' });
  }
  for (const file of Object.keys(lock.files)) if (!files.has(file)) found.push({ file, kind: 'missing' });
  return found;
}

export function differencesText(found: Difference[]): string {
  const shown = found
    .slice(0, 10)
    .map(({ file, kind }) => `${file} (${kind === 'line endings changed' ? 'only its line endings differ' : kind})`);
  return shown.join(', ') + (found.length > shown.length ? ` and ${found.length - shown.length} more` : '');
}

function onlyLineEndings(bytes: Buffer, locked: string): boolean {
  const text = bytes.toString('latin1');
  return ['\n', '\r\n'].some((ending) => sha256(Buffer.from(text.replace(/\r?\n/g, ending), 'latin1')) === locked);
}
