import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import { declaredAction } from '../../core/pack/declared.ts';
import { checkArguments } from '../../core/schema/arguments.ts';
import neuro from '../../games/neuro/index.ts';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { oddFieldFaults } from '../support/odd-fields.ts';
import { freePort } from '../support/shared.ts';
import { NeuroGame } from './neuro.ts';

const checked = (schema, args) => checkArguments('go', declaredAction('write', '', schema).input, args);
const of = (a) => ({ type: 'object', properties: { a } });

test.each([
  ['an empty enum as a list', of({ type: 'integer', enum: [] }), 1, 'x'],
  ['an empty enum as an object', of({ type: 'integer', enum: {} }), 1, 'x'],
  ['an enum with holes', of({ enum: { 1: 'x', 9: 'y' } }), 'y', 'z'],
  ['empty items', of({ type: 'array', items: [] }), [1, 'x'], 'x'],
  ['items in a list', of({ type: 'array', items: [{ type: 'integer' }] }), [1, 2], [1, 'x']],
  ['empty tables deep down', of({ type: 'array', items: { type: 'object', properties: [], required: {} } }), [{}], [1]],
  ['empty alternatives', of({ type: 'integer', anyOf: {}, oneOf: [], not: [] }), 1, 'x'],
  ['an infinite bound', of({ type: 'integer', minimum: 1, maximum: null }), 99, 0],
  ['a type in capitals', of({ type: 'Integer' }), 1, 'x'],
  ["draft 4's bounds and id", of({ id: 'a', type: 'number', minimum: 0, exclusiveMinimum: true }), 1, 0],
  ['required on the property', of({ type: 'integer', required: true }), 1, undefined],
  ['a property that is an empty table', { ...of([]), required: 'a' }, 'x', undefined],
  ['a required argument that is not described', { properties: [], required: ['a'] }, 'x', undefined],
])('a schema with %s takes what fits and refuses the rest', (_, schema, fits, misfits) => {
  expect(checked(schema, { a: fits })).toEqual({ a: fits });
  expect(() => checked(schema, { a: misfits })).toThrow(expect.objectContaining({ code: 'BAD_ARGUMENTS' }));
});

test('no keyword that is null or an empty table keeps a schema from compiling', () => {
  const keyword = fc.constantFrom(
    ...`type enum const required properties patternProperties additionalProperties items prefixItems contains anyOf oneOf
    allOf not if then minimum exclusiveMaximum multipleOf maxLength minItems uniqueItems pattern format default nullable
    description dependencies dependentRequired propertyNames $defs $ref $id $schema`.split(/\s+/),
  );
  const odd = fc.dictionary(keyword, fc.constantFrom(null, [], {}), { maxKeys: 4 });
  const compiles = (root, part) => {
    const { const: _, ...outer } = root;
    expect(checked({ ...of(part), ...outer }, {})).toEqual({});
  };
  fc.assert(fc.property(odd, odd, compiles), { seed: 3, numRuns: 150 });
});

test.each([[[]], [{}]])('a Lua mod that writes each empty table as %j plays', async (emptyTable) => {
  const port = await freePort();
  const home = openHome({ config: { games: { neuro: { port, quiet_ms: 0 } } } });
  const agent = hostInProcess(home).agent({ games: ['neuro'] });
  const game = new NeuroGame(port, 'Cards', { emptyTable });
  game.onAction = (action) => game.result(action, true, {});
  game.send('startup', {});
  game.register(
    { name: 'help', description: 'Help.', schema: { type: 'object', properties: {}, required: [] } },
    { name: 'sell', description: 'Sell.', schema: { properties: { joker: { enum: [] } }, required: ['joker'] } },
    { name: 'skip', description: 'Skip.', schema: {} },
  );
  game.force('Shop.', ['help', 'sell', 'skip'], { state: {} });
  game.start();
  const view = await agent.text('wait', {});
  expect(view).toContain('{joker: any} joker: The game lists no choices for it.');
  expect(view).not.toContain('[state]');
  for (const [action, args] of [['help'], ['sell', { joker: 'Mime' }], ['skip']])
    expect(await agent.text('act', { action, args })).toMatch(/^done \(unverified\)\n/);
  expect(game.actions.map(({ data }) => data)).toEqual(['{}', '{"joker":"Mime"}', undefined]);
});

test('no odd field in one action or in the force keeps the other actions from being played', async () => {
  const say = {
    name: 'say',
    description: 'Say.',
    schema: { ...of({ enum: ['hi'], description: 'What.' }), required: ['a'] },
  };
  const force = { query: 'Now?', state: '{"hp":3}', action_names: ['say', 'rest'], ephemeral_context: false };
  const viewOf = ({ game, action, data }, { path }) => {
    const ctx = { settings: { quiet_ms: 0 }, live: {}, saved: {}, event() {} };
    void neuro.receive(ctx, { command: 'actions/register', game, data: { actions: [action, { name: 'rest' }] } });
    void neuro.receive(ctx, { command: 'actions/force', game, data });
    const view = checkView(neuro.view(neuro.read(ctx), ctx));
    expect(view.legal.map((entry) => entry.action)).toContain('rest');
    if (!/^data(\.action_names)?$/.test(path)) expect(view.status).toBe('turn');
    return view;
  };
  expect(await oddFieldFaults({ game: 'Cards', action: say, data: force }, viewOf)).toEqual([]);
});
