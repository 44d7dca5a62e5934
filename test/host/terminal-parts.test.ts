import fc from 'fast-check';
import { expect, test } from 'vitest';
import { colourRows, painted } from '../../games/terminal/colours.ts';
import { inApplicationMode, keysOf } from '../../host/links/drivers/terminal/keys.ts';
import { restWatcher } from '../../host/links/drivers/terminal/rest.ts';
import { Screen } from '../../host/links/drivers/terminal/screen.ts';

const CSI = '\u001b[';

async function screenOf(...outputs) {
  const screen = new Screen(20, 5, () => {});
  for (const output of outputs) await screen.write(output);
  return screen;
}

test('names in angle brackets are keys, and all other text is itself', () => {
  expect(keysOf('a<enter><C-c><Ctrl+D><M-x><lt>é😀\r\n\n<Up>')).toEqual([
    'a',
    '\r',
    '\u0003',
    '\u0004',
    '\u001bx',
    '<',
    'é',
    '😀',
    '\r',
    '\r',
    `${CSI}A`,
  ]);
  expect(keysOf('<<j>> a < b > c').join('')).toBe('<<j>> a < b > c');
  expect(keysOf('<Up><F5>').map(inApplicationMode)).toEqual(['\u001bOA', `${CSI}15~`]);
  expect(() => keysOf('<Entr>')).toThrow('There is no key <Entr>. Did you mean "Enter"?');
  expect(() => keysOf('<constructor>')).toThrow('There is no key');
  expect(() => keysOf('x'.repeat(1_001))).toThrow('at most 1000');
  const text = fc.string({ unit: fc.constantFrom(...Array.from('<>-+CEsclt é')), maxLength: 30 });
  fc.assert(
    fc.property(text, (typed) => keysOf(typed.replaceAll('<', '<lt>')).join('') === typed),
    { seed: 1 },
  );
});

test('printed lines are told whole and once, however they are cut, wrapped and scrolled', async () => {
  const line = fc
    .string({ unit: fc.constantFrom(...Array.from('ab 字')), maxLength: 50 })
    .map((text) => text.trimEnd());
  const property = fc.asyncProperty(
    fc.array(line, { maxLength: 15 }),
    fc.integer({ min: 7, max: 200 }),
    async (lines, size) => {
      const bytes = Buffer.from(`${lines.map((text) => `${text}\r\n`).join('')}> `);
      const screen = await screenOf();
      const told = [];
      for (let at = 0; at < bytes.length; at += size) {
        await screen.write(bytes.subarray(at, at + size));
        const seen = screen.read(false);
        told.push(...seen.lines);
        screen.turnPage(seen.lineCount);
      }
      expect(told).toEqual(lines);
      expect(screen.read(false)).toMatchObject({ prompt: '>', fullScreen: false });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test('a flood keeps its last lines, and says that earlier ones are gone', async () => {
  const screen = await screenOf(Array.from({ length: 3_000 }, (_, number) => `${number}\r\n`).join(''), 'bye');
  const { lines } = screen.read(true);
  expect([lines[0], ...lines.slice(-2)]).toEqual(['(Earlier lines were not kept.)', '2999', 'bye']);
});

test('the last picture of a program outlasts its alternate screen', async () => {
  const screen = await screenOf(`${CSI}?1049h${CSI}2;3HYou died`, `${CSI}?1049lScore: 3\r\n`);
  expect(screen.read(true)).toMatchObject({
    fullScreen: true,
    rows: ['', '  You died', '', '', ''],
    lines: ['Score: 3'],
  });
});

test('cells keep their colours, and hidden text stays hidden', async () => {
  const screen = await screenOf(`${CSI}H字${CSI}31;1mab${CSI}0;48;2;1;2;3m ${CSI}0;8msecret`);
  const { rows, spans } = screen.read(false);
  expect(rows[0]).toBe('字ab');
  expect(spans).toEqual([
    { row: 0, column: 2, index: 1, text: 'ab', fg: 1, bold: true },
    { row: 0, column: 4, index: 3, text: ' ', bg: '#010203' },
  ]);
});

test('colour is shown where it carries the game, and not where it decorates', async () => {
  const seen = async (output) => (await screenOf(CSI + 'H' + output)).read(false);
  const listed = async (output) => colourRows(await seen(output), false).map(({ key, text }) => `${key}: ${text}`);
  expect(await listed(`${CSI}31mO${CSI}33mO`)).toEqual(['red: O at 0,0', 'yellow: O at 0,1']);
  expect(await listed(`Play\r\n${CSI}7mQuit`)).toEqual(['inverse: Quit at 1,0']);
  expect(await listed(`${CSI}32mScore${CSI}0m ${CSI}44m 16 `)).toEqual([]);
  expect(painted(await seen(`字${CSI}7m  ${CSI}0m|`)).rows[0]).toBe('字##|');
  expect(painted(await seen(`${CSI}44m    \r\n 16 `)).rows.slice(0, 2)).toEqual(['', ' 16']);
});

test('a program is at rest when it reads again, and not while it pauses or thinks', () => {
  const verdicts = (...moments) => {
    const watch = restWatcher({ at: 0, is: 'reading', wakes: 0, printed: 0 }, 200);
    return moments.map(([at, is, wakes, printed]) => watch({ at, is, wakes, printed }) ?? '-').join(' ');
  };
  expect(verdicts([1, 'reading', 0, 0], [2, 'reading', 0, 0], [3, 'reading', 1, 9], [4, 'reading', 1, 9])).toBe(
    '- - - rest',
  );
  expect(verdicts([1, 'pausing', 1, 9], [900, 'pausing', 1, 9], [5_000, 'running', 1, 9])).toBe('- - -');
  expect(
    verdicts([1, 'unknown', 0, 9], [150, 'unknown', 0, 12], [300, 'unknown', 0, 12], [351, 'unknown', 0, 12]),
  ).toBe('- - - rest');
  expect(verdicts([1, 'pausing', 1, 9], [250, 'pausing', 25, 9])).toBe('- rest');
  expect(verdicts([1_900, 'pausing', 90, 900], [2_010, 'pausing', 99, 990])).toBe('- restless');
});
