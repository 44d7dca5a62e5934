import { MOST_GRIDS, type Scenery, type Thing } from '../shapes.ts';
import { describeCanvas } from './canvas.ts';
import { controlOf, isControl, nameOf } from './controls.ts';
import { findLattices, gridOf, isCornerLabel, liesIn } from './grids.ts';
import { describePhaser } from './phaser.ts';
import { centreOf, clipped, fileName, shareOfWindow, thingAt, union, type Box } from './things.ts';
import { alphaOf, beginLook, catchAllClicks, isFaint, isReachedAt, isSeenAt, showsText } from './visibility.ts';

/** Words, the element that they are in, and the block or control whose text they are part of. */
interface Piece {
  text: string;
  box: Box;
  element: Element;
  owner: Element;
}

const MOST_ELEMENTS = 20_000;
const NO_TEXT = new Set(['script', 'style', 'noscript', 'select', 'textarea', 'canvas', 'iframe', 'video', 'audio']);
/** More of the window than this is a background. */
const LARGEST_SPRITE = 0.15;

/** One pass over what the document shows. */
class Survey {
  readonly boxes = new Map<Element, DOMRect>();
  readonly controls = new Map<Element, Box>();
  readonly sprites = new Map<Element, Box>();
  readonly pieces: Piece[] = [];
  readonly #range = document.createRange();
  letsClicksThrough = false;
  isCut = false;

  visit(element: Element, outer: Element): void {
    if (this.isCut) return;
    const style = getComputedStyle(element);
    if (isFaint(style) || (this.isCut = this.boxes.size >= MOST_ELEMENTS)) return;
    const box = element.getBoundingClientRect();
    const shown = style.visibility === 'visible' ? clipped(box) : undefined;
    if (style.visibility === 'visible') this.boxes.set(element, box);
    if (shown && isControl(element, style, box) && isReachedAt(element, centreOf(shown)))
      this.controls.set(element, shown);
    else if (shown && isSprite(element, style, box)) this.sprites.set(element, shown);
    this.letsClicksThrough ||= shown !== undefined && style.pointerEvents === 'none';
    if (NO_TEXT.has(element.localName)) return;
    const flows = /^(inline|contents)$/.test(style.display) && !element.id && element.localName !== 'text';
    const staysIn = flows && !this.controls.has(element);
    const owner = staysIn ? outer : element;
    const say = (text: string, where: Box | undefined) =>
      where && this.pieces.push({ text, box: where, element, owner });
    const sayDrawn = (part: string) => {
      const drawn = shown && getComputedStyle(element, part);
      const text = drawn && /^"([^]*\S[^]*)"$/.exec(drawn.content)?.[1];
      if (text && !isFaint(drawn) && showsText(drawn)) say(` ${text} `, shown);
    };
    if (!flows || element.localName === 'br') this.#part(outer);
    sayDrawn('::before');
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : undefined;
    for (const node of assigned ?? (element.shadowRoot ?? element).childNodes) {
      if (node instanceof Element) this.visit(node, owner);
      else if (node instanceof Text && !node.data.trim()) this.#part(owner);
      else if (node instanceof Text && showsText(style))
        say(style.whiteSpace.startsWith('pre') ? node.data : node.data.replace(/\s+/g, ' '), this.#lineOf(node));
    }
    sayDrawn('::after');
  }

  /** Keeps the next words apart from the last. */
  #part(owner: Element): void {
    const last = this.pieces.at(-1);
    if (last?.owner === owner && !last.text.endsWith(' ')) last.text += ' ';
  }

  /** Its first line in the window. */
  #lineOf(text: Text): Box | undefined {
    this.#range.selectNodeContents(text);
    for (const line of this.#range.getClientRects()) if (clipped(line)) return clipped(line);
    return undefined;
  }
}

/** A picture, or a painted box with nothing in it that the game has put somewhere. */
function isSprite(element: Element, style: CSSStyleDeclaration, box: DOMRect): boolean {
  if (shareOfWindow(box) > LARGEST_SPRITE) return false;
  if (element.localName === 'img') return true;
  const isPainted = style.backgroundImage !== 'none' || alphaOf(style.backgroundColor) > 0;
  return (
    isPainted &&
    /absolute|fixed|relative/.test(style.position) &&
    element.childElementCount === 0 &&
    !element.textContent?.trim() &&
    element.localName !== 'canvas'
  );
}

function textsOf(pieces: Piece[]): Map<Element, Thing> {
  const joined = new Map<Element, { text: string; box: Box }>();
  for (const { text, box, element, owner } of pieces) {
    if (!isSeenAt(element, centreOf(box))) continue;
    const before = joined.get(owner);
    joined.set(owner, before ? { text: before.text + text, box: union(before.box, box) } : { text, box });
  }
  const tidy = (text: string) => (text.includes('\n') ? text.trimEnd() : text.replace(/\s+/g, ' ').trim());
  return new Map([...joined].map(([owner, { text, box }]) => [owner, thingAt(box, nameOf(owner), tidy(text))]));
}

type Surveyed = Scenery & { frames: HTMLIFrameElement[] };

export function survey(): Surveyed {
  const endLook = beginLook();
  const found = new Survey();
  if (document.documentElement) found.visit(document.documentElement, document.documentElement);
  const restore = found.letsClicksThrough ? catchAllClicks() : undefined;
  try {
    const scenery = sceneryOf(found);
    const skipped = endLook();
    if (found.isCut) scenery.cuts.push(`all after the first ${MOST_ELEMENTS} elements`);
    if (skipped > 0) scenery.cuts.push(`${skipped} things that lie over each other`);
    return scenery;
  } finally {
    restore?.();
  }
}

function sceneryOf({ boxes, controls, sprites, pieces }: Survey): Surveyed {
  const texts = textsOf(pieces);
  const scenery: Surveyed = {
    texts: [],
    controls: [],
    grids: [],
    objects: [],
    canvases: [],
    cuts: [],
    frames: [],
  };
  for (const lattice of findLattices(boxes)) {
    if (scenery.grids.length === MOST_GRIDS) break;
    const cells = new Set(lattice.elements.flat());
    const isInCell = (element: Element | null): boolean =>
      element !== null && (cells.has(element) || isInCell(element.parentElement));
    const inside = [...texts].filter(([owner, text]) =>
      isInCell(owner) ? !isCornerLabel(lattice, owner, text) : !controls.has(owner) && liesIn(lattice, text),
    );
    const isShown =
      [...cells].some((cell) => isSeenAt(cell, centreOf(boxes.get(cell) as Box), true)) || inside.length > 0;
    const grid =
      isShown &&
      gridOf(
        lattice,
        inside.map(([, text]) => text),
      );
    if (!grid) continue;
    scenery.grids.push(grid);
    for (const [owner] of inside) texts.delete(owner);
    for (const things of [controls, sprites])
      for (const element of things.keys()) if (isInCell(element)) things.delete(element);
    // A board that listens for its cells' clicks is no control of its own.
    for (const element of controls.keys())
      if (element.contains(lattice.elements[0]?.[0] ?? null)) controls.delete(element);
  }
  const labels = new Map<Element, string>();
  for (const [owner, { text = '' }] of texts) {
    let control: Element | null = owner;
    while (control && !controls.has(control)) control = control.parentElement;
    if (!control) continue;
    labels.set(control, `${labels.get(control) ?? ''} ${text}`.trim());
    texts.delete(owner);
  }
  for (const [element, box] of controls) scenery.controls.push(controlOf(element, box, labels.get(element)));
  scenery.texts.push(...texts.values());
  for (const [element, box] of sprites) {
    const name = element instanceof HTMLImageElement ? element.alt || fileName(element.src) : nameOf(element);
    if (isSeenAt(element, centreOf(box))) scenery.objects.push(thingAt(box, name));
  }
  for (const [element, box] of boxes) {
    const shown = clipped(box);
    if (shown && element instanceof HTMLIFrameElement) scenery.frames.push(element);
    if (!shown || !(element instanceof HTMLCanvasElement)) continue;
    scenery.canvases.push(thingAt(shown, nameOf(element)));
    describePhaser(element, scenery);
    describeCanvas(element, nameOf(element), scenery);
  }
  return scenery;
}
