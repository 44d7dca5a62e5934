import fc from 'fast-check';
import { expect, test } from 'vitest';
import { permits } from '../../core/play/permissions.ts';
import { checkArguments } from '../../core/schema/arguments.ts';
import { readDocument } from '../../core/schema/documents.ts';
import { safeSchema, toolName } from '../../core/schema/tool-schema.ts';

const schema = {
  $defs: { tile: { type: 'object', properties: { x: { type: 'integer', minimum: 0 } }, required: ['x'] } },
  properties: {
    id: { type: 'string' },
    on: { type: 'boolean' },
    level: { enum: [1, 2] },
    path: { type: 'array', items: { $ref: '#/$defs/tile' } },
    either: { type: ['string', 'null'] },
  },
};

test('a value that fits is kept as it is, and so is the same value sent as JSON text', () => {
  const tile = fc.record({ x: fc.nat() });
  const valid = fc.record(
    {
      id: fc.string(),
      on: fc.boolean(),
      level: fc.constantFrom(1, 2),
      path: fc.array(tile),
      either: fc.option(fc.string()),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(valid, (args) => {
    const asText = Object.entries(args).map(([key, value]) => [
      key,
      key === 'id' || key === 'either' ? value : JSON.stringify(value),
    ]);
    for (const sent of [args, JSON.stringify(args), Object.fromEntries(asText)])
      expect(checkArguments('go', schema, sent)).toEqual(args);
  });
  fc.assert(property, { seed: 1 });
});

test('any other value is repaired into one that fits, or refused with the shape', () => {
  const property = fc.property(
    fc.dictionary(fc.constantFrom(...Object.keys(schema.properties), '__proto__'), fc.jsonValue()),
    (args) => {
      try {
        const repaired = checkArguments('go', schema, args);
        expect(checkArguments('go', schema, repaired)).toEqual(repaired);
      } catch (error) {
        expect(error).toMatchObject({
          code: 'BAD_ARGUMENTS',
          message: expect.stringContaining('path?: [{x: integer 0..}]'),
        });
      }
    },
  );
  fc.assert(property, { seed: 2, numRuns: 500 });
  for (const on of [1, 'yes', 0]) expect(() => checkArguments('go', schema, { on })).toThrow('must be boolean');
});

test('a schema is advertised without references, alternatives or bounds that a model API rejects', () => {
  const awkward = {
    oneOf: [
      { properties: { a: { const: 3 } } },
      { properties: { b: { type: 'array' }, self: { $ref: '#' }, far: { $ref: 'https://example.com/x' } } },
    ],
  };
  expect(safeSchema(awkward)).toMatchObject({
    type: 'object',
    properties: { a: { type: 'number', description: '(one of [3])' }, b: { items: { type: 'string' } } },
  });
  expect(JSON.stringify(safeSchema(awkward))).not.toMatch(/\$ref|oneOf|const/);
  expect(safeSchema(schema).properties.path.items.properties.x).toEqual({
    type: 'integer',
    description: '(minimum 0)',
  });
  const names = ['a/b', 'a.b', 'A_b', 'x'.repeat(60), `${'x'.repeat(60)}y`, '开门'].map((action) =>
    toolName('game', action),
  );
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) expect(name).toMatch(/^[a-z0-9_]{1,40}$/);
});

test('allow and deny take kinds, names and patterns, and deny wins', () => {
  const allowed = permits(['cheat', 'core/*'], ['*lua*', 'walk']);
  const cases = [
    ['gold', 'cheat', true],
    ['quit', 'destructive', false],
    ['core/a/quit', 'destructive', true],
    ['mod/run_lua', 'cheat', false],
    ['walk', 'write', false],
    ['talk', 'write', true],
  ];
  for (const [action, kind, expected] of cases) expect(allowed(action, kind), action).toBe(expected);
});

test('the reader of people’s JSON agrees with JSON.parse, and gives a finding for anything else', () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      expect(readDocument('f', Buffer.from(text)).value).toEqual(JSON.parse(JSON.stringify(JSON.parse(text))));
    }),
    { seed: 3 },
  );
  const noise = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: fc.constantFrom(...'{}[]",:1/*\n'.split('')) }).map((text) => Buffer.from(text)),
  );
  const property = fc.property(noise, (bytes) => {
    const { value, findings } = readDocument('f', bytes);
    return value !== undefined || findings.length > 0;
  });
  fc.assert(property, { seed: 4, numRuns: 1_000 });
  expect(readDocument('f', Buffer.from('{\n"a": 1,\n"a": 2}')).findings).toMatchObject([
    { line: 3, message: '"a" is given twice' },
  ]);
  expect(readDocument('f', Buffer.from('['.repeat(100_000))).findings).toHaveLength(1);
});
