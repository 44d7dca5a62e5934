import type { WebPlace, WebReceipt, WebRequest } from '../../../../core/pack/web.ts';
import { fault } from '../../../../core/protocol/errors.ts';
import { noSuch } from '../../../../core/util/suggest.ts';
import { quote } from '../../../../core/util/text.ts';
import { keysIn } from './keys.ts';
import type { Target } from './sections.ts';
import type { Point } from './shapes.ts';
import type { Tab } from './tab.ts';

export type Input = Exclude<WebRequest, { do: 'about' | 'look' | 'picture' | 'restart' }>;
type InputOf<Name> = Input & { do: Name };

const FRAMES = { usual: 3, advance: 60, drag: 10, most: 3_600 };

/** The player's keyboard and mouse. Every argument is checked before the page hears of anything. */
export class Hands {
  readonly held = new Set<string>();
  readonly #tab: Tab;
  /** Those of the last look. */
  places: Target[] = [];

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  async perform(input: Input): Promise<WebReceipt> {
    const { frames = input.do === 'advance' ? FRAMES.advance : input.do === 'drag' ? FRAMES.drag : FRAMES.usual } =
      input;
    if (!Number.isInteger(frames) || frames < 1 || frames > FRAMES.most)
      throw fault('BAD_ARGUMENTS', `frames must be a whole number from 1 to ${FRAMES.most}.`);
    let said: string | undefined;
    switch (input.do) {
      case 'press':
        return this.#press(keysIn(input.key ?? ''), frames);
      case 'drag':
        return this.#drag(input, frames);
      case 'hold':
        await this.#down(keysIn(input.key ?? ''));
        break;
      case 'release':
        await this.#up(input.key === undefined ? [...this.held] : keysIn(input.key));
        break;
      case 'move':
        await this.#moveTo(this.#pointOf(input));
        break;
      case 'click':
        await this.#click(this.#pointOf(input), input);
        break;
      case 'type':
        await this.#type(input);
        break;
      case 'scroll':
        await this.#scroll(input);
        break;
      case 'call':
        said = await this.#tab.ask('call', input.name, input.args ?? {});
        break;
      case 'advance':
        break;
      default:
        throw fault('BAD_ARGUMENTS', `The browser driver has no request ${quote(String((input as Input).do))}.`);
    }
    await this.#tab.step(frames, true);
    return { said };
  }

  /** One more frame passes, in which the game sees the keys up. */
  async #press(keys: string[], frames: number): Promise<WebReceipt> {
    await this.#down(keys);
    await this.#tab.step(frames);
    await this.#up(keys);
    await this.#tab.step(1, true);
    return {};
  }

  async #down(keys: string[]): Promise<void> {
    for (const key of keys) {
      this.held.add(key);
      await this.#tab.inTime(this.#tab.page.keyboard.down(key));
    }
  }

  async #up(keys: string[]): Promise<void> {
    for (const key of keys.toReversed())
      if (this.held.delete(key)) await this.#tab.inTime(this.#tab.page.keyboard.up(key));
  }

  async #moveTo({ x, y }: Point): Promise<void> {
    await this.#tab.ask('land');
    await this.#tab.inTime(this.#tab.page.mouse.move(x, y));
  }

  /** The button is down for a frame, for games that look at it only then. */
  async #click(
    point: Point,
    { button = 'left', count = 1 }: Pick<InputOf<'click'>, 'button' | 'count'>,
  ): Promise<void> {
    const tab = this.#tab;
    await tab.ask('land');
    for (let clickCount = 1; clickCount <= Math.min(count, 3); clickCount++) {
      // The browser keeps a move until it next paints, unless a button follows.
      const moved = clickCount === 1 && tab.page.mouse.move(point.x, point.y);
      await tab.inTime(Promise.all([moved, tab.page.mouse.down({ button, clickCount })]));
      await tab.step(1);
      await tab.inTime(tab.page.mouse.up({ button, clickCount }));
    }
  }

  async #drag(input: InputOf<'drag'>, frames: number): Promise<WebReceipt> {
    const tab = this.#tab;
    const [from, end] = [this.#pointOf({ target: input.from }), this.#pointOf({ target: input.to })];
    const moves = Math.min(frames, FRAMES.drag);
    await this.#moveTo(from);
    await tab.inTime(tab.page.mouse.down());
    await tab.step(1);
    for (let move = 1; move <= moves; move++) {
      const share = move / moves;
      await tab.inTime(tab.page.mouse.move(from.x + (end.x - from.x) * share, from.y + (end.y - from.y) * share));
      await tab.step(Math.round(frames * share) - Math.round((frames * (move - 1)) / moves));
    }
    await tab.inTime(tab.page.mouse.up());
    await tab.step(FRAMES.usual, true);
    return {};
  }

  async #type({ text, ...place }: InputOf<'type'>): Promise<void> {
    const tab = this.#tab;
    if ((place.target ?? place.x ?? place.y) !== undefined) {
      const point = this.#pointOf(place);
      const isChosen = await tab.ask('choose', point, text);
      if (isChosen === false) throw fault('BAD_ARGUMENTS', `That list has no option ${quote(text)}.`);
      if (isChosen) return;
      await this.#click(point, {});
      await tab.ask('selectTyped');
      if (text === '') await tab.inTime(tab.page.keyboard.press('Delete'));
    }
    for (const letter of text) await tab.inTime(tab.page.keyboard.type(letter));
  }

  async #scroll({ down = 0, right = 0, ...place }: InputOf<'scroll'>): Promise<void> {
    await this.#moveTo(this.#pointOf(place));
    await this.#tab.inTime(this.#tab.page.mouse.wheel(right, down));
    // The page scrolls when it next paints, which a pose waits for.
    await this.#tab.ask('pose', true);
    await this.#tab.ask('pose', false);
  }

  /** With no place at all, the middle of the window. */
  #pointOf({ target, x, y }: WebPlace): Point {
    const { width, height } = this.#tab.size;
    if (target === undefined && (x === undefined) !== (y === undefined))
      throw fault('BAD_ARGUMENTS', 'Give both x and y.');
    const point = target === undefined ? { x: x ?? width / 2, y: y ?? height / 2 } : this.#named(target);
    if (point.x >= 0 && point.y >= 0 && point.x < width && point.y < height) return { x: point.x, y: point.y };
    throw fault('BAD_ARGUMENTS', `${point.x},${point.y} is outside the window of ${width}x${height}.`);
  }

  #named(target: string): Point {
    const [, x, y] = /^@?(\d+), ?(\d+)$/.exec(target) ?? [];
    if (x !== undefined) return { x: Number(x), y: Number(y) };
    const found =
      this.places.find(({ key }) => key === target) ??
      this.places.find(({ label }) => label?.toLowerCase() === target.toLowerCase());
    if (found) return found;
    const keys = this.places.map(({ key }) => key);
    throw fault('BAD_ARGUMENTS', noSuch('target', target, keys));
  }
}
