import { Ledger } from '../../../host/storage/ledger.ts';

/** What a pack draws, reports or has kept goes into pages, the ledger and names of files. */

const PICTURE = 'core/observation/picture.ts';

const drawn = ({ parts }, drawing) =>
  parts.checkedPicture({ width: 1, height: 1, label: '', drawings: [drawing] }, [{ action: 'pass', args: {} }]);
const shows = (world, drawing, text) => world.parts.svgOf(drawn(world, drawing)).includes(text);

/** A stand-in for a match with no steps. */
const replayExporting = (files) => ({
  tableInstance: { supervisor: { has: () => true }, hookFor: () => files },
  ledger: { matches: { record() {} } },
  standing: { match: {}, part: {} },
  listed: {},
  views: () => [],
  steps: () => ({ steps: [] }),
  hide: (value) => value,
});

export const OUTPUTS = {
  "an export's format is a plain extension": [
    async ({ parts }) => '../canary' in (await parts.ownFiles(replayExporting({ '../canary': '' }))),
    ['host/operations/replays/own-formats.ts', 'EXTENSION.test(extension) && ', ''],
  ],
  "a checkpoint's handle goes back only to its own seat": [
    ({ parts }) => {
      const ledger = new Ledger();
      new parts.Checkpoints(ledger, 'other').put('a', { handle: 'canary' });
      return new parts.Checkpoints(ledger, 'probe').get('a') !== undefined;
    },
    ['host/storage/checkpoints.ts', 'seat = ? AND name = ?', '? IS NOT NULL AND name = ?'],
  ],
  'a picture has only shapes': [
    (world) => shows(world, { tag: 'script' }, '<script'),
    [PICTURE, '!TAGS.has(tag)', 'false'],
  ],
  'a picture has only plain attributes': [
    (world) => shows(world, { tag: 'g', attributes: { href: 'canary.json' } }, 'href='),
    [PICTURE, '!ATTRIBUTES.has(name)', 'false'],
  ],
  "a picture's values refer to nothing": [
    (world) => shows(world, { tag: 'g', attributes: { fill: 'url(canary.json)' } }, 'url('),
    [PICTURE, /PLAIN_VALUE\.test\(/, '(() => true)('],
  ],
  "a picture's text stays text": [
    (world) => shows(world, { tag: 'text', children: ['<script/>'] }, '<script'),
    [PICTURE, 'return xmlText(drawing)', 'return drawing'],
  ],
  'a click in a picture is a legal action': [
    (world) => drawn(world, { tag: 'g', call: { action: 'erase' } }).drawings[0].call !== undefined,
    [PICTURE, 'legalCall(call)', 'call'],
  ],
  "a fault's kind, which hunt puts in the name of a file, is one of ours": [
    ({ parts }) => parts.boundedFault({ kind: '../canary', message: '' }).kind.includes('..'),
    ['core/observation/faults.ts', 'Object.hasOwn(OPENINGS, kind)', 'true'],
  ],
};
