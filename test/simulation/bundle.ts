import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** The simulation as one module, which runs several times faster than through a test runner. `edits` change its source first. */
export async function loadSimulation(edits = []) {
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
    entryPoints: [join(root, 'test', 'simulation', 'schedule.ts')],
    inject: [join(root, 'test', 'simulation', 'virtual-globals.ts')],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'cjs',
    packages: 'external',
    define: { 'import.meta.dirname': JSON.stringify(join(root, 'host')) },
    logLevel: 'silent',
    plugins: [{ name: 'edits', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => edit(path)) }],
  });
  const module = { exports: {} };
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports;
}
