import { expect, test } from 'vitest';
import { rightsOf } from '../../core/packaging/rights.ts';

test.each([
  ['string', 'FORGE_TOKEN', true],
  ['array', 'FORGE_KEYS', true],
  ['integer', 'OTHER_PIN', true],
  ['integer', 'FORGE_PORT', false],
])('for a pack named forge, a setting of the type %s from %s needs consent: %s', (type, name, needsConsent) => {
  const manifest = { id: 'forge', settings: { value: { type, description: '', env: [name] } } };
  expect(rightsOf(manifest, false)).toEqual([{ text: `read the variable ${name}`, needsConsent }]);
});
