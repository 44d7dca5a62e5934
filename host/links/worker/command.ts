import { realpathSync } from 'node:fs';
import { packPath } from '../../../core/packaging/manifest.ts';
import { builtFile } from '../../paths.ts';
import { permissionFlags } from '../../processes/confined.ts';

const HEAP_MB = 1_024;

/** Starts a module of the pack in a confined process. `folder` holds further modules, such as a server's. */
export function workerCommand(packDir: string, main: string, folder = packDir): string[] {
  const folders = [packDir, folder].map((each) => realpathSync(each));
  return [
    process.execPath,
    ...permissionFlags([builtFile(''), ...folders]),
    '--experimental-vm-modules',
    `--max-old-space-size=${HEAP_MB}`,
    builtFile('worker.cjs'),
    packPath(main),
    ...folders,
  ];
}
