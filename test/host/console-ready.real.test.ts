import { afterAll, beforeAll, expect, test } from 'vitest';
import { openHome, writeFiles } from '../support/home.ts';
import { nimHome } from '../support/test-packs.ts';
import { freePort } from '../support/shared.ts';
import { launchChromium } from './console-browser.ts';
import { openConsole } from './console-support.ts';
import { visitIn } from './console-visit.ts';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

test('a newcomer sets OpenTTD up, launches it, builds by the forms and closes it', async () => {
  const [admin_port, game_port] = [await freePort(), await freePort()];
  const home = openHome({ config: { games: { openttd: { admin_port, game_port, seed: 1 } } } });
  const { page, card, button, open, shows, picture } = await visitIn(browser, await openConsole(home));
  await open('openttd');
  await shows('Getting ready', 'needs its game');
  await button('Settings').click();
  await page.getByLabel(/^clock/).selectOption('realtime');
  await button('Save').click();
  await shows('Getting ready', 'Saved in');
  await button('Check').click();
  await shows('Getting ready', 'cannot be played');
  await picture('ready-settings');
  await button('Settings').click();
  await button('Take over').click();
  await button('Read now').click();
  await shows('Observation', 'NOT_CONNECTED');
  await button('Launch').click();
  await button('Close the game').waitFor();
  await expect.poll(() => page.locator('main').textContent()).not.toContain('NOT_CONNECTED');

  const form = (name) => page.getByRole('form', { name, exact: true });
  const fill = async (name, values) => {
    for (const [field, value] of Object.entries(values)) await form(name).locator(`[name='["${field}"]']`).fill(value);
  };
  await fill('build_road', { x: '10', y: '10' });
  await button('pause').click();
  await button('unpause').click();
  await fill('build_road', { to_x: '20', to_y: '30' });
  await button('build_road').click();
  await form('build_road').getByText('refused').waitFor();
  expect(await form('build_road').getByRole('spinbutton').first().inputValue()).toBe('10');
  await fill('map', { x: '30', y: '30' });
  await button('map').click();
  expect(
    await form('map')
      .getByRole('group', { name: 'Answer' })
      .evaluate((pre) => getComputedStyle(pre).fontFamily),
  ).toContain('monospace');
  await picture('ready-playing');

  await button('Close the game').click();
  await shows('Getting ready', 'needs its game');
  expect(await card('Getting ready').getByRole('button', { name: 'Launch' }).count()).toBe(1);
});

test('the page tells of a flow under way, a dead game, a silent host and its own end', async () => {
  const { home, nim } = await nimHome();
  const input = { type: 'object', properties: { least: { type: 'integer', default: 500 } } };
  writeFiles(home.dir, {
    'flows/nim/big.json': { input, requires: ['table.pile >= ${least}'], steps: [{ action: 'take', args: { n: 1 } }] },
  });
  const agent = await home.mcp(['nim']);
  await agent.text('observe');
  const opened = await openConsole(home);
  const { page, card, button, open, shows, picture } = await visitIn(browser, opened, { colorScheme: 'dark' });
  await shows('Flows', 'Take over to run a flow');
  await button('Take over').click();
  await button('Run big').click();
  await shows('Flows', 'big cannot run now');
  await page.reload();
  await shows('Flows', 'big cannot run now');
  await page.getByRole('form', { name: 'Flow big' }).getByLabel('least').fill('5');
  nim.holding = true;
  await button('Run big').click();
  await expect.poll(() => card('Flows').getByRole('status').textContent()).toMatch(/running.*take/);
  await picture('flow-running');
  nim.holding = false;
  nim.release();
  await shows('Flows', '1 of 1 regressions passed');

  await button('Resume agents').click();
  await button('Take over').waitFor();
  await agent.text('control', { op: 'acquire' });
  const side = () => page.getByRole('navigation').textContent();
  await expect.poll(side).toContain('test-agent plays');
  await nim.close();
  await expect.poll(side).toContain('test-agent is cut off');

  await page.route('**/api/state*', () => {});
  await expect.poll(side).toContain('offline');
  await page.route('**/api/setups*', (route) => route.abort(), { times: 1 });
  await open('Connect an agent');
  await shows('Claude Code', `GAMEHOST_HOME='${home.dir}'`);
  await page.unrouteAll();
  await opened.end();
  await page.getByText('The console has ended').waitFor();
});
