import { expect, test } from 'vitest';
import { givesUp } from '../../core/play/giving-up.ts';

const write = { description: 'Any.', kind: 'write' };

test("the manifest's flag says whether an action gives up, and its name where there is none", () => {
  expect(givesUp('fold', { ...write, givesUp: true })).toBe(true);
  expect(givesUp('quit_job', { ...write, givesUp: false })).toBe(false);
  const names = ['resign', 'vote_surrender', 'give_up', 'abandon_run', 'quite_far', 'mosquito', 'fold'];
  expect(names.filter((name) => givesUp(name, write))).toEqual(names.slice(0, 4));
  expect(givesUp('surrender_terms', { ...write, kind: 'read' })).toBe(false);
});
