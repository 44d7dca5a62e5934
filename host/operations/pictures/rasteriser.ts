import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { initWasm, Resvg } from '@resvg/resvg-wasm';

/** The thread that turns SVG into PNG, so that no picture holds up the host. */

const packaged = (path: string) => readFileSync(require.resolve(path));
const fontBuffers = ['sans', 'mono'].flatMap((face) =>
  [400, 700].map((weight) => packaged(`@fontsource/dejavu-${face}/files/dejavu-${face}-latin-${weight}-normal.woff2`)),
);
const [sans, mono] = ['DejaVu Sans', 'DejaVu Sans Mono'];
const font = { fontBuffers, defaultFontFamily: sans, sansSerifFamily: sans };

void initWasm(packaged('@resvg/resvg-wasm/index_bg.wasm')).then(() =>
  parentPort?.on('message', ({ svg, zoom }: { svg: string; zoom: number }) => {
    // With fonts from buffers, resvg takes the first of them for `monospace`.
    const named = svg.replaceAll('font-family="monospace"', `font-family="${mono}"`);
    const drawing = new Resvg(named, { font, background: 'white', fitTo: { mode: 'zoom', value: zoom } });
    const image = drawing.render();
    parentPort?.postMessage(Buffer.from(image.asPng()).toString('base64'));
    image.free();
    drawing.free();
  }),
);
