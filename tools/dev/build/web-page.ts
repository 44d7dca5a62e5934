import { build } from 'esbuild';

/** The script that the browser driver puts into a game's pages. */
export function buildWebPage(root: string, dist: string) {
  return build({
    absWorkingDir: root,
    entryPoints: { 'web-page': 'host/links/drivers/web/page/main.ts' },
    outdir: dist,
    bundle: true,
    format: 'iife',
    target: 'chrome111',
    minify: true,
    logLevel: 'warning',
    write: false,
  });
}
