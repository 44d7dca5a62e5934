import type { Point } from '../shapes.ts';

const FAINTEST = 0.05;
const OPAQUE = 0.9;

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

function stackAt(element: Element, { x, y }: Point): Element[] {
  return (element.getRootNode() as Document | ShadowRoot).elementsFromPoint(x, y);
}

/** Whether it is there to be seen: not cut off, turned away or under something opaque. */
export function isSeenAt(element: Element, point: Point, orItsContent = false): boolean {
  const stack = stackAt(element, point);
  const at = stack.findLastIndex((other) => element.contains(other));
  const mayHide = (above: Element) => !above.contains(element) && !(orItsContent && element.contains(above));
  return at >= 0 && !stack.slice(0, at).some((above) => mayHide(above) && isOpaque(above, element));
}

/** The browser does not find what lets clicks through, so until the returned function is called nothing does. */
export function catchAllClicks(): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { pointer-events: auto !important }');
  document.adoptedStyleSheets.push(sheet);
  return () => void document.adoptedStyleSheets.pop();
}

export function isReachedAt(element: Element, point: Point): boolean {
  return element.contains(stackAt(element, point)[0] ?? null);
}
