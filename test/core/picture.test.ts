import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkedPicture, svgOf } from '../../core/observation/picture.ts';
import { draw, picture, region } from '../../core/pack/picture.ts';

const of = (...drawings) => picture({ width: 10, height: 10, label: 'a test' }, ...drawings);
const svg = (...drawings) => svgOf(checkedPicture(of(...drawings), []));

test.each([
  draw('script', {}, 'alert(1)'),
  draw('image', { width: 1 }),
  draw('foreignObject'),
  draw('a'),
  draw('style'),
  draw('rect', { onclick: 'alert(1)' }),
  draw('rect', { href: '#a' }),
  draw('rect', { style: 'fill:red' }),
  draw('g', { dangerouslySetInnerHTML: 'x' }),
  draw('rect', { fill: 'url(#a)' }),
  draw('rect', { fill: 'URL(x)' }),
  draw('rect', { fill: 'u\\72l(x)' }),
  draw('rect', { fill: 'rgb(url(x))' }),
  draw('rect', { fill: ['red'] }),
])('what could run or load is refused: %j', (drawing) => {
  expect(() => svg(drawing)).toThrow(expect.objectContaining({ code: 'PACK_FAILED' }));
});

test('any text stays text', () => {
  const marks = fc.constantFrom('<', '>', '&', '"', ']]>', '</text>', '\0', '\ud800', 'a');
  fc.assert(
    fc.property(fc.string({ unit: marks }), (text) => {
      const markup = svgOf(checkedPicture({ ...of(draw('text', {}, text)), label: text }, []));
      expect(markup.match(/<\/?\w+/g).join('')).toBe('<svg<title</title<g<text</text</g</svg');
      expect(markup).not.toMatch(/&(?!#\d+;)|[\p{Cc}\p{Cs}]/u);
    }),
    { seed: 1 },
  );
});

test('anything at all is a picture or a fault of the pack', () => {
  const drawing = fc.record({
    tag: fc.constant('g'),
    attributes: fc.jsonValue(),
    children: fc.jsonValue(),
    call: fc.jsonValue(),
  });
  fc.assert(
    fc.property(
      fc.oneof(
        fc.jsonValue(),
        fc.array(drawing).map((drawings) => ({ ...of(), drawings })),
      ),
      (given) => {
        let outcome;
        try {
          outcome = svgOf(checkedPicture(given, [])).slice(0, 4);
        } catch (error) {
          outcome = error.code;
        }
        expect(['<svg', 'PACK_FAILED']).toContain(outcome);
      },
    ),
    { seed: 2, numRuns: 300 },
  );
});

test('only a legal call is left to click', () => {
  const legal = [{ action: 'take', args: { count: 1, from: 'a' } }];
  const calls = [
    { action: 'take', args: { from: 'a', count: 1 } },
    { action: 'take', args: { count: 2 } },
    { action: 'cheat' },
  ];
  const [{ children }] = checkedPicture(of(calls.map((call) => region(call))), legal).drawings;
  expect(children.map(({ call }) => call)).toEqual([legal[0], undefined, undefined]);
});
