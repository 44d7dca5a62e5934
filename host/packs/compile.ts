import { existsSync, readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { isAbsolute, join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildFailure, Loader, OnResolveResult, Plugin, PluginBuild } from 'esbuild';
import satisfies from 'semver/functions/satisfies.js';
import { MANIFEST_FILE, type PackFiles } from '../../core/packaging/lock.ts';
import { mainOf } from '../../core/packaging/manifest.ts';
import { messageOf } from '../../core/protocol/errors.ts';
import type { Finding } from '../../core/schema/documents.ts';
import { own } from '../../core/util/json.ts';
import { didYouMean } from '../../core/util/suggest.ts';
import { isText, NOT_TEXT } from '../../core/util/utf8.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { builtFile, PACKAGE_ROOT } from '../paths.ts';
import { DECLARE_NODE, NODE_GLOBALS, WITHHELD, withTypeofAnswered } from '../runner/confined/node-names.ts';
import { readIfPresent } from '../storage/files.ts';
import { adapterFor, BUNDLE_FILE, bundleIndex, loadAdapters, missingModule } from './bundled.ts';
import { importedFile } from './imported-file.ts';
import { hasNode, isPurePackage } from './node-need.ts';

export interface Compiled {
  /** One CommonJS module. Empty if there are findings. */
  code: string;
  sourceMap: string;
  findings: Finding[];
  /** What the code imports from outside the pack's own files, whether or not it may. */
  imports: string[];
  /** The files of gamehost that the code requires. */
  externals?: string[];
}

const LOADERS: Record<string, Loader> = {
  '.ts': 'ts',
  '.mts': 'ts',
  '.cts': 'ts',
  '.js': 'js',
  '.mjs': 'js',
  '.cjs': 'js',
  '.json': 'json',
};
const NAMESPACE = 'pack';
const COMPILER_IDLE_MS = 3_000;
const requireFromHost = createRequire(join(PACKAGE_ROOT, 'package.json'));

let holders = 0;
let idleTimer: NodeJS.Timeout | undefined;

/** The compiler is a process that wakes every second, so it is put away soon after the last holder lets go. */
export function holdCompiler(): () => void {
  clearTimeout(idleTimer);
  holders++;
  return () => {
    if (--holders === 0)
      idleTimer = setTimeout(() => void import('esbuild').then(({ stop }) => stop()), COMPILER_IDLE_MS).unref();
  };
}

/**
 * Bundles a pack from the bytes that were hashed, without running it or reading its folder. Every import passes
 * through here, which is what enforces the import rule. `dir` is where the code will believe that it lives.
 */
export async function compilePack(
  files: PackFiles,
  manifest: Manifest,
  dir: string,
  withNode = hasNode({ files, manifest }),
): Promise<Compiled> {
  const esbuild = await import('esbuild');
  const imports = new Set<string>();
  const release = holdCompiler();
  try {
    const { outputFiles, metafile } = await esbuild.build({
      entryPoints: [`./${mainOf(manifest)}`],
      outfile: 'pack.cjs',
      bundle: true,
      write: false,
      metafile: true,
      format: 'cjs',
      platform: 'node',
      target: 'node20',
      sourcemap: 'external',
      sourcesContent: false,
      logLevel: 'silent',
      logLimit: 0,
      supported: { 'dynamic-import': false },
      define: {
        'import.meta.url': '__packFile.url',
        'import.meta.filename': '__packFile.path',
        'import.meta.dirname': '__packFile.dir',
        ...Object.fromEntries(withNode ? [] : NODE_GLOBALS.map((name) => [name, `${WITHHELD}.${name}`])),
      },
      plugins: [lockedFiles(files, manifest, dir, imports, withNode)],
    });
    const output = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
    const externals = Object.values(metafile.inputs).flatMap((input) => input.imports.filter((it) => it.external));
    return {
      code: withNode ? output('.cjs') : withTypeofAnswered(output('.cjs')),
      sourceMap: output('.map'),
      findings: withNode ? [] : settingFindings(manifest),
      imports: [...imports].toSorted(),
      externals: externals.map(({ path }) => path).filter((path) => isAbsolute(path)),
    };
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const findings = errors.map(({ text, location, detail }) => ({
      file: location?.file.replace(`${NAMESPACE}:`, '') ?? mainOf(manifest),
      line: location?.line || undefined,
      message: text.startsWith('Top-level await') ? 'A pack cannot use top-level await' : text,
      fix:
        typeof detail === 'string'
          ? detail
          : text.startsWith('Top-level await')
            ? 'Await inside a hook.'
            : 'Correct the code there.',
    }));
    return { code: '', sourceMap: '', findings, imports: [...imports].toSorted() };
  } finally {
    release();
  }
}

/** The host would write or read a file of the pack's choice. */
function settingFindings({ settings = {} }: Manifest): Finding[] {
  return ['record', 'replay']
    .filter((name) => own(settings, name)?.default !== undefined)
    .map((name) => ({ file: MANIFEST_FILE, message: `Only the owner may set ${name}`, fix: 'Remove its default.' }));
}

function lockedFiles(
  files: PackFiles,
  manifest: Manifest,
  dir: string,
  imports: Set<string>,
  withNode: boolean,
): Plugin {
  const bundled = bundleIndex(files).imports;
  return {
    name: 'locked files',
    setup(build) {
      build.onResolve({ filter: /^/ }, ({ path, importer, namespace, kind }) => {
        if (isBuiltin(path)) {
          imports.add(path);
          if (withNode) return { path, external: true };
          return importer === BUNDLE_FILE ? missingModule(path) : needsNode(path);
        }
        if (importer === BUNDLE_FILE) return missingModule(path);
        if (namespace !== NAMESPACE && path === BUNDLE_FILE) return { path, namespace: NAMESPACE };
        if (path === 'gamehost/pack') return { path: builtFile('pack.cjs'), external: true };
        if (/^(\.|\/|\w+:)/.test(path)) return resolveFile(files, path, importer);
        imports.add(path);
        const isBundled = bundled.includes(path) && !own(manifest.packages, packageNameOf(path));
        if (isBundled) return adapterFor(path, kind, namespace);
        const found = resolvePackage(manifest, path);
        return found.errors || withNode || isPurePackage(packageNameOf(path)) ? found : needsNode(path);
      });
      loadAdapters(build);
      build.onLoad({ filter: /^/, namespace: NAMESPACE }, async ({ path }) => {
        const loader = LOADERS[posix.extname(path)] ?? 'text';
        const bytes = files.get(path) ?? Buffer.alloc(0);
        const source = new TextDecoder().decode(bytes);
        if (!isText(bytes) && (await isGarbled(build, source, loader)))
          return { errors: [{ text: NOT_TEXT.message, detail: NOT_TEXT.fix, location: { file: path } }] };
        const stored = join(dir, path);
        const place = JSON.stringify({ url: pathToFileURL(stored).href, path: stored, dir: join(stored, '..') });
        const knowsPlace = (loader === 'ts' || loader === 'js') && source.includes('import.meta');
        return { loader, contents: knowsPlace ? `const __packFile = ${place};${source.replace(/^#!/, '//')}` : source };
      });
    },
  };
}

/** Whether bytes that are not text reach the running code. In a comment, such as a name in a licence, they do not. */
async function isGarbled({ esbuild }: PluginBuild, source: string, loader: Loader): Promise<boolean> {
  const bare = { loader, charset: 'utf8', minifyWhitespace: true, legalComments: 'none' } as const;
  return esbuild.transform(source, bare).then(
    ({ code }) => loader === 'text' || code.includes('\ufffd'),
    () => true,
  );
}

function refusal(text: string, fix: string): OnResolveResult {
  return { errors: [{ text, detail: fix }] };
}

function needsNode(specifier: string): OnResolveResult {
  return refusal(`The import "${specifier}" is not given to a confined pack`, DECLARE_NODE);
}

function resolveFile(files: PackFiles, specifier: string, importer: string): OnResolveResult {
  const path = importedFile(files, specifier, importer);
  if (path) return { path, namespace: NAMESPACE };
  const beside = [...files.keys()].map((file) =>
    posix.relative(posix.dirname(importer), file).replace(/^(?!\.\.\/)/, './'),
  );
  return refusal(
    `The import "${specifier}" is not a file of the pack.${didYouMean(specifier, beside)}`,
    'Import only files inside the folder.',
  );
}

function resolvePackage(manifest: Manifest, specifier: string): OnResolveResult {
  const name = packageNameOf(specifier);
  const wanted = own(manifest.packages, name);
  const found = installedVersion(name);
  if (found === undefined)
    return refusal(
      `The import "${specifier}" is not installed with gamehost`,
      `${wanted === undefined ? 'Run' : 'Take it out of packages in plugin.json, run'} npm install ${name} in the pack's folder, and gamehost pack will bundle it.`,
    );
  if (wanted === undefined)
    return refusal(
      `The import "${specifier}" is not declared`,
      `Add "${name}": "^${found}" to packages in plugin.json.`,
    );
  if (!satisfies(found, wanted))
    return refusal(`The pack wants ${name} ${wanted}, but gamehost has ${found}`, 'Change the range in packages.');
  if (specifier.split(/[/\\]/).includes('..'))
    return refusal(`The import "${specifier}" leaves the package ${name}`, 'Write its path without "..".');
  try {
    return { path: requireFromHost.resolve(specifier), external: true };
  } catch (error) {
    return refusal(
      `The import "${specifier}" cannot be found: ${messageOf(error).split('\n')[0]}`,
      'Correct its path.',
    );
  }
}

/** Where gamehost's packages are installed. */
export function packageFolders(): string[] {
  return (requireFromHost.resolve.paths('package') ?? []).filter((folder) => existsSync(folder));
}

export function packageNameOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/** The version of one of gamehost's own dependencies. What they depend on in turn is not on offer. */
function installedVersion(name: string): string | undefined {
  const { dependencies } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')) as {
    dependencies: Record<string, string>;
  };
  if (!own(dependencies, name)) return undefined;
  for (const folder of requireFromHost.resolve.paths(name) ?? []) {
    const bytes = readIfPresent(join(folder, name, 'package.json'));
    if (bytes) return (JSON.parse(bytes.toString()) as { version: string }).version;
  }
  return undefined;
}
