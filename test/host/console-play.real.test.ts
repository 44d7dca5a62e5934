import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openHome } from '../support/home.ts';
import { launchEither } from './console-browser.ts';
import { openConsole } from './console-support.ts';

test.each(['Chromium', 'Firefox'])(
  'in %s a person watches a battle, then joins one, where two quick clicks are one move',
  async (name) => {
    const browser = await launchEither(name);
    onTestFinished(() => browser.close());
    const home = openHome();
    const agent = await home.mcp(['showdown', '--json']);
    await agent.json('observe');
    const { legal } = await agent.json('act', { action: 'start', args: { seed: 1 } });

    const page = await browser.newPage();
    const [faults, questions] = [[], []];
    let agrees = false;
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => {
      questions.push(dialog.message());
      void (agrees ? dialog.accept() : dialog.dismiss());
    });
    const texts = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
    const shows = (words, selector = 'main') =>
      expect.poll(async () => (await texts(selector)).join()).toContain(words);
    const click = (selector) => page.locator(selector).setTimeout(60_000).click();
    const choice = (label) => `.forms[aria-disabled=false] button:enabled[aria-label^="${label}"]`;
    const dir = process.env.GAMEHOST_PICTURES;
    const picture = (title) => dir && page.screenshot({ path: join(dir, `${name}-${title}.png`) });
    await page.setViewport({ width: 1360, height: 900 });
    await page.goto((await openConsole(home)).link);

    await shows('your turn');
    const { events } = await agent.json('act', legal[0]);
    await expect.poll(async () => (await texts('mark')).join('')).toBe(events.map((event) => `* ${event}\n`).join(''));
    await agent.json('act', { action: 'move', args: { move: 'nothing' } });
    await shows('refused NOT_LEGAL', 'summary .chip.bad');
    await agent.json('act', { action: 'forfeit' });
    await shows('test-agent lost', '.ending');

    await agent.json('act', { action: 'start', args: { opponent: 'seat' } });
    await shows('waits for an opponent');
    await picture('invited');
    await click('button::-p-text(Join the match)');
    await shows('showdown:2', 'h1');
    await click('nav a[href="#at=showdown"]');
    await shows('This seat is hidden from you');
    await picture('hidden');
    await click('nav a[href="#at=showdown%3A2"]');

    await agent.json('act', (await agent.json('observe')).legal[0]);
    const move = await page.waitForSelector(choice('move '), { timeout: 60_000 });
    // Timed in the page, which a busy machine cannot stretch. The second click lands on all that could be there.
    await move.evaluate(async (first) => {
      const pause = new Promise((resolve) => setTimeout(resolve, 250));
      first.click();
      await pause;
      for (const other of document.querySelectorAll('button.choice')) other.click();
    });
    await shows('move move=', '.timeline');
    expect(questions).toEqual([]);

    await click(choice('forfeit'));
    await expect.poll(() => questions).toEqual([expect.stringContaining('Really forfeit?')]);
    expect((await agent.json('observe')).over).toBe(false);
    agrees = true;
    await click(choice('forfeit'));
    await shows('You lost', '.ending');
    await picture('lost');
    expect((await texts('.timeline code')).map((call) => call.split(' ')[0])).toEqual(['forfeit', 'move', 'join']);
    expect(faults).toEqual([]);
  },
);
