import fc from 'fast-check';
import { Hono } from 'hono';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Actions } from '../../core/play/actions.ts';
import { Admission, LINK_MINUTES } from '../../host/doors/console/admission.ts';
import { fieldsOf, formsOf } from '../../host/doors/console/forms.ts';

test('a link that nobody opened expires', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const opensAfter = async (minutes) => {
    const admission = new Admission('key');
    vi.advanceTimersByTime(minutes * 60_000);
    const app = new Hono().get('/', (context) => context.text(admission.redeem(context, admission.code)));
    return (await app.onError((_, context) => context.body(null, 401)).request('/')).ok;
  };
  expect([await opensAfter(LINK_MINUTES - 1), await opensAfter(LINK_MINUTES + 1)]).toEqual([true, false]);
});

test('any schema gives a form of bounded depth, with a field for each argument', () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.record(
      {
        type: fc.constantFrom('object', 'array', 'string', 'integer', 'boolean', ['string', 'null'], 7),
        properties: fc.dictionary(fc.constantFrom('a', 'b', 'constructor'), tie('part')),
        anyOf: fc.array(tie('part'), { maxLength: 2 }),
        enum: fc.jsonValue({ maxDepth: 1 }),
        required: fc.jsonValue({ maxDepth: 1 }),
      },
      { requiredKeys: [] },
    ),
    part: fc.oneof({ maxDepth: 3 }, fc.constantFrom({ $ref: '#' }, { $ref: '#/nowhere' }, true, null), tie('schema')),
  }));
  const depthOf = (fields = []) => Math.max(0, ...fields.map((field) => 1 + depthOf(field.fields)));
  const check = (input) => {
    const fields = fieldsOf(input);
    expect(fields.map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(input.properties ?? {})));
    expect(depthOf(fields)).toBeLessThanOrEqual(3);
  };
  fc.assert(fc.property(schema, check), { seed: 8, numRuns: 300 });
});

test('a form asks only for what the legal choices leave free', () => {
  const text = { type: 'string' };
  const input = {
    type: 'object',
    properties: { card: text, target: text, word: text, at: text },
    required: ['card', 'at'],
  };
  const actions = new Actions({ play: { description: '', kind: 'write', input } }, undefined, () => true);
  const legal = [{ card: 'a', target: '1', at: 'x' }, { card: 'b' }].map((args) => ({ action: 'play', args }));
  expect(formsOf({ legal }, actions)[0].fields).toMatchObject([
    { name: 'word', required: false },
    { name: 'at', required: false },
  ]);
});
