import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { GODOT, VAULT } from '../games/godot/installed.ts';
import { maliangHome } from '../games/maliang-home.ts';
import { launchedWorld } from '../games/openttd-server.ts';
import { spireTable } from '../games/spire/table.ts';
import { stardewAgent } from '../games/stardew.ts';
import { agentAt, startSolo, strongholdHome } from '../games/stronghold/support.ts';
import { openHome, ROOT, scratch } from '../support/home.ts';
import { sharedFile } from '../support/shared.ts';
import { launchChromium } from './console-browser.ts';
import { openConsole } from './console-support.ts';
import { visitIn } from './console-visit.ts';

const PHONE = { width: 390, height: 844 };
const DESK = { width: 1360, height: 900 };

async function played(game, settings, calls, env = {}) {
  const home = openHome({ config: { games: { [game]: settings } }, env });
  const agent = await home.mcp([game, '--json']);
  await agent.json('observe');
  for (const [action, args] of calls) expect(await agent.json('act', { action, args })).toMatchObject({ ok: true });
  return home;
}

/** Each brings a game some way into a match. spire, stardew, stronghold and maliang are stand-ins. */
const SCENES = {
  go: () => played('go', {}, [['start', { level: 1, seed: 7 }], ...['E5', 'A2', 'H8'].map((at) => ['play', { at }])]),
  showdown: () =>
    played('showdown', {}, [
      ['start', { seed: 4 }],
      ['move', { move: 'tailslap' }],
    ]),
  terminal: () =>
    played('terminal', { command: ['/usr/games/2048'] }, [['keys', { text: '<Left><Down><Left><Down>' }]]),
  web: () => played('web', { root: join(ROOT, 'test/games/planted/web'), seed: 1 }, [['advance', { frames: 5 }]]),
  async godot() {
    const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], { stdio: ['ignore', 'pipe', 'ignore'] });
    onTestFinished(() => void server.kill());
    const DISPLAY = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
    return played('godot', { project: VAULT, program: GODOT }, [['click', { target: 'Start' }]], { DISPLAY });
  },
  async openttd() {
    const { home, agent } = await launchedWorld();
    const stations = [];
    for (const x of [202, 207])
      stations.push((await agent.done('build_stop', { x, y: 209, facing: 'east' })).data.station);
    const { depot } = (await agent.done('build_depot', { x: 210, y: 209, facing: 'west' })).data;
    const [bus] = (await agent.done('engines')).data;
    const { vehicle } = (await agent.done('buy_vehicle', { depot, engine: bus.id })).data;
    await agent.done('set_orders', { vehicle, stations });
    await agent.done('start_vehicle', { vehicle });
    return home;
  },
  async spire() {
    const { home, stage, act } = await spireTable();
    await stage('Monster');
    await act('end_turn');
    return home;
  },
  async stardew() {
    const { home, act } = await stardewAgent({ at: { x: 63, y: 17 } });
    await act('select', { slot: 1 });
    await act('use', { target: '63,18' });
    return home;
  },
  async stronghold() {
    const { home } = await strongholdHome();
    const agent = await agentAt(home);
    const { legal } = await startSolo(agent);
    const { view } = await agent.act('buy', legal.find(({ action }) => action === 'buy').args);
    await agent.act('move', { uid: Object.values(view.hand)[0].uid, row: 9, col: 4 });
    return home;
  },
  async maliang() {
    const tour = readFileSync(sharedFile('games', 'maliang', 'captures', 'tour.jsonl'), 'utf8');
    const [, jpeg] = /"jpg_b64":"([^"]+)"/.exec(tour);
    const { home } = await maliangHome({ jpeg }, { GAMEHOST_MALIANG_SCREENSHOT_PX: '160' });
    await home.json(['observe', 'maliang']);
    return home;
  },
};

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

async function takenOver(game) {
  const home = await SCENES[game]();
  const visit = await visitIn(browser, await openConsole(home));
  await visit.page.locator(`nav a[href$="at=${game}"]`).click();
  await visit.button('Take over').click();
  await visit.button('Resume agents').waitFor();
  const picture = visit.card('Game').getByRole('img');
  await picture.waitFor();
  return { ...visit, home, picture };
}

async function clickAt(picture, across, down) {
  const { width, height } = await picture.boundingBox();
  await picture.click({ position: { x: across * width, y: down * height } });
}

/** What else is shown with a game, since starting one takes the most time. */
const THEN = {
  async openttd({ card, picture }) {
    const form = card('Play').getByRole('form', { name: 'build_road', exact: true });
    const values = () => form.getByRole('spinbutton').evaluateAll((inputs) => inputs.map(({ value }) => Number(value)));
    const [left, top] = /from (\d+),(\d+)/
      .exec(await picture.getAttribute('aria-label'))
      .slice(1)
      .map(Number);
    await form.getByRole('spinbutton').first().click();
    // The map has 36 by 24 tiles of 24 units, under a bar of 40.
    for (const column of [23, 26]) await clickAt(picture, (column + 0.5) / 36, (40 + 24 * 14.5) / 616);
    expect(await values()).toEqual([left + 23, top + 14, left + 26, top + 14]);
  },
  async stardew({ page, shows, picture }) {
    // Three tiles west of the farmer, on a field of 17 by 17.
    await clickAt(picture, (12 + 28 * 5.5) / 740, (44 + 28 * 8.5) / 596);
    await page.keyboard.press('Enter');
    await shows('Timeline', 'move x=60 y=17');
  },
  async web({ page, card, shows, picture, home }) {
    const [, x, y] = /shop.* @(\d+),(\d+)/.exec((await home.run(['observe', 'web'])).stdout);
    await card('Game').locator('.aimed').waitFor();
    await clickAt(picture, x / 1280, y / 800);
    await shows('Observation', 'potion');
    const file = join(scratch(), 'web.html');
    await home.run(['export', 'web', file]);
    const offline = await page.context().newPage();
    await offline.goto(pathToFileURL(file).href);
    await offline.getByRole('slider').press('End');
    const screen = offline.getByRole('img', { name: 'The screen after step 2' });
    await expect.poll(() => screen.evaluate(({ naturalWidth }) => naturalWidth)).toBe(1280);
  },
};

test.each(Object.keys(SCENES))(
  "%s's picture, what just happened and the choices are in view together",
  async (game) => {
    const visit = await takenOver(game);
    const { page, card, picture } = visit;
    await card('Play').getByRole('button').first().waitFor();
    const parts = [picture, card('Game').getByLabel('What just happened'), card('Play').locator('.forms')];
    for (const viewport of [PHONE, DESK]) {
      await page.setViewportSize(viewport);
      await page.evaluate(() => scrollTo(0, 0));
      const dir = process.env.GAMEHOST_PICTURES;
      for (const colorScheme of dir ? ['light', 'dark'] : []) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(dir, `${game}-${viewport.width}-${colorScheme}.png`) });
      }
      const floor = viewport === PHONE ? (await page.locator('.take-over').boundingBox()).y : viewport.height;
      for (const part of parts) {
        const { x, y, width, height } = await part.boundingBox();
        const margins = [x, y, viewport.width - x - width, floor - y - height];
        expect.soft(Math.min(...margins), `${String(part)} at ${viewport.width}`).toBeGreaterThanOrEqual(0);
      }
    }
    await THEN[game]?.(visit);
  },
);
