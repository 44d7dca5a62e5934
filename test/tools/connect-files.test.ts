import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { mergedText } from '../../tools/connect/client-file.ts';
import { clientNamed, fileOf } from '../../tools/connect/clients.ts';
import { httpEntry, renewedEntry, stdioEntry } from '../../tools/connect/entry.ts';

const [cursor, codex] = [clientNamed('cursor'), clientNamed('codex')];
const entry = { command: 'C:\\node.exe', args: ['a "b"', 'mcp'], env: { GAMEHOST_HOME: '/h' } };
const table = `${stringify({ mcp_servers: { gamehost: entry } }).trimEnd()}\n`;
const inJson = (text, made = entry) => mergedText(cursor, 'mcp.json', text, 'gamehost', made);
const inToml = (text, made = entry) => mergedText(codex, 'config.toml', text, 'gamehost', made);
const inCordis = (text, made = entry) => mergedText(clientNamed('dsh'), 'cordis.patch.yml', text, 'gamehost', made);
const seeded = { seed: 8, numRuns: 300 };

test('JSON keeps its comments, tabs, line ends and big numbers', () => {
  const text =
    '// top\r\n{\r\n\t"id": 12345678901234567890,\r\n\t"mcpServers": {\r\n\t\t// mine\r\n\t\t"a": {\r\n\t\t\t"url": "x"\r\n\t\t},\r\n\t},\r\n}';
  const merged = inJson(text);
  expect(merged).toContain(text.slice(0, text.indexOf('},\r\n\t},') + 2));
  expect(merged).toContain('\r\n\t\t"gamehost": {\r\n\t\t\t"command"');
  expect(merged).not.toMatch(/[^\r]\n/);
  expect(inJson(merged)).toBe(merged);
});

test.each([
  '',
  ' \n',
  '// only a comment',
  '{}',
  '{"mcpServers":{"gamehost":7}}',
  '{"mcpServers":{"gamehost":{"url":"u",}}}',
])('JSON %j takes the entry', (text) => expect(parseJsonc(inJson(text))).toEqual({ mcpServers: { gamehost: entry } }));

test.each(['/*', '{"a":', '[]', '{"mcpServers":[]}', '{"mcpServers":null}', '{"a":1,"a":2}'])(
  'JSON %j is refused',
  (text) => expect(() => inJson(text)).toThrow(/mcp\.json/),
);

test('a renewed entry keeps what its owner added, and nothing of another transport', () => {
  const old = { command: 'old', timeout: 5, env: { GAMEHOST_HOME: '/old', GAMEHOST_X_DENY: 'quit' }, env_vars: ['P'] };
  expect(renewedEntry(old, entry)).toEqual({ ...old, ...entry, env: { GAMEHOST_HOME: '/h', GAMEHOST_X_DENY: 'quit' } });
  expect(renewedEntry(old, { url: 'u' })).toEqual({ url: 'u', timeout: 5 });
});

test('TOML keeps every byte outside the entry', () => {
  const before = `# top\nbig = 9007199254740993\nnote = """\n[mcp_servers.gamehost]\n"""\ngrid = [\n  [1],\n]\n\n`;
  const after = `\n# about the next\n[mcp_servers.gamehost2]   # other\ncommand='x'`;
  expect(inToml(`${before}[ mcp_servers."gamehost" ]\ncommand = "old"\nargs = [\n "x",\n]\n${after}`)).toBe(
    before + table + after,
  );
  expect(inToml(before + after)).toBe(`${before}${after}\n\n${table}`);
  expect(inToml('a = 1\r\n')).toBe(`a = 1\r\n\r\n${table.replaceAll('\n', '\r\n')}`);
});

test.each([
  '',
  '[mcp_servers]\ngamehost = { command = "old" }\n',
  '[mcp_servers]\ngamehost.command = "old"\n',
  'mcp_servers.gamehost.command = "old"\n',
  '[mcp_servers.gamehost.env]\nGAMEHOST_HOME = "old"\n[other]\n[mcp_servers.gamehost]\nurl = "u"',
])('TOML %j takes the entry', (text) => expect(parseToml(inToml(text)).mcp_servers).toEqual({ gamehost: entry }));

test('TOML that cannot be edited is refused, and its keys are not quoted', () => {
  expect(() => inToml('mcp_servers = { a = { command = "x" } }')).toThrow('add the entry by hand');
  expect(() => inToml('a = 1\nkey = "sk-private')).toThrow(/^config\.toml:2: (?![^]*sk-private)/);
});

const patchWith = (config, id = 'mcp-gamehost') => ({ insert: [{ id, name: '@deepseek-ai/dsh-mcp-client', config }] });

test.each(['', '# mine\n', '# mine\n[]\n'])("DSH's patches %j take the entry", (text) => {
  const merged = inCordis(text);
  expect(parseYaml(merged)).toEqual([patchWith({ serverName: 'gamehost', ...entry })]);
  expect(merged.includes('# mine')).toBe(text !== '');
  expect(inCordis(merged)).toBe(merged);
});

test("DSH's other patches, scripts, comments and line ends stay when an entry is renewed", () => {
  const lines = (command) => [
    '- id: model # mine',
    '  config:',
    '    key: !!js "process.env.KEY"',
    '- insert:',
    '    - id: games',
    "      name: '@deepseek-ai/dsh-mcp-client'",
    '      config:',
    '        serverName: gamehost',
    '        toolCallTimeoutMs: 90000 # slow games',
    `        command: ${command}`,
    '        args: [mcp]',
    '        env:',
    '          GAMEHOST_DENY: concede # always',
    '',
  ];
  const made = { command: 'new', args: ['mcp'], env: {} };
  expect(inCordis(lines('old').join('\r\n'), made)).toBe(lines('new').join('\r\n'));
  const forwarding = stdioEntry(clientNamed('dsh'), { node: '/n', cli: '/c', home: '/h', forwarded: ['P'] });
  expect(inCordis('', forwarding)).toContain(`P: !!js "process.env.P ?? ''"`);
  expect(() => inCordis('a: 1')).toThrow('a list of patches');
  expect(() => inCordis('- a\n- key: "sk-private')).toThrow(/^cordis\.patch\.yml:2: (?![^]*sk-private)/);
});

test('any document and any entry merge to just what was asked', () => {
  const key = fc.oneof(fc.constantFrom('gamehost', 'env', 'args', 'url'), fc.stringMatching(/^[a-z. "\]]{1,4}$/));
  const text = fc.oneof(fc.string(), fc.constantFrom('\n[mcp_servers.gamehost]\n', '// x', '# y'));
  const value = fc.oneof(text, fc.integer(), fc.array(text), fc.dictionary(key, text));
  const servers = fc.dictionary(key, fc.dictionary(key, value, { maxKeys: 4 }), { maxKeys: 3 });
  const property = fc.property(servers, value, text, fc.constantFrom(0, 2, '\t'), (old, other, command, indent) => {
    const made = { ...entry, command };
    const expected = { ...old, gamehost: renewedEntry(old.gamehost, made) };
    const json = inJson(JSON.stringify({ mcpServers: old, other }, null, indent), made);
    expect(JSON.parse(json)).toEqual({ mcpServers: expected, other });
    const toml = inToml(stringify({ mcp_servers: old, other }), made);
    expect(parseToml(toml)).toEqual({ mcp_servers: expected, other });
  });
  fc.assert(property, seeded);
});

test('scraps of either format are merged or refused, and nothing else', () => {
  const scraps = [
    '[mcp_servers]',
    '[mcp_servers.gamehost]',
    '[[mcp_servers]]',
    'gamehost',
    'a',
    '=',
    '1',
    '"""',
    '#',
    '\n',
    '\n',
    '.',
  ];
  const jsonScraps = ['{', '}', '"mcpServers":', '"gamehost":', '{}', ',', '/*', '*/', '//', '\n', '1'];
  for (const [merge, parts] of [
    [inToml, scraps],
    [inJson, jsonScraps],
  ]) {
    const outcome = (pieces) => {
      try {
        return merge(pieces.join('')).includes('GAMEHOST_HOME');
      } catch (error) {
        return error.code === 'BAD_FILE';
      }
    };
    fc.assert(fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 8 }), outcome), {
      ...seeded,
      numRuns: 2000,
    });
  }
});

test('each client has its own spelling of a token and of a secret', () => {
  const plan = { node: '/n', cli: '/c', home: '/h', url: 'http://127.0.0.1:1/mcp', games: ['a', 'b:2'] };
  const url = 'http://127.0.0.1:1/mcp?game=a&game=b%3A2';
  const http = (id, credential) => httpEntry(clientNamed(id), { ...plan, credential });
  const headers = { Authorization: 'Bearer t' };
  expect(http('claude-code', { token: 't' })).toEqual({ type: 'http', url, headers });
  expect(http('dsh', { token: 't' })).toEqual({ transport: 'streamable-http', url, headers });
  expect(http('codex', { variable: 'V' })).toEqual({ url, bearer_token_env_var: 'V' });
  expect(http('vscode', { variable: 'V' }).headers).toEqual({ Authorization: 'Bearer ${env:V}' });
  expect(() => http('claude-desktop', { variable: 'V' })).toThrow('cannot take a token from a variable');

  const stdio = (id, more = {}) => stdioEntry(clientNamed(id), { ...plan, forwarded: ['P'], ...more });
  expect(stdio('codex')).toMatchObject({ args: ['/c', 'mcp', 'a', 'b:2'], env_vars: ['P'] });
  expect(stdio('cursor').env).toEqual({ GAMEHOST_HOME: '/h', P: '${env:P}' });
  expect(stdio('claude-desktop').env).toEqual({ GAMEHOST_HOME: '/h' });
  expect(() => stdio('gemini', { home: '/a$b' })).toThrow('for a variable');
});

test.each([
  ['darwin', {}, '/u/Library/Application Support/Claude/claude_desktop_config.json'],
  ['win32', { APPDATA: '/roaming' }, '/roaming/Claude/claude_desktop_config.json'],
])("Claude Desktop's file on %s", (platform, env, path) => {
  const file = fileOf(clientNamed('claude-desktop'), { platform, env, userHome: '/u', cwd: '/p' });
  expect(file.path.replaceAll('\\', '/')).toBe(path);
});
