import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { traitsOf } from '../core/packaging/link-traits.ts';
import { NEXT_STEP } from '../core/protocol/errors.ts';
import { LIMITS } from '../core/protocol/limits.ts';
import { OPERATIONS } from '../core/protocol/operations.ts';
import { HELP, helpFor } from '../tools/cli/play/help.ts';
import { gamehost, ROOT } from './support/home.ts';
import { referencePage } from '../tools/dev/build/reference.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesUnder = (folder, ending) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => ending.test(file))
    .map((file) => join(folder, file));
const pages = ['README.md', 'CHANGELOG.md', ...filesUnder('docs', /\.md$/)];

test('the error catalogue, its page and the source agree', () => {
  const documented = [...read('docs/errors.md').matchAll(/^\| `(\w+)` \| .+ \| (.+) \|$/gm)].map(([, code, next]) => [
    code,
    next,
  ]);
  expect(documented).toEqual(Object.entries(NEXT_STEP));
  const source = ['core', 'host', 'tools']
    .flatMap((folder) => filesUnder(folder, /\.tsx?$/))
    .map(read)
    .join('\n');
  expect(Object.keys(NEXT_STEP).filter((code) => !source.includes(`'${code}'`))).toEqual([]);
});

test('the page of error codes has those that are not in the catalogue too', () => {
  const source = ['core', 'host'].flatMap((folder) => filesUnder(folder, /\.ts$/)).map(read);
  const given = source.flatMap(
    (text) => text.match(/(?<=(\bcode\b|(GameError|failed)\()[^;]{0,200}(?<!includes\()')[A-Z][A-Z_]{3,}(?=')/g) ?? [],
  );
  const isTheSystems = (code) => /^(E[A-Z]+|ERR_\w+|SIG[A-Z]+|MODULE_NOT_FOUND)$/.test(code);
  const codes = new Set(given.filter((code) => !isTheSystems(code) && !(code in NEXT_STEP)));
  const further = read('docs/errors.md').match(/^\| `[^|]+\|[^|]+\|$/gm);
  expect(new Set(further.flatMap((row) => row.split('|')[1].match(/\w+/g)))).toEqual(codes);
});

test('the reference is the one that the schema and the types give', () => {
  expect(read('docs/reference.md')).toBe(referencePage());
});

test('every field in the reference has a description', () => {
  const page = referencePage();
  expect(page.match(/^\| `.*\| (Required\.)? \|$/gm)).toBeNull();
  expect(page.match(/(?<!\*\/\n)^ {2}\w.*/gm)).toBeNull();
});

test("the reference declares each of the pack API's types that it names", () => {
  const page = referencePage();
  const api = filesUnder(join('core', 'pack'), /\.ts$/).map(read);
  const types = api.flatMap((text) => [...text.matchAll(/^export (?:type|interface) (\w+)/gm)].map(([, name]) => name));
  const named = types.filter((name) => new RegExp(`[:<|,(] ?${name}\\b`).test(page));
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((name) => !new RegExp(`^(type|interface) ${name}\\b`, 'm').test(page))).toEqual([]);
});

test('every limit is stated', () => {
  const stated = read('docs/guarantees.md').split('## Limits')[1];
  for (const [name, limit] of Object.entries(LIMITS)) {
    const written =
      limit % 2 ** 20 === 0
        ? `${limit / 2 ** 20} MiB`
        : limit % 1024 === 0
          ? `${limit / 1024} KiB`
          : limit.toLocaleString('en');
    expect(stated, name).toMatch(new RegExp(`\\| ${written}\\b`));
  }
});

test('the README reaches every page, every link leads somewhere, and every command and script exists', async () => {
  const commands = [...(await gamehost(['--help'])).stdout.matchAll(/^ {2}([a-z][\w-]*)/gm)].map(([, name]) => name);
  const { scripts } = JSON.parse(read('package.json'));
  for (const page of pages) {
    const text = read(page);
    for (const [, target] of text.replace(/^```[^]*?^```/gm, '').matchAll(/\]\((?!https?:|#)([^)#\s]+)/g))
      expect(existsSync(join(ROOT, dirname(page), target)), `${page}: ${target}`).toBe(true);
    for (const [, command] of text.matchAll(/`gamehost ([a-z][\w-]*)/g)) expect(commands, page).toContain(command);
    for (const [, script] of text.matchAll(/npm run ([\w:-]+)/g)) expect(scripts, page).toHaveProperty([script]);
    expect(text, page).not.toContain('npx gamehost');
    if (page.startsWith('docs')) expect(read('README.md')).toContain(`(${page.replaceAll('\\', '/')})`);
  }
});

test('every link to a heading finds it', () => {
  const prose = (page) => read(page).replace(/^```[^]*?^```/gm, '');
  const anchorsOf = (page) =>
    [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  for (const page of pages)
    for (const [, file, anchor] of prose(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g))
      expect(anchorsOf(file ? join(dirname(page), file) : page), `${page}: ${file}`).toContain(anchor);
});

test("each game's page names all of its settings and their variables", () => {
  for (const id of readdirSync(join(ROOT, 'games'))) {
    const { settings = {} } = JSON.parse(read(`games/${id}/plugin.json`));
    const names = Object.keys(settings).flatMap((name) => [name, ...(settings[name].env ?? [])]);
    const page = read(`docs/games/${id}.md`);
    expect(
      names.filter((name) => !page.includes(`\`${name}\``)),
      id,
    ).toEqual([]);
  }
});

test('the help of a play command explains each option and op, however it is asked for', async () => {
  for (const command of Object.keys(HELP))
    expect(helpFor(command as never)).not.toMatch(/undefined|^ {2}--\S+( \S+)? *$/m);
  for (const command of ['control', 'flow'] as const)
    for (const op of OPERATIONS[command].properties.op.enum)
      expect(HELP[command].more).toMatch(new RegExp(`^  (\\w+, )?${op}\\b`, 'm'));
  expect((await gamehost(['help', 'act'])).stdout).toBe(`${helpFor('act')}\n`);
});

test('only games/ names a game', () => {
  const names = new RegExp(
    `\\b(${readdirSync(join(ROOT, 'games'))
      // A driver's general pack is named after its type of link, which is no game.
      .filter((id) => id !== 'go' && !traitsOf({ type: id as never }).driven)
      .join('|')})\\b`,
    'i',
  );
  const source = ['core', 'host', 'tools']
    .flatMap((folder) => filesUnder(folder, /\.tsx?$/))
    .filter((file) => !/^tools.(examples|dev.bench)/.test(file));
  expect(source.filter((file) => names.test(read(file)))).toEqual([]);
});
