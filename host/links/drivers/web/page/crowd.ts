import type { Point } from '../shapes.ts';
import { clipped, holds, windowBox, type Box } from './things.ts';

/**
 * The browser goes through the whole page to say what lies at one point. On a page of many elements their boxes
 * answer instead, wherever nothing can be in the way.
 */

interface Placed {
  element: Element;
  box: Box;
}

const BUCKET_PX = 16;
/** A box that covers more buckets is kept in one list for the whole window. */
const LARGE_BUCKETS = 64;
/** Among more neighbours than this, only the browser is asked. */
const MOST_NEIGHBOURS = 200;
/** The browser is asked about as many points as this, divided by the number of elements. */
const SEARCH_WORK = 1_500_000;

const bucketAt = (column: number, row: number) => row * 2 ** 12 + column;
const bucketOf = (pixels: number) => Math.floor(pixels / BUCKET_PX);

export class Crowd {
  readonly #buckets = new Map<number, Placed[]>();
  readonly #large: Placed[] = [];
  readonly #openings = new Map<Element, Box | undefined>();
  #searches: number;
  /** Points that the browser was not asked about. */
  skipped = 0;

  constructor(elements: NodeListOf<Element>) {
    this.#searches = SEARCH_WORK / elements.length;
    // Its backdrop has no box, and makes all behind it unreachable.
    const modal = document.querySelector(':modal');
    if (modal) this.#add({ element: modal, box: windowBox() });
    for (const element of elements) {
      const box = clipped(element.getBoundingClientRect());
      if (box) this.#add({ element, box });
    }
  }

  /** False once the browser has been asked enough. */
  maySearch(): boolean {
    if (this.#searches-- > 0) return true;
    this.skipped++;
    return false;
  }

  /** None of its holders cuts it off at the point, and nothing else that lies there could be in its way. */
  isClearAt(element: Element, point: Point, mayBeInTheWay: (other: Element) => boolean): boolean {
    const opening = this.#openingOf(element);
    const near = this.#buckets.get(bucketAt(bucketOf(point.x), bucketOf(point.y))) ?? [];
    if (!opening || !holds(opening, point) || near.length + this.#large.length > MOST_NEIGHBOURS) return false;
    const isInTheWay = ({ element: other, box }: Placed) =>
      holds(box, point) && !other.contains(element) && mayBeInTheWay(other);
    return !near.some(isInTheWay) && !this.#large.some(isInTheWay);
  }

  #add(placed: Placed): void {
    const { box } = placed;
    const [left, top] = [bucketOf(box.left), bucketOf(box.top)];
    const [right, bottom] = [bucketOf(box.right), bucketOf(box.bottom)];
    if ((right - left + 1) * (bottom - top + 1) > LARGE_BUCKETS) return void this.#large.push(placed);
    for (let row = top; row <= bottom; row++)
      for (let column = left; column <= right; column++) {
        const bucket = this.#buckets.get(bucketAt(column, row));
        if (bucket) bucket.push(placed);
        else this.#buckets.set(bucketAt(column, row), [placed]);
      }
  }

  /** Where an element is sure not to be cut off. Undefined if boxes cannot tell, as inside a shadow tree. */
  #openingOf(element: Element): Box | undefined {
    if (this.#openings.has(element)) return this.#openings.get(element);
    const style = getComputedStyle(element);
    const holder = element.assignedSlot ? null : element.parentElement;
    const outer = element === document.documentElement ? windowBox() : holder ? this.#openingOf(holder) : undefined;
    const isPlain = style.clipPath === 'none' && style.clip === 'auto' && style.backfaceVisibility === 'visible';
    const isFolded = style.contentVisibility === 'hidden' || element.matches('details:not([open])');
    const open =
      isPlain && !isFolded && (style.display === 'contents' || element.checkVisibility()) ? outer : undefined;
    // The overflow of these two is the window's.
    const cuts = style.overflow !== 'visible' && !element.matches('html, body');
    const opening = open && cuts ? clipped(element.getBoundingClientRect(), open) : open;
    this.#openings.set(element, opening);
    return opening;
  }
}
