import { expect, test } from 'vitest';
import { FORMATS } from './showdown-battles.ts';
import { wrongRows } from './showdown-truth.ts';

const BATTLES = Number(process.env.SHOWDOWN_BATTLES ?? 450);

test.each(FORMATS)(
  '%s: no row of either side is wrong, and no secret is told',
  async (format) => {
    const wrong = [];
    for (let seed = 0; seed < BATTLES / FORMATS.length; seed++) wrong.push(...(await wrongRows(seed, format)));
    expect(wrong).toEqual([]);
  },
  60_000 + BATTLES * 200,
);
