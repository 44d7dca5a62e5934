import { randomInt, randomUUID } from 'node:crypto';
import type { Browser } from 'playwright-core';
import type { Screenshot } from '../../../../core/pack/index.ts';
import type { MatchResult } from '../../../../core/pack/view.ts';
import { section } from '../../../../core/pack/view-helpers.ts';
import type { WebAbout, WebOptions, WebReceipt, WebRequest, WebSight } from '../../../../core/pack/web.ts';
import { fault } from '../../../../core/protocol/errors.ts';
import { isObject } from '../../../../core/util/json.ts';
import type { Driver, DriverEnded, DriverStart, StartDriver } from '../driver.ts';
import { findBrowser, launchBrowser } from './browser.ts';
import { Hands, type Input } from './hands.ts';
import { describe } from './sections.ts';
import type { PageSight } from './shapes.ts';
import { Site } from './site.ts';
import { PageDied, Tab } from './tab.ts';

interface Game {
  id: string;
  seed: number;
  tab: Tab;
  hands: Hands;
  last?: PageSight;
}

const DEFAULTS = { width: 1280, height: 800, hangSeconds: 5 };
const RESULTS: unknown[] = ['won', 'lost', 'drawn', 'ended'];
const NOTHING: PageSight = {
  texts: [],
  controls: [],
  grids: [],
  objects: [],
  canvases: [],
  cuts: [],
  keys: [],
  more: [],
  actions: [],
};

function unlessDead(error: unknown): undefined {
  if (error instanceof PageDied) return undefined;
  throw error;
}

function endingOf(state: unknown): Pick<WebSight, 'result' | 'score'> {
  const { result, over, score } = isObject(state) ? state : ({} as Record<string, unknown>);
  return {
    result: RESULTS.includes(result) ? (result as MatchResult) : over === true ? 'ended' : undefined,
    score: typeof score === 'number' ? score : undefined,
  };
}

/** Plays a page in the owner's browser, which starts with the first request that needs it. */
class WebDriver implements Driver {
  readonly #options: WebOptions & typeof DEFAULTS;
  readonly #start: DriverStart;
  readonly #ended: DriverEnded;
  readonly #closing = new AbortController();
  #browser?: Browser;
  #game?: Game;
  /** A page that has been opened ahead for the next restart. */
  #spare?: Promise<Tab | undefined>;

  constructor(start: DriverStart, ended: DriverEnded) {
    this.#options = { ...DEFAULTS, ...start.options };
    this.#start = start;
    this.#ended = ended;
  }

  async answer(asked: unknown): Promise<WebAbout | WebSight | WebReceipt | Screenshot> {
    const request = asked as WebRequest;
    if (request.do === 'about') {
      const { path, absence } = findBrowser(this.#options.browser);
      return { browser: path, absence };
    }
    if (request.do === 'restart') return this.#begin(request.seed).then(() => ({}));
    const game = this.#game ?? (await this.#begin(this.#options.seed));
    if (request.do === 'look') return this.#look(game);
    if (request.do === 'picture') return { mimeType: 'image/png', base64: await game.tab.picture() };
    if (game.tab.isDead) throw fault('NOT_LEGAL', 'The page is gone. Use restart.');
    return (await game.hands.perform(request as Input).catch(unlessDead)) ?? {};
  }

  close(): void {
    this.#closing.abort();
  }

  async #begin(seed = randomInt(2 ** 31)): Promise<Game> {
    const { width, height, hangSeconds, window: hasWindow = false } = this.#options;
    const site = new Site(this.#options);
    if (!this.#browser) {
      const { signal } = this.#closing;
      this.#browser = await launchBrowser({
        ...this.#options,
        flags: site.browserFlags,
        env: this.#start.inherited,
        signal,
      });
      this.#browser.on('disconnected', () => signal.aborted || this.#ended('the browser ended'));
    }
    const [browser, viewport] = [this.#browser, { width, height }];
    const open = () => Tab.open(browser, { site, viewport, hangMs: hangSeconds * 1000, hasWindow });
    const spare = await this.#spare;
    this.#spare = undefined;
    const tab = spare && !spare.isDead ? spare : await open();
    await tab.load(site, seed).catch((error: unknown) => (tab.close(), Promise.reject(error)));
    // Whoever restarts once is likely to again. A second window would be in the way.
    if (this.#game && !hasWindow) this.#spare = open().catch(() => undefined);
    this.#game?.tab.close();
    return (this.#game = { id: randomUUID(), seed, tab, hands: new Hands(tab) });
  }

  async #look(game: Game): Promise<WebSight> {
    const { id, seed, tab, hands } = game;
    if (!tab.isDead) game.last = (await tab.look().catch(unlessDead)) ?? game.last;
    const { keys, more, state, actions, ...scenery } = game.last ?? NOTHING;
    const { sections, targets, places, cuts } = describe(scenery);
    const held = [...hands.held];
    hands.places = places;
    sections.page = section({
      size: { text: `${tab.size.width}x${tab.size.height}`, data: tab.size },
      more: more.join(', ') || undefined,
      cut: cuts.length > 0 ? `This view leaves out ${cuts.join(', and ')}.` : undefined,
      held: held.join(', ') || undefined,
      gone: tab.isDead ? 'The page is gone, and this is its last view.' : undefined,
    });
    const shown = { sections, targets, keys: [...new Set(keys)], held };
    return {
      id,
      seed,
      frame: tab.frame,
      isDead: tab.isDead,
      ...shown,
      state,
      ...endingOf(state),
      actions,
      ...tab.takeNews(),
    };
  }
}

export const start: StartDriver = async (given, ended) => new WebDriver(given, ended);
