import type { Browser, BrowserContext, CDPSession, Page, Request, Route } from 'playwright-core';
import type { WebSight } from '../../../../core/pack/web.ts';
import { fault, messageOf } from '../../../../core/protocol/errors.ts';
import { quote, shorten } from '../../../../core/util/text.ts';
import { LATE, Mutex, seconds, within } from '../../../../core/util/time.ts';
import { systemClock } from '../../../processes/clock.ts';
import { pageScript } from './page-script.ts';
import { PAGE_API, PAGE_SCRIPT, type PageApi, type PageSight } from './shapes.ts';
import type { Site } from './site.ts';

type Fault = WebSight['faults'][number];
type Answer<Name extends keyof PageApi> = Awaited<ReturnType<PageApi[Name]>>;

export interface TabOptions {
  site: Site;
  viewport: { width: number; height: number };
  hangMs: number;
  hasWindow: boolean;
}

/** The page has hung or crashed, which has been noted as its fault. */
export class PageDied extends Error {}
class PageLeft extends Error {}

const LOAD_MS = 30_000;
/** A request that takes longer, such as a long poll, is no longer waited for. */
const REQUEST_PATIENCE_MS = 2_000;
const PAUSE_MS = 1_000;
/** They pass after a page has loaded, so that the game has drawn itself. */
const OPENING_FRAMES = 30;
/** A page that only ever leads to the next is given up. */
const MOST_PAGES = 10;
const MOST_NEWS = 20;
/** Only a socket or a worker changes a page whose clock stands, so an action need not look again after a reply. */
const FRESH_MS = 250;
/** The clipboard is the owner's. */
const NO_PASTING = `addEventListener('paste', (event) => (event.preventDefault(), event.stopImmediatePropagation()), true)`;

/** One game: a page with a fresh profile, its virtual clock, and what went wrong in it. */
export class Tab {
  readonly page: Page;
  readonly #context: BrowserContext;
  readonly #session: CDPSession;
  readonly #options: TabOptions;
  readonly #requests = new Set<Request>();
  /** Files are answered in the order asked, since that order is an input of the game. */
  readonly #serving = new Mutex();
  readonly #scripts = new Map<string, string>();
  readonly #toldOnce = new Set<string>();
  #events: string[] = [];
  #faults = new Map<number | string, Fault>();
  #becameIdle = () => {};
  #died = () => {};
  /** Of a page that has hung. */
  #lastPicture?: string;
  /** What the page showed as its last step ended. */
  #sight?: { sight: PageSight; at: number };
  frame = 0;
  isDead = false;

  /** A page with a fresh profile, which has not yet loaded the game. */
  static async open(browser: Browser, options: TabOptions): Promise<Tab> {
    const { site, viewport, hasWindow } = options;
    const context = await browser.newContext({
      viewport: hasWindow ? viewport : null,
      locale: 'en-US',
      timezoneId: 'UTC',
      acceptDownloads: false,
      serviceWorkers: 'block',
    });
    try {
      await context.addInitScript(NO_PASTING);
      // A served folder has no address, so the browser takes it for a public site. Older browsers do not ask.
      if (site.isLocal) await context.grantPermissions(['local-network-access']).catch(() => {});
      const page = await context.newPage();
      const tab = new Tab(page, await context.newCDPSession(page), options);
      await tab.#prepare();
      return tab;
    } catch (error) {
      await context.close().catch(() => {});
      throw error;
    }
  }

  private constructor(page: Page, session: CDPSession, options: TabOptions) {
    this.page = page;
    this.#context = page.context();
    this.#session = session;
    this.#options = options;
    this.#watchPage();
    this.#watchScripts();
  }

  /** `site` is as its folder is now, which may have another page than when the tab was opened. */
  async load(site: Site, seed: number): Promise<void> {
    this.#options.site = site;
    const source = pageScript({ seed, seedsCrypto: site.isLocal, size: this.size });
    await this.#session.send('Page.addScriptToEvaluateOnNewDocument', { source });
    const name = (site.serves(site.start) && site.shortened(site.start.href)) || site.start.href;
    const unloaded = (why: string) => fault('NOT_CONNECTED', `The page ${name} did not load: ${why}.`);
    const response = await this.page
      .goto(site.start.href, { waitUntil: 'commit', timeout: LOAD_MS })
      .catch((error: unknown) => {
        const code = /net::\w+/.exec(messageOf(error))?.[0];
        throw unloaded(
          code?.includes('PROXY')
            ? 'it leads to another origin, which the setting origins must list'
            : (code ?? (messageOf(error).split('\n')[0] as string)),
        );
      });
    if (response && response.status() >= 400) throw unloaded(`its status is ${response.status()}`);
    try {
      await this.#arrive();
      await this.step(OPENING_FRAMES, true);
    } catch (error) {
      if (!(error instanceof PageDied)) throw error;
    }
  }

  get size(): TabOptions['viewport'] {
    return this.#options.viewport;
  }

  takeNews(): Pick<WebSight, 'events' | 'faults'> {
    const news = { events: this.#events, faults: [...this.#faults.values()] };
    this.#events = [];
    this.#faults = new Map();
    return news;
  }

  /** Waits for the page, which has hung if that takes too long. */
  async inTime<Value>(work: Promise<Value>, ms = this.#options.hangMs): Promise<Value> {
    this.#sight = undefined;
    const died = new Promise<typeof LATE>((resolve) => (this.#died = () => resolve(LATE)));
    work.catch(() => {});
    const result = this.isDead ? LATE : await within(systemClock, ms, Promise.race([work, died]));
    if (result !== LATE) return result as Value;
    if (!this.isDead) {
      const stack = await this.#stackNow();
      const picture = await within(
        systemClock,
        PAUSE_MS,
        this.#capture().catch(() => undefined),
      );
      if (picture !== LATE) this.#lastPicture = picture;
      this.#die({ kind: 'hang', message: `The page did not answer for ${seconds(ms)}.`, stack });
    }
    throw new PageDied();
  }

  /** Asks the driver's script, in the next document if this one is being left. */
  async ask<Name extends keyof PageApi>(name: Name, ...args: Parameters<PageApi[Name]>): Promise<Answer<Name>> {
    for (let pages = 1; ; pages++) {
      try {
        return await this.#askOnce(name, ...args);
      } catch (error) {
        if (!(error instanceof PageLeft) || pages === MOST_PAGES) throw error;
        await this.#arrive();
      }
    }
  }

  async look(): Promise<PageSight> {
    if (!this.#sight || performance.now() - this.#sight.at > FRESH_MS)
      this.#sight = { sight: await this.ask('look'), at: performance.now() };
    return this.#sight.sight;
  }

  /** When another page opens, its opening frames pass instead of the rest. `isLast`: a look is likely to follow. */
  async step(frames: number, isLast = false): Promise<void> {
    for (let left = frames, pages = 0; left > 0 && pages < MOST_PAGES;) {
      try {
        const { done, isLeaving, isNew, sight } = await this.#askOnce('step', left, pages > 0, isLast);
        this.frame += done;
        left -= done;
        if (isLeaving) await this.#askOnce('arrive');
        if (sight && this.#requests.size === 0) this.#sight = { sight, at: performance.now() };
        await this.#idle();
        if (!isNew) continue;
      } catch (error) {
        if (!(error instanceof PageLeft)) throw error;
      }
      await this.#arrive();
      pages++;
      left = OPENING_FRAMES;
    }
  }

  async picture(): Promise<string> {
    if (this.#lastPicture) return this.#lastPicture;
    if (this.isDead) throw fault('NOT_LEGAL', 'The page is gone, and has left no picture.');
    await this.ask('pose', true);
    try {
      return await this.inTime(this.#capture(), LOAD_MS);
    } finally {
      await this.ask('pose', false);
    }
  }

  close(): void {
    this.isDead = true;
    this.#died();
    this.#context.close().catch(() => {});
  }

  async #capture(): Promise<string> {
    return (await this.#session.send('Page.captureScreenshot', { format: 'png' })).data;
  }

  async #askOnce<Name extends keyof PageApi>(name: Name, ...args: Parameters<PageApi[Name]>): Promise<Answer<Name>> {
    const expression = `${PAGE_API}.${name}(...${JSON.stringify(args)})`;
    const asked = this.#session.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
    const { result, exceptionDetails } = await this.inTime(
      asked.catch((error: unknown) => {
        throw /context|navigated/i.test(messageOf(error)) ? new PageLeft(messageOf(error)) : error;
      }),
    ).catch((error: unknown) => Promise.reject(this.isDead ? new PageDied() : error));
    if (!exceptionDetails) return result.value as Answer<Name>;
    if (/^https?:/.test(this.page.url()))
      throw fault('BAD_FRAME', `The page cannot be read: ${exceptionDetails.exception?.description}`);
    this.#die({ kind: 'crash', message: 'The game left for a page that did not load.' });
    throw new PageDied();
  }

  async #prepare(): Promise<void> {
    const { viewport, hasWindow } = this.#options;
    await Promise.all([
      this.#session.send('Page.enable'),
      // Without a window, the page is larger than the little of it that the browser draws.
      hasWindow ||
        this.#session.send('Emulation.setDeviceMetricsOverride', {
          ...viewport,
          screenWidth: viewport.width,
          screenHeight: viewport.height,
          deviceScaleFactor: 1,
          mobile: false,
        }),
      this.#context.route('**', (route) => this.#route(route).catch(() => route.abort().catch(() => {}))),
      this.#session.send('Runtime.enable'),
      // Only a debugger that is already there can tell where a page hangs.
      this.#session.send('Debugger.enable'),
      this.#session.send('Debugger.setBreakpointsActive', { active: false }),
    ]);
  }

  /** A page that is slow to load is played as far as it has come. Asking it meanwhile tells a hang from a slow file. */
  async #arrive(): Promise<void> {
    const loaded = this.page.waitForLoadState('load', { timeout: LOAD_MS }).catch(() => {});
    while ((await within(systemClock, PAUSE_MS, loaded)) === LATE)
      await this.inTime(
        this.#session.send('Runtime.evaluate', { expression: '0' }).catch(() => {}),
        2 * this.#options.hangMs,
      );
    await this.#idle();
  }

  async #idle(): Promise<void> {
    if (this.#requests.size === 0) return;
    await within(systemClock, REQUEST_PATIENCE_MS, new Promise<void>((resolve) => (this.#becameIdle = resolve)));
    this.#requests.clear();
  }

  async #route(route: Route): Promise<void> {
    const { site } = this.#options;
    const request = route.request();
    const url = new URL(request.url());
    if (site.serves(url))
      return this.#serving.run(async () => route.fulfill(await site.serve(url, request.headers().range)));
    if (site.mayReach(url)) return route.continue();
    this.#tellOfBlock(url);
    // This cause leaves the present page standing.
    return route.abort('aborted');
  }

  #watchPage(): void {
    const { site } = this.#options;
    const ended = (request: Request) =>
      this.#requests.delete(request) && this.#requests.size === 0 && this.#becameIdle();
    this.#context.on('page', (popup) => void popup.close().catch(() => {}));
    this.page
      .on(
        'request',
        (request) => ['media', 'eventsource'].includes(request.resourceType()) || this.#requests.add(request),
      )
      .on('requestfinished', ended)
      .on('requestfailed', ended)
      .on('response', (response) => {
        if (response.status() >= 400 && !response.url().endsWith('/favicon.ico'))
          this.#tellOnce(
            `The page asked for ${quote(shorten(site.shortened(response.url()), 200))} and got ${response.status()}.`,
          );
      })
      .on('websocket', (socket) => site.mayReach(new URL(socket.url())) || this.#tellOfBlock(new URL(socket.url())))
      .on('dialog', (dialog) => {
        const answer = dialog.type() === 'alert' ? '' : ', and was answered with OK';
        if (dialog.type() !== 'beforeunload')
          this.#tell(`A dialog said ${quote(shorten(dialog.message(), 1_000))}${answer}.`);
        dialog.accept(dialog.defaultValue()).catch(() => {});
      })
      .on('filechooser', () => this.#tell('The page asked for a file, and got none.'))
      .on('download', () => this.#tell('The page offered a download, which was refused.'))
      .on('crash', () =>
        this.#die({ kind: 'crash', message: 'The page crashed, as one does that runs out of memory.' }),
      )
      .on('close', () => this.#die());
  }

  #watchScripts(): void {
    const session = this.#session;
    session.on('Debugger.scriptParsed', ({ scriptId, url }) => url && this.#scripts.set(scriptId, url));
    session.on('Runtime.exceptionRevoked', ({ exceptionId }) => this.#faults.delete(exceptionId));
    session.on(
      'Runtime.exceptionThrown',
      ({ exceptionDetails: { exceptionId, exception, text, url, lineNumber, stackTrace } }) => {
        const [message = '', ...thrownAt] = (exception?.description ?? `${text} ${exception?.value ?? ''}`).split(
          /\n\s+at /,
        );
        const calls = stackTrace?.callFrames.map((call) =>
          `${call.functionName} (${call.url}:${call.lineNumber + 1})`.trim(),
        );
        const stack = this.#stackOf(
          thrownAt.length > 0 ? thrownAt : (calls ?? (url ? [`${url}:${lineNumber + 1}`] : [])),
        );
        const found: Fault = { kind: 'error', message: this.#options.site.shortened(message).trim(), stack };
        const isKnown = [...this.#faults.values()].some(
          (known) => known.message === found.message && known.stack === stack,
        );
        if (!isKnown && this.#faults.size < MOST_NEWS) this.#faults.set(exceptionId, found);
      },
    );
  }

  #stackOf(calls: string[]): string {
    const own = calls.filter((call) => !call.includes(PAGE_SCRIPT) && /:\/\//.test(call));
    const { site } = this.#options;
    return own.map((call) => `at ${site.shortened(call.replace(/\/(?=:\d)/, '/index.html'))}`).join('\n');
  }

  /** Names where each function begins, which is the same wherever in a loop it was stopped. */
  async #stackNow(): Promise<string> {
    const paused = new Promise<string[]>((resolve) =>
      this.#session.once('Debugger.paused', ({ callFrames }) =>
        resolve(
          callFrames.map(({ functionName, location, functionLocation = location }) =>
            `${functionName} (${this.#scripts.get(location.scriptId)}:${functionLocation.lineNumber + 1})`.trim(),
          ),
        ),
      ),
    );
    this.#session.send('Debugger.setBreakpointsActive', { active: true }).catch(() => {});
    this.#session.send('Debugger.pause').catch(() => {});
    const calls = await within(systemClock, PAUSE_MS, paused);
    return calls === LATE ? '' : this.#stackOf(calls);
  }

  #die(cause?: Fault): void {
    if (this.isDead) return;
    if (cause) this.#faults.set(cause.kind, cause);
    else this.#tell("The game's window was closed.");
    this.close();
  }

  #tellOfBlock({ origin }: URL): void {
    this.#tellOnce(`The page was kept from ${origin}. The owner can allow it in the setting origins.`);
  }

  #tellOnce(event: string): void {
    if (!this.#toldOnce.has(event) && this.#toldOnce.size < MOST_NEWS) this.#tell(event);
    if (this.#toldOnce.size < MOST_NEWS) this.#toldOnce.add(event);
  }

  #tell(event: string): void {
    if (this.#events.length < MOST_NEWS) this.#events.push(event);
  }
}
