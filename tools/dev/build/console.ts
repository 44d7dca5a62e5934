import { build } from 'esbuild';

/** The console's page, with all that it needs inside, so that it works with no internet. */
export function buildConsole(root: string, dist: string) {
  return build({
    absWorkingDir: root,
    entryPoints: { console: 'host/doors/console/page/index.html', 'console-page': 'host/doors/console/page/main.tsx' },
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
