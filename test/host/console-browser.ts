import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];
const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

/** With no names resolved, Firefox's own services reach nothing. */
const OFFLINE = {
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
};

function programOf(title, variable, names) {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));
  const program = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!program) throw new Error(`This needs ${title}: put it on the PATH, or name the program in ${variable}.`);
  return program;
}

export function launchChromium() {
  return chromium.launch({ executablePath: programOf('Chromium', 'CHROMIUM', NAMES), args: QUIET });
}

/** Playwright drives only its own patched Firefox, so what must run in both browsers uses Puppeteer. */
export async function launchEither(name) {
  const { launch } = await import('puppeteer-core');
  if (name === 'Chromium')
    return launch({ executablePath: programOf(name, 'CHROMIUM', NAMES), args: [...QUIET, '--no-sandbox'] });
  const executablePath = programOf(name, 'FIREFOX', ['firefox', 'firefox-esr', 'firefox.exe']);
  return launch({ browser: 'firefox', executablePath, extraPrefsFirefox: OFFLINE });
}
