import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';

const root = fileURLToPath(new URL('../..', import.meta.url));
const require = createRequire(import.meta.url);

/** The host stops an idle compiler, and a build that is under way in the same one then never ends. */
function ownCompiler() {
  const path = require.resolve('esbuild');
  const shared = require.cache[path];
  delete require.cache[path];
  const own = require(path);
  if (shared) require.cache[path] = shared;
  else delete require.cache[path];
  return own;
}

const { build } = ownCompiler();

/** A module and all of ours that it imports, after `edits` of their source: `[file, from, to]`. Paths are from the root. */
export async function loadEdited(entry, edits = [], inject = []) {
  const edit = (path) => {
    let source = readFileSync(path, 'utf8');
    for (const [, from, to] of edits.filter(([file]) => join(root, file) === path)) {
      const edited = source.replace(from, to);
      if (edited === source) throw new Error(`${path} no longer holds ${from}`);
      source = edited;
    }
    return { contents: source, loader: 'ts' };
  };
  const { outputFiles } = await build({
    entryPoints: [join(root, entry)],
    inject: inject.map((file) => join(root, file)),
    bundle: true,
    write: false,
    platform: 'node',
    format: 'cjs',
    packages: 'external',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': JSON.stringify(join(root, 'host')) },
    logLevel: 'silent',
    plugins: [{ name: 'edits', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => edit(path)) }],
  });
  const module = { exports: {} };
  let compiler;
  const load = (name) => (name === 'esbuild' ? (compiler ??= ownCompiler()) : require(name));
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, load);
  return module.exports;
}
