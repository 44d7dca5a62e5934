import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

/** A fresh browser profile. The test fails if the page throws, breaks its CSP or asks another origin for anything. */
export async function visitIn(browser, { url, link }, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (said) => /Security Policy|Trusted/.test(said.text()) && faults.push(said.text()));
  page.on('request', (request) => request.url().startsWith(url) || faults.push(request.url()));
  page.on('dialog', (dialog) => void dialog.accept());
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(link);
  const card = (name) => page.getByRole('region', { name, exact: true });
  return {
    page,
    card,
    button: (name) => page.getByRole('button', { name, exact: true }),
    open: (game) => page.getByRole('link', { name: new RegExp(`^${game}`) }).click(),
    /** Waits until a card's text holds these words. */
    shows: (name, words) => expect.poll(() => card(name).textContent()).toContain(words),
    /** Kept, to be looked at, when GAMEHOST_PICTURES names a folder. */
    async picture(name) {
      const dir = process.env.GAMEHOST_PICTURES;
      if (dir) await page.screenshot({ path: join(dir, `${name}.png`), fullPage: true });
    },
  };
}
