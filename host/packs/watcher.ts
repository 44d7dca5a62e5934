import { relative, sep } from 'node:path';
import { watch } from 'chokidar';
import { isLitter } from '../../core/packaging/lock.ts';

/** chokidar can hold a second write back for 50 ms, so anything shorter would read half a change. */
const QUIET_MS = 70;

export interface Watcher {
  /** Changes from now on are reported. */
  ready: Promise<void>;
  close(): Promise<void>;
}

/** Calls back with the first-level entries under the folders that have changed, once the changes pause. */
export function watchFolders(
  folders: string[],
  changed: (names: Set<string>) => void,
  failed: (error: unknown) => void,
): Watcher {
  const partsOf = (path: string) =>
    folders.map((folder) => relative(folder, path).split(sep)).find(([first]) => first !== '..') ?? [];
  const watcher = watch(folders, {
    ignoreInitial: true,
    followSymlinks: false,
    atomic: false,
    ignored: (path) => partsOf(path).some(isLitter),
  });
  let names = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const report = () => {
    const batch = names;
    names = new Set();
    try {
      changed(batch);
    } catch (error) {
      failed(error);
    }
  };
  watcher.on('error', failed).on('all', (_, path) => {
    names.add(partsOf(path)[0] ?? '');
    clearTimeout(timer);
    timer = setTimeout(report, QUIET_MS);
  });
  return {
    ready: new Promise((resolve) => watcher.once('ready', resolve)),
    close() {
      clearTimeout(timer);
      return watcher.close();
    },
  };
}
