import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import { safeSchema } from '../../core/schema/tool-schema.ts';
import neuro from '../../games/neuro/index.ts';

const junk = fc.jsonValue({ maxDepth: 2 });
const orJunk = (arbitrary) => fc.oneof({ arbitrary, weight: 4 }, junk);
const name = orJunk(fc.constantFrom('go', 'Go', 'go!', '__proto__', 'toString', ''));
const keyword = fc.constantFrom('type', 'properties', 'enum', 'required', 'items', 'oneOf', '$ref', 'description', 'a');
const { schema } = fc.letrec((tie) => ({
  schema: fc.dictionary(keyword, fc.oneof({ maxDepth: 3 }, junk, fc.constant('#'), tie('schema')), { maxKeys: 4 }),
}));
const frame = fc.record({
  command: orJunk(
    fc.constantFrom('startup', 'context', 'speech/started', 'actions/register', 'actions/unregister', 'actions/force'),
  ),
  game: orJunk(fc.constant('Fuzz')),
  data: orJunk(
    fc.record({
      actions: orJunk(
        fc.array(orJunk(fc.record({ name, description: junk, schema: orJunk(schema) })), { maxLength: 4 }),
      ),
      action_names: orJunk(fc.array(name, { maxLength: 4 })),
      state: orJunk(fc.json({ maxDepth: 2 })),
      query: junk,
      message: junk,
      text: junk,
      speaker: junk,
    }),
  ),
});

test('whatever a game sends, the view is sound and a turn has a choice', () => {
  let turns = 0;
  const holds = (frames) => {
    const ctx = {
      settings: { quiet_ms: 0 },
      live: {},
      saved: {},
      event() {},
      report() {},
      link: () => ({ send() {} }),
    };
    for (const sent of frames) {
      void neuro.receive(ctx, sent);
      const view = checkView(neuro.view(neuro.read(ctx), ctx));
      expect(view.legal.map(({ action }) => action)).toEqual(Object.keys(view.actions));
      for (const { input } of Object.values(view.actions)) expect(safeSchema(input).type).toBe('object');
      if (view.status !== 'turn') continue;
      turns++;
      expect(view.legal).not.toEqual([]);
    }
  };
  fc.assert(fc.property(fc.array(orJunk(frame), { minLength: 8, maxLength: 20 }), holds), { seed: 7, numRuns: 150 });
  expect(turns).toBeGreaterThan(0);
});
