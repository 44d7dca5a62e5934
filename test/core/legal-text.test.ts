import fc from 'fast-check';
import { expect, test } from 'vitest';
import { legalRows } from '../../core/observation/legal-text.ts';
import { Actions } from '../../core/play/actions.ts';
import { permits } from '../../core/play/permissions.ts';

const specs = (properties) => ({ move: { description: 'Move.', kind: 'write', input: { properties } } });
const SCHEMAS = [specs({ to: {} }), specs({ to: {}, speed: {} })];

test('views that share legal entries read as views that do not, whatever each client is allowed', () => {
  const entries = [
    { action: 'move', args: { to: 'inn' } },
    { action: 'move', args: { to: 'pit' }, kind: 'destructive' },
    { action: 'move', args: { to: 'mill' } },
    { action: 'move', args: { to: 'ford' } },
  ];
  const showing = fc.tuple(fc.subarray(entries), fc.constantFrom(...SCHEMAS), fc.subarray(['destructive']));
  fc.assert(
    fc.property(showing, ([legal, declared, allow]) => {
      const actions = new Actions(declared, undefined, permits(allow));
      expect(legalRows({ legal }, actions)).toEqual(legalRows({ legal: structuredClone(legal) }, actions));
    }),
    { seed: 21, numRuns: 300 },
  );
});
