import type { Point } from '../shapes.ts';
import { Crowd } from './crowd.ts';

const FAINTEST = 0.05;
const OPAQUE = 0.9;
const CROWDED = 500;
let crowd: Crowd | undefined;

/** Begins one look. The returned function ends it, and says how many things it had no time for. */
export function beginLook(): () => number {
  const elements = document.querySelectorAll('*');
  crowd = elements.length > CROWDED ? new Crowd(elements) : undefined;
  return () => {
    const skipped = crowd?.skipped ?? 0;
    crowd = undefined;
    return skipped;
  };
}

export function alphaOf(color: string): number {
  return Number(/^rgba\(.*,\s*([\d.]+)\)$|\/\s*([\d.]+)\)$/.exec(color)?.slice(1).find(Boolean) ?? 1);
}

export function isFaint(style: CSSStyleDeclaration): boolean {
  return style.display === 'none' || Number(style.opacity) < FAINTEST;
}

/** Games hide a card's face by giving it no colour, no size or the colour of its ground. */
export function showsText(style: CSSStyleDeclaration): boolean {
  const isPainted = alphaOf(style.color) >= FAINTEST || style.backgroundClip === 'text' || style.textShadow !== 'none';
  const blendsIn = style.color === style.backgroundColor && style.backgroundImage === 'none';
  return style.visibility === 'visible' && isPainted && !blendsIn && Number.parseFloat(style.fontSize) > 1;
}

function isOpaque(element: Element, over: Element): boolean {
  const style = getComputedStyle(element);
  let cover =
    element.localName === 'img' || style.backgroundImage.startsWith('url') ? 1 : alphaOf(style.backgroundColor);
  for (let at: Element | null = element; at && cover >= OPAQUE && !at.contains(over); at = at.parentElement)
    cover *= Number(getComputedStyle(at).opacity);
  return cover >= OPAQUE;
}

const rootOf = (element: Element) => element.getRootNode() as Document | ShadowRoot;

function topAt(element: Element, { x, y }: Point): Element | null {
  return crowd?.maySearch() === false ? null : rootOf(element).elementFromPoint(x, y);
}

/** Whether it is there to be seen: not cut off, turned away or under something opaque. */
export function isSeenAt(element: Element, point: Point, orItsContent = false): boolean {
  const hides = (above: Element) =>
    !above.contains(element) && !(orItsContent && element.contains(above)) && isOpaque(above, element);
  if (crowd?.isClearAt(element, point, (other) => other.shadowRoot !== null || hides(other))) return true;
  // What is on top mostly settles it, and is found sooner than all that lies there.
  const top = topAt(element, point);
  if (top === element) return true;
  if (!top || (hides(top) && !element.contains(top))) return false;
  const stack = rootOf(element).elementsFromPoint(point.x, point.y);
  const at = stack.findLastIndex((other) => element.contains(other));
  return at >= 0 && !stack.slice(0, at).some(hides);
}

/** The browser does not find what lets clicks through, so until the returned function is called nothing does. */
export function catchAllClicks(): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { pointer-events: auto !important }');
  document.adoptedStyleSheets.push(sheet);
  return () => void document.adoptedStyleSheets.pop();
}

function takesClicks(element: Element): boolean {
  const { pointerEvents, visibility } = getComputedStyle(element);
  return pointerEvents !== 'none' && visibility === 'visible' && !element.closest('[inert]');
}

export function isReachedAt(element: Element, point: Point): boolean {
  const isInTheWay = (other: Element) => !element.contains(other) && takesClicks(other);
  if (crowd?.isClearAt(element, point, isInTheWay) && takesClicks(element)) return true;
  return element.contains(topAt(element, point));
}
