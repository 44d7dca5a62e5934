import fc from 'fast-check';
import { expect, test } from 'vitest';
import { variablesIn } from '../../tools/client/env-file.ts';

test.each([
  'A=1\n   \nB=x y',
  'A=1\r\n\t# a comment\r\n  B = x y  \r\n',
  'A=1\rB=x y # a comment',
  'export A=1\nexport  B="x y"',
  '@echo off\nREM settings\nset A=1\nSET "B=x y"',
  '$env:A = \'1\';\n$Env:B="x y" # a comment',
  'A=1\n\ufeffB=x y',
])('%j gives both of its variables', (text) => {
  expect(variablesIn('f', text)).toEqual([
    ['A', '1'],
    ['B', 'x y'],
  ]);
});

test('a quoted value may span lines, and an empty one takes nothing from the next', () => {
  expect(Object.fromEntries(variablesIn('f', 'A="1\n#2"\nB=\nC=C:\\new'))).toEqual({ A: '1\n#2', B: '', C: 'C:\\new' });
});

test.each([
  'hunter2',
  'B: hunter2',
  'B＝hunter2',
  'B="hunter2',
  'B="a","hunter2"',
  'B=hunter2 GAMEHOST_GO_DENY=pass',
  'B\0=\0hunter2',
])('the line %j is refused by its number, and not quoted', (line) => {
  expect(() => variablesIn('f', `A=1\n${line}\nC=3`)).toThrow(/^f:2: (?!.*hunter2)/);
});

test('no line before a denial makes it vanish', () => {
  const line = fc.string({
    unit: fc.constantFrom(...' \t#="\'`\\;A$'.split(''), 'set ', 'export ', '\n', '\r'),
    maxLength: 12,
  });
  fc.assert(
    fc.property(line, line, (before, after) => {
      let variables;
      try {
        variables = variablesIn('f', `${before}\nGAMEHOST_GO_DENY=pass\n${after}`);
      } catch (error) {
        expect(error.message).toMatch(/^f:\d+: /);
        return;
      }
      expect(variables).toContainEqual(['GAMEHOST_GO_DENY', 'pass']);
    }),
    { seed: 1, numRuns: 3_000 },
  );
});
