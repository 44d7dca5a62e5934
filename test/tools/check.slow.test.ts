import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkContent } from '../../tools/author/check.ts';
import { openHome, ROOT, scratch, writeFiles } from '../support/home.ts';

const CODE = `export default { read: () => 0, view: () => ({}), prepare: () => ({}) };`;
const BASE = { id: 'demo', version: '1.0.0', host: '*', game: { name: 'Demo', versions: '*' } };
// Put together here, so that this file does not itself look like a leak.
const GITHUB_TOKEN = ['ghp', 'a1B2'.repeat(9)].join('_');
const PRIVATE_KEY = ['-----BEGIN RSA PRIVATE', `KEY-----\n${'MIIE'.repeat(16)}\n`].join(' ');

const withInput = (input) => ({ actions: { go: { description: 'Go.', kind: 'write', input } } });
const withArgument = (schema) => withInput({ type: 'object', properties: { to: schema } });

async function findingsOf(manifest, files = {}) {
  const all = { 'plugin.json': JSON.stringify({ ...BASE, ...manifest }, null, 2), 'index.ts': CODE, ...files };
  const folder = { files: new Map(Object.entries(all).map(([path, text]) => [path, Buffer.from(text)])), findings: [] };
  return (await checkContent(ROOT, folder)).findings;
}

test('every finding comes at once with file, line and fix; pack refuses the same, and no code runs', async () => {
  const home = openHome();
  const canary = join(scratch(), 'ran');
  const dir = writeFiles(scratch(), {
    'plugin.json': `{
      "id": "demo", "version": "1.0.0", "host": "*", "game": { "name": "Demo", "versions": "*" },
      "actions": {
        "pick": { "description": "A", "kind": "write", "input": {
          "oneOf": [{ "required": ["a"] }, { "required": ["b"] }] } },
        "list": { "description": "B", "kind": "write", "input": { "properties": {
          "all": { "type": "array" },
          "far": { "$ref": "https://example.com/far.json" } } } },
        "Bad-Name": { "description": "C", "kind": "write" },
        "an_action_whose_name_goes_on_and_on_and_on": { "description": "D", "kind": "write" }
      }
    }`,
    'index.ts': `import { writeFileSync } from 'node:fs';\nimport ws from 'ws';\nwriteFileSync(${JSON.stringify(canary)}, ws);\n${CODE}`,
    'guide/rules.md': '# Rules\n\nSee [the cards](card.md).',
    'guide/cards.md': '# Cards',
    'flows/start.json': '{\n"steps": [\n{ "action": "pik" }\n]\n}',
    'notes.txt': `hello\n\n\ntoken=${GITHUB_TOKEN}`,
    '.env': 'A=1',
  });
  const checked = await home.json(['check', dir]);
  const places = checked.findings.map(({ file, line, message }) => `${file}:${line} ${message}`).toSorted();
  expect(places).toEqual([
    expect.stringMatching(/^\.env:1 .*secrets/),
    expect.stringMatching(/^flows\/start.json:3 .*Did you mean "pick"/),
    expect.stringMatching(/^guide\/rules.md:3 .*Did you mean "cards.md"/),
    expect.stringMatching(/^index.ts:2 .*"ws" is not declared/),
    expect.stringMatching(/^notes.txt:4 .*GitHub token/),
    expect.stringMatching(/^plugin.json:10 .*at most 40 characters/),
    expect.stringMatching(/^plugin.json:5 .*oneOf is at the root/),
    expect.stringMatching(/^plugin.json:7 .*array without items/),
    expect.stringMatching(/^plugin.json:8 .*is remote/),
    expect.stringMatching(/^plugin.json:9 .*bad name/),
  ]);
  expect(checked.findings.filter(({ fix }) => !fix)).toEqual([]);
  expect(JSON.stringify(checked)).not.toContain(GITHUB_TOKEN);
  expect(await home.run(['check', dir])).toMatchObject({ code: 1, stdout: expect.stringContaining('has 10 problems') });
  expect(await home.json(['pack', dir])).toEqual(checked);
  expect(existsSync(join(dir, 'plugin.lock.json')) || existsSync(canary)).toBe(false);
});

test.each([
  [withInput({ anyOf: [{}] }), {}, 'anyOf is at the root'],
  [withInput({ type: 'string' }), {}, 'must be "object"'],
  [withInput({ properties: { count: {} }, required: ['cuont'] }), {}, 'Did you mean "count"'],
  [withInput({ count: { type: 'integer' } }), {}, 'input.count is no keyword'],
  [withInput({ propertys: { count: {} }, required: ['count'] }), {}, 'Did you mean "properties"'],
  [{ launch: { command: ['game', '{prot}'] } }, {}, 'launch.command uses the setting "prot"'],
  [{ launch: { cwd: '{where}' } }, {}, 'launch.cwd uses the setting "where"'],
  [{ launch: { env: { PORT: '{freePort}' } } }, {}, 'launch.env uses the setting "freePort"'],
  [{ launch: { requires: ['save'] } }, {}, 'launch.requires uses the setting "save"'],
  [{ standIn: { command: ['{node}', '{freePort}', '{port}'] } }, {}, 'standIn.command uses the setting "port"'],
  [{ standIn: { settings: { port: '{freePort}' } } }, {}, 'standIn.settings uses the setting "port"'],
  [{ settings: { depth: { type: 'integer', description: '', default: '2' } } }, {}, 'not of the type integer'],
  [{ settings: { loud: { type: 'boolean', description: '', default: 'false' } } }, {}, 'not of the type boolean'],
  [withInput({ properties: { 'a b': {} } }), {}, 'a name that model APIs refuse'],
  [withInput({ $defs: { a: { type: ['array', 'null'] } } }), {}, '$defs.a is an array without items'],
  [withArgument({ type: 'array', items: { type: 'array' } }), {}, 'to.items is an array without items'],
  [withArgument({ type: 'interger' }), {}, 'Did you mean "integer"'],
  [withArgument({ $ref: '#/$defs/none' }), {}, 'cannot be used'],
  [withArgument({ type: 'string', pattern: '(' }), {}, 'cannot be used'],
  [{ settings: { pin: { type: 'string', description: '', secret: true, default: 'abcd' } } }, {}, 'its default ships'],
  [{}, { 'cert/server.pem': PRIVATE_KEY }, 'a private key'],
  [{}, { 'account.json': JSON.stringify({ key: PRIVATE_KEY }) }, 'a private key'],
  [{}, { 'guide/a.md': '![map](../map.png)' }, '"../map.png" leads to no'],
  [{}, { 'guide/a.md': '[b]: b.md' }, '"b.md" leads to no'],
  [{}, { 'index.ts': 'import "./veiw.ts";', 'view.ts': '' }, 'Did you mean "./view.ts"'],
  [{}, { 'index.ts': 'import "left-pad";' }, 'not installed with gamehost'],
])('finds %j %j', async (manifest, files, message) => {
  expect(await findingsOf(manifest, files)).toEqual([
    {
      file: expect.any(String),
      line: expect.any(Number),
      message: expect.stringContaining(message),
      fix: expect.any(String),
    },
  ]);
});

test('what only resembles a fault is no finding', async () => {
  const input = {
    type: 'object',
    $defs: { spot: { type: 'array', items: { type: 'integer' } } },
    properties: {
      at: { $ref: '#/$defs/spot' },
      oneOf: { oneOf: [{ type: 'string' }, { type: 'integer' }] },
      type: { const: { type: 'array' }, default: { $ref: 'https://example.com' } },
    },
  };
  const files = {
    'guide/a.md':
      '[b](b.md#top) [b](b) [go](go) [web](https://example.com/x.md) [up](#top) [pic](../my%20map.png)\n`[x](y)` grid[1](2)\n```\n[x](gone.md)\n```\n[hand]: your cards',
    'guide/b.md': '# B',
    'my map.png': '',
    '.env.example': 'TOKEN=',
    'login.ts': `const HEAD = '-----BEGIN PRIVATE KEY-----'; const password = settings.password; // task-${'a'.repeat(40)}`,
  };
  expect(await findingsOf(withInput(input), files)).toEqual([]);
  const noted = { $schema: 'https://json-schema.org/draft/2020-12/schema', title: 'Go', examples: [{}], 'x-note': 1 };
  expect(await findingsOf(withInput(noted))).toEqual([]);
});

test('every bundled pack is sound', async () => {
  const home = openHome();
  for (const id of readdirSync(join(ROOT, 'games')))
    expect(await home.json(['check', join(ROOT, 'games', id)]), id).toMatchObject({ findings: [] });
});

test('any manifest and any page give findings, never an error', async () => {
  const anything = fc.jsonValue({ maxDepth: 2 });
  const keywords = ['type', 'items', 'properties', 'required', '$ref', 'oneOf', '$defs', 'enum'];
  const schema = fc.dictionary(fc.constantFrom(...keywords), anything);
  const fields = ['actions', 'settings', 'guide', 'flows', 'packages', 'main', 'links', 'id', 'standIn'];
  const manifest = fc.oneof(
    fc.dictionary(fc.constantFrom(...fields), anything),
    schema.map(withInput),
    schema.map(withArgument),
  );
  const page = fc.string({ unit: fc.constantFrom('[', ']', '(', ')', '%', '`', '```', '\n', 'a', '<', '#', ': ') });
  const flow = '{"steps": [{"action": "go"}]}';
  await fc.assert(
    fc.asyncProperty(manifest, page, async (fields, text) => {
      const findings = await findingsOf(fields, { 'guide/a.md': text, 'flows/a.json': flow, 'package.json': '{}' });
      expect(findings.filter(({ file, fix }) => !file || !fix)).toEqual([]);
    }),
    { seed: 9, numRuns: 200 },
  );
});
