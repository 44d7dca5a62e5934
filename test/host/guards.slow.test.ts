import { expect, test } from 'vitest';
import { loadEdited } from '../support/edited.ts';
import { FOLDERS, PACKS } from './guards/files.ts';
import { ADDRESSES, DRIVERS, PROGRAMS } from './guards/links.ts';
import { OUTPUTS } from './guards/outputs.ts';
import { worldOf } from './guards/world.ts';

/** Each of the host's checks on what a pack gives it: a try that says whether it got through, and the edits that remove the check. */
const GUARDS = { ...ADDRESSES, ...PROGRAMS, ...DRIVERS, ...FOLDERS, ...PACKS, ...OUTPUTS };
const PARTS = 'test/host/guards/parts.ts';
const whole = await loadEdited(PARTS);

test.each(Object.entries(GUARDS))('this holds, and not with its check removed: %s', async (_, [attempt, ...edits]) => {
  const held = await (async () => attempt(worldOf(whole)))().catch((error) => `${error.code} ${error.message}`);
  expect(String(held)).toMatch(/^(false$|NOT_ALLOWED|BAD_PACK|PACK_FAILED)|the path \S+ leaves/);
  expect(await attempt(worldOf(await loadEdited(PARTS, edits)))).toBe(true);
});
