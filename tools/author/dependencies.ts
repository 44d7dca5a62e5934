import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, join, resolve } from 'node:path';
import type { BuildFailure, Plugin } from 'esbuild';
import type { PackFiles } from '../../core/packaging/lock.ts';
import { readDocument, type Finding } from '../../core/schema/documents.ts';
import { own } from '../../core/util/json.ts';
import { BUNDLE_FILE, BUNDLE_FOLDER, BUNDLE_INDEX, bundleIndex, type BundleIndex } from '../../host/packs/bundled.ts';
import { compilePack, packageNameOf } from '../../host/packs/compile.ts';
import { namesIn, readIfPresent } from '../../host/storage/files.ts';
import type { Manifest } from '../../schemas/types/manifest.js';

const PACKAGE_FILE = 'package.json';
const LICENSES_FILE = `${BUNDLE_FOLDER}LICENSES.txt`;
const ENTRY = 'imports.cjs';

interface PackageFile {
  name?: string;
  version?: string;
  license?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

interface Bundled {
  files: PackFiles;
  findings: Finding[];
}

/**
 * A pack's files, with a bundle of the packages that its code imports and its package.json lists. None of their code
 * runs. Where they are not installed, as in a fresh checkout, the bundle that the folder has is kept.
 */
export async function withDependencies(dir: string, files: PackFiles, manifest: Manifest): Promise<Bundled> {
  const bytes = files.get(PACKAGE_FILE);
  if (!bytes) return { files, findings: [] };
  const { value, findings, lineOf } = readDocument<PackageFile | null>(PACKAGE_FILE, bytes);
  if (findings.length > 0) return { files, findings };
  const listed = { ...value?.devDependencies, ...value?.dependencies };
  const isOurs = (name: string) => name !== 'gamehost' && own(listed, name) && !own(manifest.packages, name);
  const { imports } = await compilePack(files, manifest, dir);
  const wanted = imports.filter((specifier) => !isBuiltin(specifier) && isOurs(packageNameOf(specifier)));
  const written = new Map([...files].filter(([path]) => !path.startsWith(BUNDLE_FOLDER)));
  if (wanted.length === 0) return { files: written, findings: [] };
  try {
    const { bundled, natives } = await bundle(resolve(dir), wanted);
    const refusals = natives.map((label) => ({
      file: PACKAGE_FILE,
      line: lineOf(['dependencies']),
      message: `A dependency cannot be bundled: ${label} is a native module`,
      fix: 'Use a package that is plain JavaScript.',
    }));
    return { files: new Map([...written, ...bundled]), findings: refusals };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const isNotInstalled = errors.every(({ location }) => location?.file === ENTRY);
    const kept = bundleIndex(files).imports;
    if (isNotInstalled && wanted.every((specifier) => kept.includes(specifier))) return { files, findings: [] };
    const fix = isNotInstalled
      ? "Run npm install in the pack's folder."
      : 'Use a package that is plain JavaScript, with everything that it needs installed.';
    return {
      files,
      findings: errors.map(({ text, location }) => ({
        file: PACKAGE_FILE,
        line: lineOf(['dependencies']),
        message: `A dependency cannot be bundled: ${text}${isNotInstalled ? '' : ` (in ${location?.file})`}`,
        fix,
      })),
    };
  }
}

/** The entry requires what the pack imports, so as to load each when it is needed. It must get an import's build. */
const asImports: Plugin = {
  name: 'as imports',
  setup(build) {
    build.onResolve({ filter: /^/ }, async ({ path, importer, resolveDir }) => {
      if (basename(importer) !== ENTRY) return undefined;
      const { path: file, errors } = await build.resolve(path, { kind: 'import-statement', resolveDir });
      return errors.length > 0 ? undefined : { path: file };
    });
  },
};

/** The bundle's own place, without a Node module. */
const FILE_URL = String.raw`new URL('file:///' + __filename.replace(/^\//, '').replace(/[%#?]/g, encodeURIComponent)).href`;

async function bundle(dir: string, imports: string[]): Promise<{ bundled: PackFiles; natives: string[] }> {
  const { build } = await import('esbuild');
  const loaders = imports.map((name) => JSON.stringify(name)).map((name) => `${name}: () => require(${name})`);
  const { outputFiles, metafile } = await build({
    stdin: { contents: `module.exports = { ${loaders.join(', ')} };`, resolveDir: dir, sourcefile: ENTRY },
    absWorkingDir: dir,
    bundle: true,
    write: false,
    metafile: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    plugins: [asImports],
    // Without this, the code would hold the paths of this machine as comments and labels.
    minify: true,
    keepNames: true,
    lineLimit: 200,
    logLevel: 'silent',
    define: { 'import.meta.url': 'importMetaUrl' },
    banner: { js: `const importMetaUrl = ${FILE_URL};` },
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  const packages = [...new Set(folders)].map((folder) => describe(resolve(dir, folder)));
  const sorted = packages.toSorted((a, b) => (a.label < b.label ? -1 : 1));
  const index: BundleIndex = { imports, packages: sorted.map(({ label }) => label) };
  const bundled = new Map([
    [BUNDLE_FILE, Buffer.from(outputFiles[0]?.contents ?? [])],
    [BUNDLE_INDEX, Buffer.from(`${JSON.stringify(index, null, 2)}\n`)],
    [LICENSES_FILE, Buffer.from(sorted.map(({ notice }) => notice).join('\n'))],
  ]);
  return { bundled, natives: sorted.filter(({ isNative }) => isNative).map(({ label }) => label) };
}

/** Such a package finds its machine code at run time, so the bundler does not notice that it is left behind. */
function holdsAddOn(folder: string): boolean {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return paths.some((path) => !path.includes('node_modules') && (path.endsWith('.node') || path === 'binding.gyp'));
}

/** Most licences ask that their text travels with the code. */
function describe(folder: string): { label: string; notice: string; isNative: boolean } {
  const { name, version, license } = JSON.parse(
    readIfPresent(join(folder, PACKAGE_FILE))?.toString() ?? '{}',
  ) as PackageFile;
  const label = `${name}@${version}`;
  const texts = namesIn(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)(-\w+)?(\.md|\.txt)?$/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return {
    label,
    isNative: holdsAddOn(folder),
    notice: `${[`${label} (${license ?? 'no licence named'})`, ...texts].join('\n\n')}\n`,
  };
}
