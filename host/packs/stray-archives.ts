import { join } from 'node:path';
import { namesIn } from '../storage/files.ts';

const ADDABLE = /\.(tgz|tar\.gz)$/i;
const OTHER_ARCHIVE = /\.(zip|tar|7z|rar)$/i;

/** An archive that was dropped among the home's pack folders is not a pack yet. Each with what makes it one. */
export function strayArchives(home: string): { detail: string; fix: string }[] {
  const dir = join(home, 'games');
  return namesIn(dir)
    .filter((name) => !name.startsWith('.') && (ADDABLE.test(name) || OTHER_ARCHIVE.test(name)))
    .map((name) => ({
      detail: `${join(dir, name)} is an archive, and only folders there are packs.`,
      fix: ADDABLE.test(name) ? 'Install it with gamehost add, then delete it.' : 'Unpack it there, then delete it.',
    }));
}
