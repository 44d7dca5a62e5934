import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { newPack } from './authoring.ts';

/** With a byte order mark, CRLF, comments and trailing commas. */
function asSaved(value) {
  const text = JSON.stringify(value, null, '\t').replace(/([^[{])(\n\t*[\]}])/g, '$1, /* last */$2');
  return `\ufeff// mine\n${text}\n`.replaceAll('\n', '\r\n');
}

const STEPS = [{ action: 'restart' }, { action: 'take', args: { count: 2 }, expect: 'table.pile == 8' }];

async function played(write) {
  const home = openHome();
  const dir = await newPack();
  const rewritten = (file) => [file, write(JSON.parse(readFileSync(join(dir, file), 'utf8')))];
  writeFiles(dir, Object.fromEntries(['plugin.json', 'flows/opening.json'].map(rewritten)));
  await home.install(dir);
  home.configure(write({ games: { stones: { allow: ['take'], lease_seconds: 77 } } }));
  const steps = join(writeFiles(scratch(), { steps: write(STEPS) }), 'steps');
  const { view, ok } = await home.json(['act', 'stones', '--steps', steps, '--blind']);
  return {
    types: readFileSync(join(home.dir, 'games', 'stones', 'plugin.d.ts'), 'utf8'),
    steps: { ok, view },
    flow: (await home.json(['flow', 'stones', 'run', 'opening'])).view,
    lease: /for 7\d/.test((await home.json(['control', 'stones', 'acquire', '--as', 'me'])).message),
  };
}

test('a manifest, config, flow and step file as people save them give what clean ones give', async () => {
  const clean = await played(JSON.stringify);
  expect(clean).toMatchObject({
    steps: { ok: true, view: { table: { pile: 8 } } },
    flow: { table: { pile: 11 } },
    lease: true,
  });
  expect(await played(asSaved)).toEqual(clean);
});

test('a mistake in any of them is shown with its line and what was meant', async () => {
  const home = openHome();
  const dir = await newPack();
  await home.install(dir);
  const manifest = JSON.parse(readFileSync(join(dir, 'plugin.json'), 'utf8'));
  writeFiles(dir, {
    'plugin.json': asSaved({ descripton: '', ...manifest }),
    'flows/opening.json': asSaved({ kind: 'setup', stpes: STEPS }),
    'steps.txt': asSaved([STEPS[0], { action: 'tkae' }]),
  });
  const { stdout } = await home.run(['check', dir]);
  expect(stdout).toContain('plugin.json:3: descripton is not known. Did you mean "description"?');
  expect(stdout).toContain('flows/opening.json:4: stpes is not known. Did you mean "steps"?');
  const { message } = await home.json(['act', 'stones', '--steps', join(dir, 'steps.txt'), '--blind']);
  expect(message).toMatch(/steps.txt:6: .*Did you mean "take"/);
  home.configure(asSaved({ idleMinute: 5 }));
  expect((await home.json(['games'])).message).toContain(
    'config.json:3: idleMinute is not known. Did you mean "idleMinutes"?',
  );
  home.configure(asSaved({ games: { stones: { deny: [' Restrat'] } } }));
  expect((await home.json(['observe', 'stones'])).message).toMatch(/config.json:5: deny .*Did you mean "restart"/);
  home.configure(asSaved({ games: { stones: { lease_second: 5 } } }));
  expect((await home.json(['observe', 'stones'])).message).toMatch(/config.json:5: .*Did you mean "lease_seconds"/);
});
