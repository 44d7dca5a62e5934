import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI_FILE, PACKAGE_ROOT } from '../../host/paths.ts';
import { launchChromium } from './console-browser.ts';

/** Makes docs/console.png: a scripted player is some turns into a battle. Run it with `npx jiti`. */

const [SEED, DECISIONS] = [7, 7];

const home = mkdtempSync(join(tmpdir(), 'gamehost-picture-'));
const env = { ...process.env, GAMEHOST_HOME: home };
const gamehost = (...words) => execFileSync(process.execPath, [CLI_FILE, ...words], { env }).toString();
const play = (op, ...words) => gamehost(op, 'showdown', ...words, '--as', 'agent');
const shown = spawn(process.execPath, [CLI_FILE, 'console', '--no-open', '--json'], { env });
const firstLine = once(shown.stdout, 'data');
const browser = await launchChromium();
try {
  const { link } = JSON.parse(String(await firstLine));
  play('observe');
  play('act', 'start', `seed=${SEED}`);
  play('control', 'note', 'Win this battle. Keep the tera for their last two.');
  for (let decision = 0; ; decision++) {
    const { legal } = JSON.parse(gamehost('observe', 'showdown', '--json'));
    const plain = legal.filter(({ action, args }) => action === legal[0].action && !args.boost);
    const { action, args } = plain[decision % plain.length];
    const reply = play('act', action, JSON.stringify(args));
    if (decision >= DECISIONS && /^move: /m.test(reply)) break;
  }
  const page = await browser.newPage({
    viewport: { width: 1440, height: 1000 },
    deviceScaleFactor: 1.5,
    colorScheme: 'dark',
  });
  await page.goto(link);
  await page.locator('.chart').waitFor();
  await page.screenshot({ path: join(PACKAGE_ROOT, 'docs', 'console.png') });
} finally {
  await browser.close();
  shown.kill();
  gamehost('stop');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
