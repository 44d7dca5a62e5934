import { readFileSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import { systemFontsFor } from './system-fonts.ts';

/** The thread that turns SVG into PNG, so that no picture holds up the host. */

const packaged = (path: string) => readFileSync(require.resolve(path));
const bundled = ['sans', 'mono'].flatMap((face) =>
  [400, 700].map((weight) => packaged(`@fontsource/dejavu-${face}/files/dejavu-${face}-latin-${weight}-normal.woff2`)),
);
const [sans, mono] = ['DejaVu Sans', 'DejaVu Sans Mono'];

void initWasm(packaged('@resvg/resvg-wasm/index_bg.wasm')).then(() =>
  parentPort?.on('message', ({ svg, zoom }: { svg: string; zoom: number }) => {
    // With fonts from buffers, resvg takes the first of them for `monospace`.
    const named = svg.replaceAll('font-family="monospace"', `font-family="${mono}"`);
    const { paths, lacking } = systemFontsFor(svg);
    const fontBuffers = [...bundled, ...paths.map((path) => readFileSync(path))];
    const font = { fontBuffers, defaultFontFamily: sans, sansSerifFamily: sans };
    const drawing = new Resvg(named, { font, background: 'white', fitTo: { mode: 'zoom', value: zoom } });
    const image = drawing.render();
    parentPort?.postMessage({ base64: Buffer.from(image.asPng()).toString('base64'), lacking });
    image.free();
    drawing.free();
  }),
);
