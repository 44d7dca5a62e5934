import type { Scenery } from '../shapes.ts';
import { frame } from './clock.ts';
import { spy, spyOnSetter } from './natives.ts';
import { centreOf, clipped, fileName, holds, labelIn, placer, thingAt, union, type Box } from './things.ts';

/** Texts and pictures that were drawn on a 2D canvas, and have not been painted over since. */

interface Mark {
  box: Box;
  frame: number;
  text?: string;
  picture?: string;
}

type Context = CanvasRenderingContext2D;
type Rect = [x: number, y: number, width: number, height: number];

const MARKS_KEPT = 600;
const CANVAS_CHARS = 400;
const marks = new WeakMap<object, Mark[]>();
/** Canvases whose engine tells more than their drawing does. */
export const describedCanvases = new WeakSet<object>();

function boxOf(context: Context, [x, y, width, height]: Rect): Box {
  const { a, b, c, d, e, f } = context.getTransform();
  const [midX, midY] = [x + width / 2, y + height / 2];
  const [atX, atY] = [a * midX + c * midY + e, b * midX + d * midY + f];
  const across = (Math.abs(a * width) + Math.abs(c * height)) / 2;
  const down = (Math.abs(b * width) + Math.abs(d * height)) / 2;
  return { left: atX - across, top: atY - down, right: atX + across, bottom: atY + down };
}

function erase({ canvas }: Context, isGone: (mark: Mark) => boolean): void {
  const drawn = marks.get(canvas) ?? [];
  if (drawn.some(isGone))
    marks.set(
      canvas,
      drawn.filter((mark) => !isGone(mark)),
    );
}

function covers(box: Box, mark: Mark): boolean {
  return holds(box, centreOf(mark.box)) && box.bottom - box.top >= (mark.box.bottom - mark.box.top) / 2;
}

function sameBox(one: Box, other: Box): boolean {
  return one.left === other.left && one.top === other.top && one.right === other.right;
}

function paintOver(context: Context, rect: Rect, isOpaque: boolean): void {
  if (!marks.get(context.canvas)?.length) return;
  const box = boxOf(context, rect);
  // What shines through a veil is still read, but a veil in every frame fades it away.
  erase(context, (mark) => (isOpaque || mark.frame < frame - 1) && covers(box, mark));
}

function add(context: Context, mark: Mark): void {
  const drawn = marks.get(context.canvas) ?? [];
  if (drawn.push(mark) > MARKS_KEPT) drawn.shift();
  marks.set(context.canvas, drawn);
}

function write(context: Context, [words, x, y]: [unknown, number, number]): void {
  if (describedCanvases.has(context.canvas) || context.globalAlpha === 0) return;
  const text = String(words);
  const { width, fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = context.measureText(text);
  const before = { center: width / 2, right: width, end: width, left: 0, start: 0 }[context.textAlign];
  const box = boxOf(context, [x - before, y - above, width, above + below]);
  // An outline or a shadow is the same text again.
  erase(context, (old) => old.text !== undefined && (old.frame < frame || old.text === text) && covers(box, old));
  add(context, { box, frame, text });
}

function draw(context: Context, [image, ...numbers]: [HTMLImageElement | HTMLCanvasElement, ...number[]]): void {
  if (describedCanvases.has(context.canvas) || context.globalAlpha === 0) return;
  const whole = [0, 0, image.width, image.height] as Rect;
  const [fromX, fromY, fromWidth, fromHeight] = numbers.length === 8 ? (numbers as Rect) : whole;
  const [x = 0, y = 0, width = fromWidth, height = fromHeight] = numbers.slice(numbers.length === 8 ? 4 : 0);
  const box = boxOf(context, [x, y, width, height]);
  const carried = marks.get(image) ?? [];
  const part = fromWidth < image.width || fromHeight < image.height ? `_${fromX | 0}_${fromY | 0}` : '';
  const picture = 'src' in image ? fileName(image.src) + part : undefined;
  erase(
    context,
    (old) => (old.frame < frame || (old.picture === picture && sameBox(old.box, box))) && covers(box, old),
  );
  if (picture) return add(context, { box, frame, picture });
  const [across, down] = [width / fromWidth, height / fromHeight];
  const source = { left: fromX, top: fromY, right: fromX + fromWidth, bottom: fromY + fromHeight };
  for (const mark of carried.filter((each) => holds(source, centreOf(each.box)))) {
    const { left, top, right, bottom } = mark.box;
    const [atX, atY] = [x + (left - fromX) * across, y + (top - fromY) * down];
    add(context, { ...mark, frame, box: boxOf(context, [atX, atY, (right - left) * across, (bottom - top) * down]) });
  }
}

export function installCanvas(): void {
  for (const { prototype } of [CanvasRenderingContext2D, OffscreenCanvasRenderingContext2D]) {
    const context = prototype as Context;
    spy(context, 'fillText', write);
    spy(context, 'strokeText', write);
    spy(context, 'drawImage', draw);
    spy(context, 'clearRect', (self, rect: Rect) => paintOver(self, rect, true));
    spy(context, 'fillRect', (self, rect: Rect) =>
      paintOver(
        self,
        rect,
        self.globalAlpha === 1 && !(typeof self.fillStyle === 'string' && self.fillStyle[0] !== '#'),
      ),
    );
    spy(context, 'reset', ({ canvas }) => marks.delete(canvas));
  }
  for (const side of ['width', 'height'] as const)
    spyOnSetter(HTMLCanvasElement.prototype, side, (canvas) => marks.delete(canvas));
}

/** Letters that were drawn one by one are joined, and so is a number to its label. */
function linesOf(drawn: Mark[]): { box: Box; text: string }[] {
  const lines: { box: Box; text: string; isLetters: boolean }[] = [];
  for (const { box, text } of drawn) {
    if (text === undefined) continue;
    const last = lines.at(-1);
    const [gap, size] = [box.left - (last?.box.right ?? 0), box.bottom - box.top];
    const isLetter = text.length === 1;
    if (last?.isLetters && isLetter && last.box.top === box.top && Math.abs(gap) < size / 2)
      Object.assign(last, { box: union(last.box, box), text: last.text + text });
    else if (
      last?.box.top === box.top &&
      /[a-z]:?\s*$/i.test(last.text) &&
      /^\d/.test(text) &&
      gap > 0 &&
      gap < 3 * size
    )
      Object.assign(last, { box: union(last.box, box), text: `${last.text.trimEnd()} ${text}`, isLetters: false });
    else lines.push({ box, text, isLetters: isLetter });
  }
  return lines.filter(({ text }) => /[^\s\p{Private_Use}]/u.test(text));
}

export function describeCanvas(canvas: HTMLCanvasElement, name: string, into: Scenery): void {
  if (describedCanvases.has(canvas)) return;
  const [drawn, place] = [marks.get(canvas) ?? [], placer(canvas)];
  let [room, unlisted] = [CANVAS_CHARS, 0];
  for (const { box, text } of linesOf(drawn)) {
    const placed = place(box);
    const label = labelIn(text);
    if (placed && room > 0) into.texts.push(thingAt(placed, label ?? name, text.trim()));
    else if (placed) unlisted++;
    if (placed) room -= text.length;
  }
  if (unlisted > 0) into.cuts.push(`${unlisted} texts on ${name}`);
  for (const { box, picture } of drawn) {
    const placed = picture === undefined ? undefined : place(box);
    if (placed && picture) into.objects.push(thingAt(clipped(placed) ?? placed, picture));
  }
}
