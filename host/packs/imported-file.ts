import { posix } from 'node:path';
import type { PackFiles } from '../../core/packaging/lock.ts';

const ENDINGS = ['.ts', '.mts', '.cts', '.js', '.mjs', '.cjs', '.json'];

/** The file of the pack that a relative import means. */
export function importedFile(files: PackFiles, specifier: string, importer: string): string | undefined {
  if (!specifier.startsWith('.')) return undefined;
  const base = posix.join(posix.dirname(importer), specifier);
  const candidates = [
    base,
    base.replace(/\.([cm]?)js$/, '.$1ts'),
    ...ENDINGS.flatMap((ending) => [base + ending, posix.join(base, `index${ending}`)]),
  ];
  return candidates.find((candidate) => files.has(candidate));
}
