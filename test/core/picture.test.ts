import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkedLeaves, drawAlbum, Shapes } from '../../core/observation/album.ts';
import { checkedPicture, svgOf } from '../../core/observation/picture.ts';
import { draw, picture, region } from '../../core/pack/picture.ts';

const of = (...drawings) => picture({ width: 10, height: 10, label: 'a test' }, ...drawings);
const svg = (...drawings) => svgOf(checkedPicture(of(...drawings), []));
const asSent = (value) => JSON.parse(JSON.stringify(value));

/** Pictures as a replay gets them from a runner, written out again. */
function replayed(pictures) {
  const shapes = new Shapes();
  const album = drawAlbum(
    pictures,
    (given) => given,
    () => true,
  );
  const whole = (place) => {
    const [tag, attributes, children] = shapes.list[place];
    return { tag, attributes, children: children.map((child) => (typeof child === 'string' ? child : whole(child))) };
  };
  return checkedLeaves(asSent(album), shapes).map(
    ({ picture: leaf, problem }) => problem ?? svgOf({ ...leaf, drawings: leaf.shapes.map(whole) }),
  );
}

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
  expect(replayed([of(), of(drawing), of()])).toEqual([svg(), expect.stringContaining('The pack is at fault'), svg()]);
});

test('a replay shows each picture as it was drawn, whatever the one before it was', () => {
  const { drawing } = fc.letrec((tie) => ({
    drawing: fc.record({
      tag: fc.constantFrom('g', 'text'),
      attributes: fc.dictionary(fc.constantFrom('x', 'fill'), fc.constantFrom(1, '1', undefined), { maxKeys: 2 }),
      children: fc.array(fc.oneof({ maxDepth: 3 }, fc.constantFrom('a', '0'), tie('drawing')), { maxLength: 2 }),
    }),
  }));
  fc.assert(
    fc.property(fc.array(drawing), (drawings) => {
      expect(replayed(drawings.map((each) => of(each)))).toEqual(drawings.map((each) => svg(each)));
    }),
    { seed: 3 },
  );
});

test('shapes that hold themselves, or that multiply when written out, are refused', () => {
  const doubling = Array.from({ length: 30 }, (_, place) => ['g', {}, place ? [place - 1, place - 1] : []]);
  const problemOf = (shapes) =>
    checkedLeaves({ shapes, leaves: [{ picture: { ...of(), shapes: [shapes.length - 1] } }] }, new Shapes())[0].problem;
  expect(problemOf([['g', {}, [0]]])).toContain('is not a tree');
  expect(problemOf(doubling)).toContain('is larger than');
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
