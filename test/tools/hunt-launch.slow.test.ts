import { expect, test } from 'vitest';
import { openHome, scratch } from '../support/home.ts';
import { edit, newPack } from './authoring.ts';

test('a launched game that crashes is launched again, and one that quits has no fault', async () => {
  const dir = await newPack('tcp');
  const move = 'const left = pile - count;';
  const planted = `if (left === 2) throw new Error('two are left'); if (left === 5) process.exit(0);`;
  edit(dir, 'game/rules.mjs', move, `${move} ${planted}`);
  const words = ['hunt', dir, '--faults', '1', '--seconds', '600', '--out', scratch(), '--json'];
  const { stdout, code } = await openHome().run(words);
  expect([code, JSON.parse(stdout).message]).toEqual([1, 'Found 1 fault in stones.']);
  expect(JSON.parse(stdout).found).toMatchObject([
    {
      kind: 'crash',
      message: expect.stringContaining('ended with code 1'),
      stack: expect.stringContaining('Error: two are left'),
      repeats: true,
      shortest: true,
    },
  ]);
});
