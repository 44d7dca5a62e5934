import { afterAll, beforeAll, expect, test } from 'vitest';
import { openHome } from '../support/home.ts';
import { dialHome, nimHome } from '../support/test-packs.ts';
import { launchChromium } from './console-browser.ts';
import { MARKUP, openConsole, PANEL } from './console-support.ts';
import { visitIn } from './console-visit.ts';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

const visit = (opened, options) => visitIn(browser, opened, options);

async function panelHome() {
  const home = openHome();
  await home.install(PANEL);
  return home;
}

test('the page follows an agent live, and what the game says stays text', async () => {
  const home = await panelHome();
  const opened = await openConsole(home);
  const { page, card, button, open, shows, picture } = await visit(opened);
  await open('panel');
  expect(page.url()).not.toContain('code=');
  const { hash } = (await home.json(['games'])).games.find(({ id }) => id === 'panel');
  expect(await page.getByRole('navigation').textContent()).toContain(hash.slice(0, 8));

  const agent = await home.mcp(['panel']);
  await agent.text('observe', { screenshot: true });
  await agent.text('control', { op: 'note', text: `Goal: ${MARKUP}` });
  const delta = await agent.text('act', { action: 'press', args: { key: MARKUP } });
  await expect.poll(() => card('Replies to the agent').locator('pre').first().textContent()).toBe(delta);
  const full = await agent.text('observe');
  const belowNotices = full.slice(full.indexOf('\n* ') + 1);
  expect(await page.getByRole('group', { name: 'Full observation' }).textContent()).toBe(belowNotices);
  await page.getByText('All of wiring').click();
  await shows('Observation', 'blue: neutral');
  for (const name of ["Agent's notes", 'Timeline', 'Review', 'Play', 'Game']) await shows(name, MARKUP);
  expect(await page.locator('main b, main img[src=x]').count()).toBe(0);
  expect(await page.locator('main > header').textContent()).toContain('lease: test-agent');
  await card('Review').getByRole('img', { name: 'count from 0 to 1' }).waitFor();
  expect(await button('press up1').isDisabled()).toBe(true);

  const [image, box] = await Promise.all(['img', '.box'].map((part) => card('Game').locator(part).boundingBox()));
  const inImage = (length) => Math.round((length * 400) / image.width);
  expect([box.x - image.x, box.y - image.y, box.width, box.height].map(inImage)).toEqual([100, 50, 200, 100]);
  await picture('watching');

  await page.reload();
  await shows('Observation', 'count: 1');
  const stranger = await visit(opened);
  await stranger.shows('This browser has no session', 'gamehost console');
});

test('a person takes over, plays by buttons and forms, runs a flow and hands back', async () => {
  const home = await panelHome();
  const agent = await home.mcp(['panel']);
  await agent.text('observe');
  const { page, card, button, shows, picture } = await visit(await openConsole(home), { colorScheme: 'dark' });
  await button('Take over').click();
  await button('press up0').click();
  await shows('Observation', 'last: {"key":"up0"}');
  expect(await agent.text('act', { action: 'dial', args: { n: 1 } })).toContain('TAKEN_OVER');
  expect(await button('smash').count()).toBe(0);

  await page.getByLabel('Choices for dial').selectOption('n=33');
  await button('dial').click();
  await shows('Observation', 'last: {"n":33}');

  const form = page.getByRole('form', { name: 'set', exact: true });
  await form.getByLabel('level').fill('7');
  await form.getByLabel('mode').selectOption({ label: '2' });
  await form.getByLabel('label').fill('12');
  await form.getByLabel('firm').selectOption({ label: 'false' });
  await form.getByLabel('tags').fill('[');
  await button('set').click();
  await shows('Play', 'BAD_ARGUMENTS');
  await form.getByLabel('tags').fill('["a"]');
  await button('set').click();
  await shows('Observation', '{"level":7,"mode":2,"label":"12","grip":{"firm":false},"tags":["a"]}');

  await shows('Flows', 'It is too early');
  expect(await button('Run late').isDisabled()).toBe(true);
  await card('Flows').getByRole('spinbutton').fill('5');
  await button('Run level').click();
  await shows('Flows', '1 of 2 regressions passed');
  await shows('Flows', 'It ran level. It reused warm.');
  await shows('Observation', 'last: {"level":5}');
  await button('Take a screenshot').click();
  await card('Game').getByRole('img').waitFor();
  await picture('playing');

  await button('Resume agents').click();
  await button('Take over').waitFor();
  await agent.text('observe');
  expect(await agent.text('act', { action: 'dial', args: { n: 1 } })).toMatch(/^done/);
});

test('a halt is lifted after a look, and the page outlives its host', async () => {
  const { home, dial } = await dialHome();
  const { page, button, open, shows, picture } = await visit(await openConsole(home));
  await open('dial');
  const agent = await home.mcp(['dial']);
  await agent.text('observe');
  dial.answer = [500, {}];
  expect(await agent.text('act', { action: 'turn', args: { by: 2 } })).toMatch(/^unknown/);
  const reads = dial.reads;
  await shows('Halted', 'turn by=2');
  await picture('halted');
  expect([await button('Look at the game').isDisabled(), await button('Lift the halt').isDisabled()]).toEqual([
    true,
    true,
  ]);
  await button('Take over').click();
  await button('Resume agents').waitFor();
  expect(dial.reads).toBe(reads);
  await button('Look at the game').click();
  await page.getByLabel('What you saw').fill('It did not move');
  await button('Lift the halt').click();
  await shows('Timeline', 'resolved: It did not move');

  await home.killHost();
  await shows('Observation', 'Nobody has read this game yet');
  await button('Read now').click();
  await shows('Observation', 'position: 0');
});

test('while an agent plays an outside game, the page sends no command until a click', async () => {
  const { home } = await nimHome();
  const agent = await home.mcp(['nim']);
  await agent.text('observe');
  const { page, button, shows } = await visit(await openConsole(home));
  const commands = [];
  page.on('request', (request) => request.method() === 'POST' && commands.push(request.url().split('/').at(-1)));
  for (const left of ['99 stones', '98 stones']) {
    await agent.text('act', { action: 'take', args: { n: 1 } });
    await shows('Observation', left);
  }
  await button('Load').click();
  await shows('Review', 'actions2');
  expect(commands.filter((name) => name !== 'session')).toEqual(['review']);
});

test('an action that outlasts its call is followed to its outcome, and a second click sends nothing', async () => {
  const { home, nim } = await nimHome();
  await home.run(['observe', 'nim']);
  const { page, button, shows } = await visit(await openConsole(home));
  await button('Take over').click();
  await button('Resume agents').waitFor();
  home.configure({ callSeconds: 1, games: { nim: { port: nim.port } } });
  nim.holding = true;
  const waiting = page.waitForRequest('**/api/wait');
  await button('take n=2').dblclick();
  await waiting;
  await shows('Timeline', 'running');
  await button('Stop').click();
  await expect.poll(() => nim.controls()).toContain('stop');
  nim.release();
  await shows('Play', 'done');
  await shows('Observation', '98 stones');
  expect(nim.actions).toHaveLength(1);
});

test('a changed pack is trusted with its changes in view, and a client entry is copied', async () => {
  const home = await panelHome();
  const permissions = ['clipboard-read', 'clipboard-write'];
  const { page, card, button, open, shows, picture } = await visit(await openConsole(home), { permissions });
  await open('panel');
  await home.install(PANEL, { files: { 'plugin.json': { ...PANEL['plugin.json'], version: '1.1.0' }, 'new.md': 'x' } });
  await shows('This pack has changed', 'added new.md');
  await shows('This pack has changed', 'changed plugin.json');
  await picture('trust');
  await button('Trust version 1.1.0').click();
  await card('This pack has changed').waitFor({ state: 'detached' });
  expect((await home.json(['games'])).games).toContainEqual(expect.objectContaining({ id: 'panel', version: '1.1.0' }));

  await open('Connect an agent');
  await card('Claude Code').getByRole('button', { name: 'Copy' }).click();
  await shows('Claude Code', 'Copied');
  const copied = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  expect(copied.mcpServers.gamehost).toEqual((await home.json(['connect', 'claude-code'])).entry);
  await picture('setup');
});

test('the embedded game is played by keyboard alone on a narrow screen, in both themes', async () => {
  const home = openHome();
  const { page, card, button, shows, picture } = await visit(await openConsole(home), {
    viewport: { width: 360, height: 740 },
  });
  const tabTo = async (name) => {
    for (let presses = 0; presses < 80; presses++) {
      await page.keyboard.press('Tab');
      const label = await page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
      if (name.test(label)) return;
    }
    throw new Error(`The keyboard does not reach ${name}.`);
  };
  await button('Take over').waitFor();
  await tabTo(/^Take over$/);
  await page.keyboard.press('Enter');
  await button('start').waitFor();
  await tabTo(/^start$/);
  await page.keyboard.press('Enter');
  await button('forfeit').waitFor();
  await expect.poll(() => card('Play').locator(':focus').count()).toBe(1);
  await tabTo(/^move ./);
  await page.keyboard.press('Space');
  await shows('Timeline', 'move move=');

  const backgrounds = [];
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    backgrounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  expect(backgrounds[0]).not.toBe(backgrounds[1]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  const { y, height } = await button('Resume agents').boundingBox();
  expect(y >= 0 && y + height <= 740).toBe(true);
  await picture('narrow');
});
