import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { openHome, scratch, writeFiles } from '../support/home.ts';
import { launchChromium, launchEither } from './console-browser.ts';
import { openConsole } from './console-support.ts';
import { visitIn } from './console-visit.ts';
import { MARKUP, TALLY } from './replays-support.ts';

function gnuGo(...commands) {
  const env = { ...process.env, PATH: [process.env.PATH, '/usr/games'].join(delimiter) };
  const output = execFileSync('gnugo', ['--mode', 'gtp'], { input: `${commands.join('\n')}\n`, env, encoding: 'utf8' });
  return output
    .trim()
    .split('\n\n')
    .map((answer) => answer.replace(/^= ?/, ''));
}

test('GNU Go loads each exported game to the position that it ended in', async () => {
  const home = openHome();
  const agent = await home.mcp(['--json'], { name: 'a]b\\' });
  const act = async (action, args = {}) => {
    const reply = await agent.json('act', { game: 'go', action, args });
    expect(reply.ok, reply.message).toBe(true);
    return reply;
  };
  await agent.json('observe', { game: 'go' });
  const ends = [];
  for (const [size, handicap] of [[9], [7, 2], [11, 3], [12, 4], [13, 5], [9, 6], [19, 7], [9, 8], [9, 9]]) {
    let reply = await act('start', { size, handicap, level: 1, seed: 3, color: size === 9 ? 'black' : 'white' });
    for (let move = 0; move < (size === 9 ? 12 : 1) && !reply.over; move++)
      reply = await (move === 3 ? act('pass') : act('play', reply.legal[0].args));
    ends.push(reply.over ? reply : await act('resign'));
  }
  expect(ends.some(({ view }) => view.game.captured.white > 0)).toBe(true);
  const file = join(scratch(), 'game.sgf');
  for (const { match, view } of ends) {
    expect(await home.json(['export', String(match), file])).toMatchObject({ ok: true });
    const [, black, white, komi] = gnuGo(`loadsgf ${file}`, 'list_stones black', 'list_stones white', 'get_komi');
    const { stones } = view.board;
    expect([black, white, Number(komi)]).toEqual([stones.black.join(' '), stones.white.join(' '), view.game.komi]);
    expect(readFileSync(file, 'utf8')).toContain(`RE[${view.game.result.winner[0].toUpperCase()}+`);
  }
});

test('a match is found and stepped through in the console after a restart, and its export plays offline', async () => {
  const home = openHome();
  await home.install(TALLY);
  const agent = await home.mcp(['--json']);
  await agent.json('observe', { game: 'tally' });
  await agent.json('act', { game: 'tally', action: 'add', args: { say: MARKUP } });
  await agent.json('control', { game: 'tally', op: 'note', text: 'count far' });
  await agent.json('act', { game: 'tally', steps: Array.from({ length: 70 }, () => ({ action: 'add' })) });
  await agent.json('act', { game: 'tally', action: 'finish' });
  await agent.close();
  await home.stop();

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (said) => said.type() === 'error' && faults.push(said.text()));
  const pictured = (count) => page.getByRole('img', { name: `count ${count}`, exact: true }).waitFor();
  const playThrough = async () => {
    await pictured(0);
    await page.getByRole('button', { name: 'Next step' }).click();
    await pictured(1);
    const told = await page.getByRole('region', { name: 'Step 1' }).textContent();
    for (const words of [MARKUP, 'count far', 'count: 1']) expect(told).toContain(words);
    await page.keyboard.press('End');
    await pictured(71);
    await page.getByRole('slider', { name: 'Step' }).fill('49');
    await pictured(49);
    expect(await page.getByRole('region', { name: 'Course' }).textContent()).toContain('tally.count: 49');
    await page.getByRole('slider', { name: 'Step' }).fill('70');
    await page.getByRole('button', { name: 'Play', exact: true }).click();
    await page.getByRole('region', { name: 'Step 72' }).waitFor();
  };

  await page.goto((await openConsole(home)).link);
  await page.getByRole('link', { name: 'Matches', exact: true }).click();
  await page.getByRole('link', { name: /tally, match 1/ }).click();
  await playThrough();
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export replay').click()]);
  const [saved, written] = ['button.html', 'command.html'].map((name) => join(scratch(), name));
  await download.saveAs(saved);
  await home.run(['export', '1', written]);
  expect(readFileSync(saved, 'utf8')).toBe(readFileSync(written, 'utf8'));

  await page.goto(pathToFileURL(saved).href);
  page.on('request', (request) => faults.push(request.url()));
  await playThrough();
  expect(faults).toEqual([]);
});

test('in Firefox a battle is replayed in the console, and from its file', async () => {
  const home = openHome();
  const agent = await home.mcp(['showdown', '--json']);
  await agent.json('observe');
  let reply = await agent.json('act', { action: 'start', args: { seed: 1 } });
  for (let move = 0; move < 3; move++) reply = await agent.json('act', reply.legal[0]);
  await agent.json('act', { action: 'forfeit' });
  const file = join(scratch(), 'battle.html');
  await home.run(['export', 'showdown', file]);

  const browser = await launchEither('Firefox');
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  const click = (selector) => page.locator(selector).setTimeout(60_000).click();
  const read = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent).join());
  const shows = (selector, words) => expect.poll(() => read(selector)).toContain(words);
  const playThrough = async () => {
    await shows('.drawn', 'Turn 1');
    await page.keyboard.press('End');
    await shows('.drawn', 'You lost');
    await click('[aria-label="Previous step"]');
    await shows('.step-told', reply.events.at(-1));
    await shows('.chart', 'your health');
    await click('.transport .primary');
    await shows('.step-told', 'forfeit');
  };
  await page.setViewport({ width: 1360, height: 900 });
  await page.goto((await openConsole(home)).link);
  await click('a::-p-text(Matches)');
  await click('.matches a');
  await playThrough();
  await page.goto(pathToFileURL(file).href);
  await playThrough();
  const dir = process.env.GAMEHOST_PICTURES;
  if (dir) await page.screenshot({ path: join(dir, 'Firefox-replay.png') });
  expect(faults).toEqual([]);
});

test('an older page of matches begins at its top, and Back returns to it from a match that was paused', async () => {
  const home = openHome();
  const steps = Array.from({ length: 105 }, (_, seed) => [
    { action: 'start', args: { seed: seed + 1, size: 9, level: 1 } },
    ...(seed === 54 ? ['A1', 'J9', 'A9'].map((at) => ({ action: 'play', args: { at } })) : []),
    { action: 'resign' },
  ]).flat();
  const flow = join(writeFiles(scratch(), { 'many.json': { steps } }), 'many.json');
  expect(await home.json(['flow', 'go', 'run', flow])).toMatchObject({ ok: true });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, button, picture } = await visitIn(browser, await openConsole(home));
  const first = page.locator('.matches strong').first();
  const beginsWith = (match) => expect.poll(() => first.textContent()).toBe(`go, match ${match}`);
  await page.getByRole('link', { name: 'Matches', exact: true }).click();
  await button('Older').click();
  await beginsWith(55);
  expect((await first.boundingBox()).y).toBeGreaterThan(0);

  await first.click();
  const step = () => page.getByRole('slider', { name: 'Step' }).inputValue();
  await button('Play').click();
  await button('Pause').click();
  const paused = await step();
  await page.waitForTimeout(2_000);
  expect(await step()).toBe(paused);
  await picture('paused');

  await page.goBack();
  await beginsWith(55);
  await button('Older').click();
  await beginsWith(5);
  expect(await button('Older').count()).toBe(0);
  await button('Newer').click();
  await beginsWith(55);
  await button('Newer').click();
  await beginsWith(105);
});
