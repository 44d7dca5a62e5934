import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { BuildFailure, Plugin } from 'esbuild';
import type { PackFiles } from '../../../core/packaging/lock.ts';
import { packPath } from '../../../core/packaging/manifest.ts';
import type { Finding } from '../../../core/schema/documents.ts';
import { importedFile } from '../../../host/packs/imported-file.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';

const NAMESPACE = 'helper';
const SCRIPT = /^\{packDir\}[/\\](.+\.[cm]?js)$/;

/** A helper runs from the locked files as they are, with no node_modules beside them. */
function lockedImports(files: PackFiles, isWorker: boolean): Plugin {
  return {
    name: 'locked imports',
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ path, importer }) => {
        if (isWorker ? path.startsWith('folder:') : isBuiltin(path)) return { external: true };
        const file = importedFile(files, path, importer);
        // What is left unresolved is an error, unless the script catches the failure.
        return file ? { path: file, namespace: NAMESPACE } : undefined;
      });
      build.onLoad({ filter: /^/, namespace: NAMESPACE }, ({ path }) => ({
        contents: files.get(path),
        loader: /^\.[cm]?js$/.test(posix.extname(path)) ? 'js' : 'empty',
      }));
    },
  };
}

async function scriptFindings(files: PackFiles, script: string, isWorker: boolean): Promise<Finding[]> {
  const { build } = await import('esbuild');
  const options = { bundle: true, write: false, format: 'esm', logLevel: 'silent' } as const;
  try {
    await build({ ...options, entryPoints: [`./${script}`], plugins: [lockedImports(files, isWorker)] });
    return [];
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    return errors
      .filter(({ text }) => text.startsWith('Could not resolve'))
      .map(({ text, location }) => ({
        file: location?.file.replace(`${NAMESPACE}:`, '') ?? script,
        line: location?.line,
        message: `The helper script ${script} cannot start. ${text}`,
        fix: 'Only what the main file imports is bundled. Bundle the script yourself, or import only files of the pack.',
      }));
  }
}

/** The pack's own scripts that its links and its launch start. */
export async function helperFindings({ links = {}, launch }: Manifest, files: PackFiles): Promise<Finding[]> {
  const specs = Object.values(links);
  const words = [...specs, launch].flatMap((program) => program?.command ?? []);
  const scripts = new Set(words.flatMap((word) => SCRIPT.exec(word)?.[1] ?? []).map(packPath));
  const workers = specs.flatMap(({ type, main }) => (type === 'worker' && main ? packPath(main) : []));
  const absence = (script: string): Finding => ({
    file: 'plugin.json',
    message: `A command names ${script}, which is not in the pack`,
    fix: 'Add the file, or correct the command.',
  });
  const found = await Promise.all([
    ...[...scripts].map(async (script) => (files.has(script) ? scriptFindings(files, script, false) : absence(script))),
    ...workers.map((main) => scriptFindings(files, main, true)),
  ]);
  return found.flat();
}
