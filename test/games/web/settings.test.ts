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
  for (const url of [root, './game', 'C:\\game', 'ftp://localhost'])
    expect(() => new Site({ url })).toThrow(/use the setting root/);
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
