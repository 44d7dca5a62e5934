import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describe } from '../../../host/links/drivers/web/sections.ts';

const sectionsOf = (scenery) =>
  describe({ texts: [], controls: [], grids: [], objects: [], canvases: [], cuts: [], ...scenery }).sections;
const linesOf = ({ rows }) => Object.fromEntries(rows.flatMap(({ key, text }) => (text ? [[key, text]] : [])));
const boardOf = (cells) =>
  linesOf(sectionsOf({ grids: [{ xs: cells[0].map((_, at) => at), ys: cells.map((_, at) => at), cells }] }).grid);

test('a small board of numbers can be read back from its one line', () => {
  const row = fc.array(fc.oneof(fc.constant(''), fc.nat(5000).map(String)), { minLength: 4, maxLength: 4 });
  const read = (line) => line.match(/\d+|_/g).map((cell) => cell.replace('_', ''));
  fc.assert(
    fc.property(fc.array(row, { minLength: 2, maxLength: 5 }), (cells) => {
      fc.pre(cells.flat().some(Boolean));
      expect(boardOf(cells).rows.split('/').map(read)).toEqual(cells);
    }),
    { seed: 1 },
  );
  expect(
    boardOf([
      ['X', ''],
      ['', '2'],
    ]),
  ).toMatchObject({ 1: 'X .', 2: '. 2' });
});

test('a text is cut down to its number only if its key says the rest', () => {
  const texts = Object.entries({
    score: 'Score: 12',
    best: '40 BEST',
    gold: 'Gold 3 of 5',
    lives: 'Hearts 2',
    level: '7',
  });
  const { text, places } = sectionsOf({ texts: texts.map(([name, words]) => ({ name, text: words, x: 104, y: 21 })) });
  expect(linesOf(text)).toEqual({
    score: '12',
    best: '40',
    gold: 'Gold 3 of 5 @104,21',
    lives: 'Hearts 2 @104,21',
    level: '7 @104,21',
  });
  expect(linesOf(places)).toEqual({ score: '@100,21', best: '@100,21' });
  expect(text.rows[0].data).toEqual({ text: 'Score: 12', number: 12, x: 104, y: 21 });
});
