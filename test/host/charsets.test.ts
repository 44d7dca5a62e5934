import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { lockText } from '../../core/packaging/lock.ts';
import { readFolder, soundManifest } from '../../host/packs/folder.ts';
import { locked } from '../../tools/author/locked.ts';
import { openHome, writeFiles } from '../support/home.ts';
import { releasedCopy } from '../support/released.ts';
import { listen } from '../support/servers.ts';

const GBK = Buffer.from('b9e6d4f2', 'hex');
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const utf16 = (text) => Buffer.from(text, 'utf16le');

test('check names each page, source and imported text that would be garbled', async () => {
  const dir = releasedCopy('packs/in-process');
  const imports = ['words.txt', 'wide.txt', 'data.json', 'named.ts', 'wide.ts', 'licensed.ts'];
  writeFiles(dir, {
    'guide/gbk.md': bytes('# ', GBK),
    'guide/marked.md': utf16('\ufeff# Rules'),
    'guide/unmarked.md': utf16('# Rules'),
    'guide/sound.md': '\ufeff# 规则\r\n',
    'words.txt': GBK,
    'wide.txt': utf16('plain'),
    'data.json': bytes('["', GBK, '"]'),
    'named.ts': bytes('export default "', GBK, '";'),
    'wide.ts': utf16('\ufeffexport default 1;'),
    'licensed.ts': bytes('/*! ', [0xa9], ' Someone */ export default 1;'),
    'index.ts': imports.map((file) => `import './${file}';\n`).join('') + readFileSync(join(dir, 'index.ts'), 'utf8'),
  });
  const { findings } = await openHome().json(['pack', dir]);
  const garbled = [
    'data.json',
    'guide/gbk.md',
    'guide/marked.md',
    'guide/unmarked.md',
    'named.ts',
    'wide.ts',
    'wide.txt',
    'words.txt',
  ];
  expect(findings.toSorted((a, b) => a.file.localeCompare(b.file))).toEqual(
    garbled.map((file) => ({ file, message: 'It is not UTF-8 text', fix: 'Save it as UTF-8.' })),
  );
});

test('a pack that was locked with such a page plays, and the page says what is wrong', async () => {
  const dir = writeFiles(releasedCopy('packs/in-process'), {
    'guide/gbk.md': bytes('# ', GBK),
    'guide/pasted.md': '#\u00a0Openings\n\nTake one.',
  });
  const { files } = readFolder(dir);
  writeFiles(dir, { 'plugin.lock.json': lockText(locked(files, soundManifest(files)).lock) });
  const home = openHome();
  await home.json(['add', dir]);
  const agent = await home.mcp(['stonesinprocess']);
  expect(await agent.text('observe')).toContain('pile: 13');
  expect(await agent.text('guide', { page: 'gbk' })).toContain('guide/gbk.md is not UTF-8 text');
  expect(await agent.text('guide')).not.toContain('\ufffd');
  expect(await agent.text('guide')).toMatch(/pasted.*Openings/);
});

test('an HTTP reply is read in its charset, and refused if it is in another', async () => {
  const state = (name) => ['{"pile":0,"reply":0,"winner":"', name, '"}'];
  let served;
  const port = await listen(
    createServer(({ url }, response) => {
      const [charset, body] = url === '/state' ? served : ['', '{"version":"1.0.0"}'];
      response.writeHead(200, { 'content-type': `application/json${charset}` }).end(body);
    }),
  );
  const home = openHome({ config: { games: { stoneshttp: { port } } } });
  await home.json(['add', releasedCopy('packs/http'), '--yes']);
  const agent = await home.mcp(['stoneshttp', '--json']);
  const observe = (...reply) => ((served = reply), agent.json('observe'));
  const wide = utf16(`\ufeff${state('规则').join('')}`);
  for (const [charset, body, winner] of [
    ['; charset=GBK', bytes(...state(GBK)), '规则'],
    [';Charset="iso-8859-1"', bytes(...state([0xe9, 0x80])), 'é€'],
    ['; charset=UTF-16', wide, '规则'],
    ['; charset=UTF-16', Buffer.from(wide).swap16(), '规则'],
    ['', bytes('\ufeff', ...state('规则')), '规则'],
  ])
    expect(await observe(charset, body), charset).toMatchObject({ view: { table: { winner } } });
  expect(await observe('', bytes(...state(GBK)))).toMatchObject({
    ok: false,
    message: expect.stringContaining('utf-8'),
  });
  expect(await observe('; charset=runes', '{}')).toMatchObject({
    ok: false,
    message: expect.stringContaining('runes'),
  });
});

test('a frame that is not UTF-8 is refused by its cause; a byte order mark and stray lines do no harm', async () => {
  let winner = '规则';
  const port = await listen(
    createTcpServer((socket) =>
      createInterface({ input: socket })
        .on('error', () => {})
        .on('line', (line) => {
          const head = `\ufeff{"id":"${JSON.parse(line).id}","version":"1.0.0","state":{"pile":0,"winner":"`;
          socket.write(bytes(GBK, '\n', head, winner, '"}}\n'));
        }),
    ),
  );
  const home = openHome({ config: { games: { stonestcp: { port } } } });
  await home.json(['add', releasedCopy('packs/tcp'), '--yes']);
  const agent = await home.mcp(['stonestcp']);
  expect(await agent.text('observe')).toContain('winner: 规则');
  winner = GBK;
  expect(await agent.text('observe')).toContain('the game sent text that is not UTF-8');
});
