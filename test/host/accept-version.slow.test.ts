import { expect, test } from 'vitest';
import { nimHome } from '../support/test-packs.ts';

test('the refusal names the setting, and once it is set the game plays and is shown as untested', async () => {
  const { home, nim } = await nimHome({ game: { version: '2.0' } });
  const take = () => home.json(['act', 'nim', 'take', 'n=1', '--blind']);
  const accept = (accept_version) => home.configure({ games: { nim: { port: nim.port, accept_version } } });
  expect(await take()).toMatchObject({
    code: 'GAME_VERSION',
    message: expect.stringContaining('accept_version to "2.0"'),
  });
  accept('2.1');
  expect(await take()).toMatchObject({ code: 'GAME_VERSION', message: expect.stringContaining('names now') });
  accept('2.0');
  expect(await take()).toMatchObject({ outcome: 'done' });
  expect((await home.run(['games'])).output).toContain('game version 2.0 (untested)');
  const { code, output } = await home.run(['doctor', 'nim']);
  expect(output).toContain('"2.0" is untested');
  expect(code).toBe(0);
});
