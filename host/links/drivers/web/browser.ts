import { existsSync, mkdtempSync, readdirSync, rm } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { Browser, ConnectOverCDPTransport } from 'playwright-core';
import type { FoundProgram } from '../../../../core/pack/machine.ts';
import type { WebOptions } from '../../../../core/pack/web.ts';
import { fault, messageOf } from '../../../../core/protocol/errors.ts';
import { findProgram } from '../../../machine/programs.ts';
import { startChild } from '../../../processes/children.ts';
import type { Environment } from '../../../processes/environment.ts';
import { framingOf } from '../../framing.ts';
import { keepTail } from '../../process-exit.ts';

const NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];
const HOW_TO_INSTALL =
  'Install Chrome, Edge or Chromium (on Debian: apt install chromium), or give its full path in the setting browser.';
const PROFILE = 'gamehost-browser-';
const START_MS = 45_000;
const MESSAGE_BYTES = 256 * 1024 * 1024;
const UNWANTED = [
  ...'Translate MediaRouter OptimizationHints PaintHolding HttpsUpgrades'.split(' '),
  // It holds the frames after a key until the browser has painted.
  'DeferRendererTasksAfterInput',
  // Each starts a process with every new game.
  ...'InitialWebUI WebUIReloadButton WebUIToolbar WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup'.split(
    ' ',
  ),
  ...'PreloadTopChromeWebUI SpareRendererForSitePerProcess'.split(' '),
];
const HEADLESS = [
  '--headless',
  '--hide-scrollbars',
  // Drawing all of a page that nobody sees would cost more than the game does.
  '--window-size=500,200',
  // Or a game finds no mouse, and shows its controls for a touch screen.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];
const FLAGS = [
  // A pipe, because any program or page on the machine could reach a port.
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-component-extensions-with-background-pages',
  '--disable-extensions',
  '--disable-sync',
  '--disable-breakpad',
  '--disable-dev-shm-usage',
  '--disable-renderer-backgrounding',
  '--disable-backgrounding-occluded-windows',
  '--disable-background-timer-throttling',
  '--disable-hang-monitor',
  '--disable-back-forward-cache',
  '--disable-smooth-scrolling',
  '--disable-field-trial-config',
  `--disable-features=${UNWANTED.join()}`,
  '--disable-threaded-animation',
  '--password-store=basic',
  '--use-mock-keychain',
  '--autoplay-policy=no-user-gesture-required',
  '--mute-audio',
  '--disable-accelerated-2d-canvas',
  '--disable-gpu-compositing',
  '--disable-gpu-rasterization',
  '--enable-unsafe-swiftshader',
];

function usualPlaces(): string[] {
  const { ProgramFiles, LOCALAPPDATA, 'ProgramFiles(x86)': older } = process.env;
  if (process.platform === 'win32')
    return [
      'Google/Chrome/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
      'Chromium/Application/chrome.exe',
    ].flatMap((path) => [ProgramFiles, older, LOCALAPPDATA].flatMap((root) => (root ? join(root, path) : [])));
  return ['Google Chrome', 'Microsoft Edge', 'Chromium'].flatMap((app) =>
    ['/', homedir()].map((root) => join(root, 'Applications', `${app}.app`, 'Contents', 'MacOS', app)),
  );
}

export function findBrowser(browser: string | undefined): FoundProgram {
  if (browser) return findProgram('chromium', { setting: 'browser' }, { browser });
  const path = usualPlaces().find(existsSync) ?? NAMES.map((name) => findProgram(name, {}, {}).path).find(Boolean);
  return path ? { path } : { absence: 'No browser was found.' };
}

function removeProfile(dir: string): void {
  rm(dir, { recursive: true, force: true, maxRetries: 10 }, () => {});
}

/** Also removes the profiles of hosts that were killed. */
function newProfile(): string {
  for (const name of readdirSync(tmpdir())) {
    const host = name.startsWith(PROFILE) ? Number.parseInt(name.slice(PROFILE.length)) : 0;
    try {
      if (host > 0) process.kill(host, 0);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ESRCH') removeProfile(join(tmpdir(), name));
    }
  }
  return mkdtempSync(join(tmpdir(), `${PROFILE}${process.pid}-`));
}

function transportOver(output: Writable, input: Readable, close: () => void): ConnectOverCDPTransport {
  const framing = framingOf({ type: 'delimiter', delimiter: '\0' }, MESSAGE_BYTES);
  const transport: ConnectOverCDPTransport = {
    send: (message) => void output.write(framing.wrap(Buffer.from(JSON.stringify(message)))),
    close,
  };
  const read = framing.reader((body) => transport.onmessage?.(JSON.parse(body.toString()) as object));
  input.on('data', (chunk: Buffer) => {
    try {
      read(chunk);
    } catch {
      close();
    }
  });
  output.on('error', close);
  input.on('error', close).on('close', () => transport.onclose?.());
  return transport;
}

export interface Launch extends Pick<WebOptions, 'browser' | 'window' | 'sandbox'> {
  flags: string[];
  env?: Environment;
  /** Ends the browser. */
  signal: AbortSignal;
}

/** Starts the browser as any other child, so that it cannot outlive the host. */
export async function launchBrowser({ browser, window, sandbox, flags, env, signal }: Launch): Promise<Browser> {
  const { path, absence } = findBrowser(browser);
  if (path === undefined) throw fault('NOT_CONNECTED', `${absence} ${HOW_TO_INSTALL}`);
  signal.throwIfAborted();
  const profile = newProfile();
  // As root the browser refuses to start with its sandbox.
  const isBare = sandbox === false || process.getuid?.() === 0;
  const modes = [...(window ? [] : HEADLESS), ...(isBare ? ['--no-sandbox'] : [])];
  const child = startChild(path, [...FLAGS, ...modes, ...flags, `--user-data-dir=${profile}`], {
    env,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const end = () => void child.kill('SIGKILL');
  const complaints = keepTail(child.stderr as Readable);
  child.on('error', () => {}).on('close', () => removeProfile(profile));
  signal.addEventListener('abort', end);
  const transport = transportOver(child.stdio[3] as Writable, child.stdio[4] as Readable, end);
  const gone = new Promise<never>((_, reject) => child.on('close', () => reject(new Error('It ended at once.'))));
  try {
    const connected = import('playwright-core').then(({ chromium }) =>
      chromium.connectOverCDP(transport, { timeout: START_MS }),
    );
    return await Promise.race([connected, gone]);
  } catch (error) {
    end();
    const said = complaints().trim();
    const cause = /sandbox/i.test(said)
      ? 'Its sandbox does not work here. In a container that you trust, set sandbox=false.'
      : /X server|\$DISPLAY/.test(said)
        ? 'There is no display for a window. Set window=false.'
        : `${messageOf(error).split('\n')[0]} ${said.slice(-400)}`;
    throw fault('NOT_CONNECTED', `The browser ${path} did not start. ${cause}`.trim());
  }
}
