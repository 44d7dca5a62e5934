import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gamehost, ROOT } from '../support/home.ts';
import { runExamples } from './example-runs.ts';

test('the TypeScript examples play', () =>
  runExamples([process.execPath, join(ROOT, 'node_modules', 'jiti', 'lib', 'jiti-cli.mjs')], 'ts'));

test('the skill and the install prompt use only commands and flags that exist', async () => {
  const text = ['gamehost/SKILL.md', 'install-prompt.md']
    .map((file) => readFileSync(join(ROOT, 'tools', 'skill', file)))
    .join('\n');
  const lines = [...text.matchAll(/(?:^|`)gamehost (\w+)([^`\n]*)/gm)];
  const commands = new Set(lines.map(([, command]) => command));
  expect([...commands]).toEqual(expect.arrayContaining(['observe', 'act', 'doctor', 'connect']));
  for (const command of commands) {
    const { stdout } = await gamehost([command, '--help']);
    expect(stdout).toContain(`Usage: gamehost ${command}`);
    const flags = lines.flatMap(([, used, rest]) => (used === command && rest.match(/--[a-z-]+/g)) || []);
    for (const flag of flags) expect(stdout).toContain(flag);
  }
});
