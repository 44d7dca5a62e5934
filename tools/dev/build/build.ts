import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type BuildOptions } from 'esbuild';
import { escaped } from '../../../core/util/text.ts';
import { buildConsole } from './console.ts';
import { writeSchemaTypes } from './schema-types.ts';
import { precompiledValidators } from './validators.ts';
import { buildWebPage } from './web-page.ts';

const root = join(dirname(fileURLToPath(import.meta.url)), '..', '..', '..');
const dist = join(root, 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')) as { version: string };

const stamp = { GAMEHOST_BUILD: JSON.stringify({ version, builtAt: Date.now() }) };
const common: BuildOptions = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Packages with both builds name their CommonJS one first, and jsonc-parser's cannot be bundled.
  mainFields: ['module', 'main'],
  minifySyntax: true,
  minifyWhitespace: true,
  // Node prints the line of an uncaught error.
  lineLimit: 240,
  logLevel: 'warning',
  define: stamp,
  alias: { prettier: './tools/dev/build/no-formatter.ts' },
  // Native code, and libraries that find their own files at run time.
  external: [
    'jiti',
    'playwright-core',
    'esbuild',
    '@photostructure/sqlite',
    '@lydell/node-pty',
    '@resvg/resvg-wasm',
    '@xterm/headless',
    'iconv-lite',
    'bufferutil',
    'utf-8-validate',
  ],
};

/** Single CommonJS files, for the programs that must start as fast as Node. */
const quick = {
  ...common,
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: { ...stamp, 'import.meta.dirname': '__dirname' },
  plugins: [
    precompiledValidators,
    {
      name: 'rarely needed',
      setup(bundler) {
        bundler.onResolve({ filter: /\/(commands\/program|schema\/documents)\.ts$/ }, ({ path, kind }) =>
          kind === 'dynamic-import'
            ? { path: path.includes('program') ? './commands.js' : './documents.cjs', external: true }
            : undefined,
        );
        bundler.onResolve({ filter: /^(\.|\.\.\/mcp)\/sdk\.ts$/ }, () => ({ path: './mcp-sdk.cjs', external: true }));
      },
    },
  ],
  write: false,
} satisfies BuildOptions;
const quickStarters = build({
  ...quick,
  entryPoints: {
    cli: 'tools/cli/main.ts',
    host: 'host/start.ts',
    runner: 'host/runner/main.ts',
    'confined-runner': 'host/runner/confined/main.ts',
    worker: 'host/links/worker/main.ts',
    terminal: 'host/links/drivers/terminal/main.ts',
    rasteriser: 'host/operations/pictures/rasteriser.ts',
    'module-thread': 'tools/evaluate/players/module-thread.ts',
    reaper: 'host/processes/reaper.ts',
    pack: 'core/pack/index.ts',
    documents: 'core/schema/documents.ts',
    'mcp-sdk': 'host/doors/mcp/sdk.ts',
  },
  // Without the dashes, Node takes a later --env-file for its own.
  banner: { js: `#!/usr/bin/env -S node --\n'use strict';` },
});
/** `host/start.ts` runs it as a script with cached bytecode, which cannot `import()`. */
const host = build({
  ...quick,
  entryPoints: { 'host-main': 'host/main.ts' },
  banner: { js: `(function (require, __filename, __dirname) {'use strict';` },
  footer: { js: '})' },
  supported: { 'dynamic-import': false },
}).then(({ outputFiles }) => ({
  // Pure ASCII is read in a fifth of the time. esbuild leaves other characters only in patterns.
  outputFiles: outputFiles.map(({ path, text }) => ({
    path,
    contents: Buffer.from(text.replace(/[^\p{ASCII}]/gu, escaped)),
  })),
}));

const entryPoints = {
  keeper: 'host/launch/keeper.ts',
  lane: 'tools/evaluate/match/lane.ts',
  commands: 'tools/cli/commands/program.ts',
  client: 'tools/client/index.ts',
  testkit: 'tools/testkit/index.ts',
};
/** Split, so that each part loads when it is first needed. */
const modules = build({
  ...common,
  entryPoints,
  format: 'esm',
  splitting: true,
  plugins: [precompiledValidators],
  banner: {
    js: `import { createRequire as createBundleRequire } from 'node:module';const require = createBundleRequire(import.meta.url);`,
  },
  write: false,
});

const [results] = await Promise.all([
  Promise.all([quickStarters, host, modules, buildConsole(root, dist), buildWebPage(root, dist)]),
  writeSchemaTypes(root),
]);
rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
for (const { path, contents } of results.flatMap<{ path: string; contents: Uint8Array }>(
  ({ outputFiles }) => outputFiles,
))
  writeFileSync(path, contents);
chmodSync(join(dist, 'cli.cjs'), 0o755);

execFileSync(
  process.execPath,
  [join(root, 'node_modules', 'typescript', 'bin', 'tsc'), '-p', join(root, 'tools', 'dev', 'build')],
  { stdio: 'inherit' },
);
// Node 22's cpSync garbles a Windows path that is not ASCII.
await cp(join(root, 'schemas', 'types'), join(dist, 'types', 'schemas', 'types'), { recursive: true });
