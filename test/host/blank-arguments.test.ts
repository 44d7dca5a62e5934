import { expect, test } from 'vitest';
import { OPERATIONS } from '../../core/protocol/operations.ts';
import { checkArguments } from '../../core/schema/arguments.ts';
import { add, sheetHome } from './flow-pack.ts';

test.each(['', null])(
  'an optional argument that is %j counts as left out, in every operation and step',
  async (blank) => {
    const input = { type: 'object', properties: { n: { type: 'integer', default: 4 } } };
    const home = await sheetHome({ some: { input, steps: [add('${n}')] } });
    const agent = await home.mcp(['sheet', '--json']);
    const call = (op, meant = {}) =>
      agent.json(op, {
        ...Object.fromEntries(Object.keys(OPERATIONS[op].properties).map((name) => [name, blank])),
        ...meant,
      });
    for (const op of Object.keys(OPERATIONS).filter((name) => name !== 'act'))
      expect(await call(op), op).toMatchObject({ ok: true });

    const done = (total) => ({ outcome: 'done', view: { sheet: { total } } });
    expect(await call('act', add(1))).toMatchObject(done(1));
    const fields = { action: blank, args: blank, expect: blank, wait: blank, timeout: blank };
    const steps = [
      { ...fields, action: 'add', args: { n: 2 }, timeout: 0 },
      { ...fields, args: {}, wait: true },
      { ...fields, action: 'add', args: { n: 2 }, wait: false },
    ];
    const played = await call('act', { steps, blind: true });
    expect(played, played.message).toMatchObject(done(5));
    expect(await call('flow', { op: 'run', name: 'some', args: { n: blank } })).toMatchObject(done(9));
    expect(await call('flow', { op: 'save', name: 'all' })).toMatchObject({ ok: true, steps: 4 });
  },
);

test("an action's empty argument stays where it is a value, or is required", () => {
  const properties = {
    seed: { type: 'integer' },
    side: { enum: ['left', 'right'] },
    mark: { enum: ['', 'x'] },
    word: { type: 'string' },
    any: {},
  };
  const blanks = Object.fromEntries(Object.keys(properties).map((name) => [name, '']));
  expect(checkArguments('start', { properties }, blanks)).toEqual({ mark: '', word: '', any: '' });
  expect(() => checkArguments('start', { properties, required: ['seed'] }, blanks)).toThrow('seed');
});
