import type { ImportKind, OnResolveResult, PluginBuild } from 'esbuild';
import type { PackFiles } from '../../core/packaging/lock.ts';
import { readDocument } from '../../core/schema/documents.ts';

/** The author's own npm packages, as `gamehost pack` puts them among the locked files. */

export const BUNDLE_FOLDER = 'plugin.deps/';
/** Exports, for each import, a function that loads it. */
export const BUNDLE_FILE = `${BUNDLE_FOLDER}bundle.cjs`;
export const BUNDLE_INDEX = `${BUNDLE_FOLDER}index.json`;

export interface BundleIndex {
  imports: string[];
  /** `name@version` of everything in the bundle. */
  packages: string[];
}

/** The source of a module that stands for an import, by namespace. */
const ADAPTERS = {
  required: (name: string) => `module.exports = require('${BUNDLE_FILE}')[${name}]();`,
  // Without this, a default import would differ between a .ts and a .mjs file.
  imported: (name: string) =>
    `export * from ${name}; const all = require(${name}); export default all?.__esModule && 'default' in all ? all.default : all;`,
  missing: (name: string) =>
    `throw Object.assign(new Error('Cannot find module ' + ${name}), { code: 'MODULE_NOT_FOUND' });`,
};

export function bundleIndex(files: PackFiles): BundleIndex {
  const bytes = files.has(BUNDLE_FILE) ? files.get(BUNDLE_INDEX) : undefined;
  const index = bytes && readDocument<Partial<BundleIndex> | null>(BUNDLE_INDEX, bytes).value;
  const texts = (list: unknown) => (Array.isArray(list) ? list.map(String) : []);
  return { imports: texts(index?.imports), packages: texts(index?.packages) };
}

export function adapterFor(path: string, kind: ImportKind, namespace: string): OnResolveResult {
  return { path, namespace: kind === 'require-call' || namespace === 'imported' ? 'required' : 'imported' };
}

/** What a bundled package requires and can do without, and so was left out. */
export function missingModule(path: string): OnResolveResult {
  return { path, namespace: 'missing' };
}

export function loadAdapters(build: PluginBuild): void {
  for (const [namespace, source] of Object.entries(ADAPTERS))
    build.onLoad({ filter: /^/, namespace }, ({ path }) => ({ contents: source(JSON.stringify(path)) }));
}
