import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { PackFiles } from '../../core/packaging/lock.ts';
import { mainOf } from '../../core/packaging/manifest.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { BUNDLE_FILE } from './bundled.ts';
import { importedFile } from './imported-file.ts';

/** Those of gamehost's own packages that only compute, and so may be handed to confined code. */
const PURE_PACKAGES = /^(@pkmn\/.+|fastest-levenshtein|jsonc-parser|minisearch|re2js|semver|smol-toml)$/;

const NAMED = /(?:\bfrom|\bimport|\b(?:require|import)\s*\()\s*(['"`])([^'"`\s$]+)\1/;
/** Comments, texts and imports of types are matched too, so that they are passed over. */
const PASSED_OVER =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|\b(?:im|ex)port\s+type\s*[{*][^'";]{0,2000}['"].*|'(?:\\.|[^'\\\n])*'?|"(?:\\.|[^"\\\n])*"?|`(?:\\[^]|[^`\\])*`?/;
const IN_SOURCE = new RegExp(`${NAMED.source}|${PASSED_OVER.source}`, 'g');
const IN_BUNDLE = /\brequire\((")([\w:/]+)"\)/g;

const known = new WeakMap<PackFiles, boolean>();

function importsNode(files: PackFiles, main: string): boolean {
  const reached = new Set([main, BUNDLE_FILE]);
  for (const path of reached) {
    if (!/^\.[cm]?[jt]s$/.test(posix.extname(path))) continue;
    const source = files.get(path)?.toString() ?? '';
    for (const [, , name] of source.matchAll(path === BUNDLE_FILE ? IN_BUNDLE : IN_SOURCE)) {
      if (name && isBuiltin(name)) return true;
      const file = name && importedFile(files, name, path);
      if (file) reached.add(file);
    }
  }
  return false;
}

export function isPurePackage(name: string): boolean {
  return PURE_PACKAGES.test(name);
}

/**
 * Whether a pack's code runs unconfined. This one answer is both shown and enforced, so an import that is missed here
 * is refused when the pack is compiled or run, and never granted.
 */
export function hasNode(pack: { files: PackFiles; manifest: Manifest; keepsNode?: boolean }): boolean {
  const { files, manifest, keepsNode } = pack;
  if (keepsNode) return true;
  const needs =
    manifest.permissions?.node ??
    known.get(files) ??
    (!Object.keys(manifest.packages ?? {}).every(isPurePackage) || importsNode(files, mainOf(manifest)));
  known.set(files, needs);
  return needs;
}
