import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'vitest';
import { CLEAN_ENV, openHome, ROOT } from '../support/home.ts';

/** Runs one language's three examples in a fresh home, the first with no host running. */
export async function runExamples([program, ...args], ending) {
  const home = openHome();
  const run = async (name) => {
    const file = join(ROOT, 'tools', 'examples', `${name}.${ending}`);
    const { stdout } = await promisify(execFile)(program, [...args, file], { env: { ...CLEAN_ENV, ...home.env } });
    return stdout.replaceAll('\r', '');
  };
  expect(await run('observe')).toMatch(/^status: turn; .*\nlegal: start \{\}\n$/);
  expect(await run('turn')).toMatch(/^returned: NOT_LEGAL\nthrown: NOT_LEGAL\noutcome: done\n/);
  expect(await run('match')).toMatch(/^result: (won|lost)$/m);
  expect(await home.json(['observe', 'showdown'])).toMatchObject({ over: true });
}
