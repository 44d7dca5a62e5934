import type { KnownPacks } from '../../core/packaging/denials.ts';
import { idsIn, listPack, scanPackFolders } from './catalogue.ts';

/** The packs in a home's folders, for a command that runs without the host. */
export function knownPacks(home: string, folders = scanPackFolders(home)): KnownPacks {
  return { ids: () => idsIn(folders), manifestOf: (id) => listPack(home, id, folders, true)?.pack?.manifest };
}
