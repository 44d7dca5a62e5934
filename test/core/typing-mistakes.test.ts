import { expect, test } from 'vitest';
import { compileCondition } from '../../core/observation/conditions.ts';
import { notAStep } from '../../core/play/step-shape.ts';

test.each([
  ['table.pile\u00a0== 8', '\u00a0 (U+00A0)'],
  ['status == “turn”', '“ (U+201C)'],
  ['over 😀', '😀 (U+1F600)'],
])('a condition names the character in %j that CEL does not know, since it may not show', (source, named) => {
  expect(() => compileCondition(source)).toThrow(`Unexpected character: ${named}`);
});

test('a step with a stray field names it', () => {
  expect(notAStep({ action: 'take', expcet: 'over' }).message).toMatch(
    /^"expcet" is not known. Did you mean "expect"\? A step is/,
  );
  expect(notAStep(3).message).toMatch(/^A step is/);
});
