import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keysIn } from '../../../host/links/drivers/web/keys.ts';
import { Site } from '../../../host/links/drivers/web/site.ts';
import { openHome, scratch, writeFiles } from '../../support/home.ts';
import { hostInProcess } from '../../support/in-process.ts';

test.each([
  ['left', ['ArrowLeft']],
  ['<Enter>', ['Enter']],
  ['shift+A', ['Shift', 'A']],
  ['+', ['+']],
  ['ctrl++', ['Control', '+']],
  [' ', ['Space']],
])('the key %j is %j', (written, keys) => expect(keysIn(written)).toEqual(keys));

test('a game that is named wrongly gets the cause', () => {
  const root = writeFiles(scratch(), { 'my page.html': '', 'other.html': '', 'one/play.html': '' });
  expect(() => new Site({})).toThrow(/Set root .* or url/);
  expect(() => new Site({ root })).toThrow(/has no index\.html/);
  expect(() => new Site({ root: join(root, 'absent') })).toThrow(/does not exist/);
  expect(() => new Site({ root, url: 'http://localhost:1' })).toThrow(/both set/);
  for (const url of [
    root,
    './game',
    'C:\\game',
    'ftp://localhost',
    'dist',
    'dist/index.html',
    'dist\\a.html',
    'play.html?a=1',
  ])
    expect(() => new Site({ url })).toThrow(/use the setting root/);
  for (const url of ['localhost', 'localhost/a.html', 'box:1/a.html', 'example.test/a.html', 'http://box/'])
    expect(new Site({ url }).start.href).toContain(url);
  expect(new Site({ root, url: 'my page.html?a=1' }).start.pathname).toBe('/my%20page.html');
  expect(() => new Site({ url: 'localhost:1', origins: ['http://a;b'] })).toThrow(/setting origins/);
  expect(new Site({ root: join(root, 'my page.html') }).start.pathname).toBe('/my%20page.html');
  expect(new Site({ root: join(root, 'one') }).start.pathname).toBe('/play.html');
  expect(new Site({ url: 'localhost:1/play' }).start.href).toBe('http://localhost:1/play');
});

test('a browser that is not there is named', async () => {
  const root = writeFiles(scratch(), { 'index.html': '' });
  const home = openHome({ config: { games: { web: { root, browser: join(root, 'chrome') } } } });
  expect(await hostInProcess(home).agent().json('observe', { game: 'web' })).toMatchObject({
    code: 'NOT_CONNECTED',
    message: expect.stringMatching(/setting browser names .*chrome.*install/i),
  });
});

test('a game that never loaded takes corrected settings, from the shell or from config.json', async () => {
  const root = writeFiles(scratch(), { 'index.html': '' });
  const home = openHome({ config: { games: { web: { browser: join(root, 'chrome') } } } });
  const said = async (...settings) =>
    (await home.json(['observe', 'web', ...settings.flatMap((setting) => ['--set', setting])])).message;
  expect(await said()).toMatch(/No game is named/);
  home.configure({ games: { web: { browser: join(root, 'chrome'), url: 'dist/index.html' } } });
  expect(await said()).toMatch(/use the setting root/);
  expect(await said(`root=${join(root, 'absent')}`)).toMatch(/does not exist/);
  expect(await said(`root=${root}`)).toMatch(/the page "dist\/index.html", which is not in/);
  expect(await said(`root=${root}`, 'url=index.html')).toMatch(/setting browser names/);
});
