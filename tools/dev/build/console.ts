import { build } from 'esbuild';

/** The console's page and an exported match's player, with all that they need inside, so that they work with no internet. */
export function buildConsole(root: string, dist: string) {
  return build({
    absWorkingDir: root,
    entryPoints: {
      console: 'host/doors/console/page/index.html',
      'console-page': 'host/doors/console/page/main.tsx',
      'replay-page': 'host/doors/console/page/replay/offline.tsx',
    },
    outdir: dist,
    loader: { '.html': 'copy' },
    bundle: true,
    format: 'esm',
    target: ['chrome111', 'firefox115', 'safari16.4'],
    minify: true,
    logLevel: 'warning',
    write: false,
  });
}
