import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openHome } from '../support/home.ts';
import { launchChromium } from './console-browser.ts';
import { openConsole } from './console-support.ts';

test('a person plays Go by clicking on the board, once they have taken over', async () => {
  const home = openHome();
  await home.json(['act', 'go', 'start', 'level=1', 'seed=7', '--as', 'agent']);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  page.setDefaultTimeout(60_000);
  await page.goto((await openConsole(home)).link);
  await page.locator('nav a[href$="at=go"]').click();
  await page.getByRole('img', { name: /A Go board of 9 by 9/ }).waitFor();
  expect(await page.locator('.drawn .region').count()).toBe(0);

  await page.getByRole('button', { name: 'Take over', exact: true }).click();
  await expect.poll(() => page.locator('.drawn .region').count()).toBe(81);
  await page.locator('[data-call="play at=E5"]').click();
  await expect.poll(() => page.locator('.drawn .region').count()).toBe(79);
  expect((await home.json(['review', 'go'])).steps.at(-1)).toMatchObject({ args: { at: 'E5' }, outcome: 'done' });

  const dir = process.env.GAMEHOST_PICTURES;
  if (!dir) return;
  await page.screenshot({ path: join(dir, 'go-wide.png') });
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 390, height: 844 });
  await page.screenshot({ path: join(dir, 'go-phone.png') });
});
