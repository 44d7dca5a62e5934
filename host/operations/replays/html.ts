import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { builtFile } from '../../paths.ts';
import { overviewOf } from './overview.ts';
import { pageOf } from './pages.ts';
import { DATA_ID, PAGE_STEPS, type Exported } from './protocol.ts';
import type { Replay } from './replay.ts';
import { demandExportSize } from './size.ts';

/** The runner draws one page, and a thread packs another, while the host reads a third. */
const PAGES_AHEAD = 3;

async function packedPage(replay: Replay, number: number): Promise<Exported['pages'][number]> {
  const { frames, ...rest } = await pageOf(replay, number);
  return { frames, packed: (await promisify(gzip)(JSON.stringify(rest))).toString('base64') };
}

export async function exportedOf(replay: Replay, reached: (step: number) => void = () => {}): Promise<Exported> {
  const pages: Exported['pages'] = [];
  const count = Math.floor(replay.lastStep / PAGE_STEPS) + 1;
  const underWay: Promise<Exported['pages'][number]>[] = [];
  let bytes = 0;
  while (pages.length < count) {
    reached(pages.length * PAGE_STEPS);
    while (underWay.length < PAGES_AHEAD && pages.length + underWay.length < count) {
      const packing = packedPage(replay, pages.length + underWay.length);
      // It is not awaited if an earlier page fails.
      packing.catch(() => {});
      underWay.push(packing);
    }
    const page = await (underWay.shift() as (typeof underWay)[number]);
    demandExportSize(replay, (bytes += page.packed.length + JSON.stringify(page.frames).length));
    pages.push(page);
  }
  const screenshots: Exported['screenshots'] = {};
  for (const kept of replay.screenshots()) {
    const url = kept.isPrivate ? undefined : replay.dataUrlOf(kept);
    if (url) screenshots[kept.step] = url;
  }
  const overview = { ...(await overviewOf(replay)), screenshots: Object.keys(screenshots).map(Number) };
  return { overview, pages, screenshots };
}

const source = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** One file with the console's player in it. Its policy lets it run that script alone, and load nothing. */
export function htmlOf(exported: Exported): string {
  const [script = '', style = ''] = ['js', 'css'].map((kind) => readFileSync(builtFile(`replay-page.${kind}`), 'utf8'));
  const policy = `default-src 'none'; script-src ${source(script)}; style-src ${source(style)}; img-src data:; base-uri 'none'`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="content-security-policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>gamehost replay</title>
<style>${style}</style>
<body>
<noscript>This replay needs JavaScript.</noscript>
<script type="application/json" id="${DATA_ID}">${JSON.stringify(exported).replaceAll('<', '\\u003c')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}
