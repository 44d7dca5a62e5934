import { draw, region, type Drawing, type Drawn } from './picture.ts';
import type { Call } from './view.ts';

/** What most pictures need. Each takes a view's values as they come, also odd ones. */

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

type TextBox = Omit<Box, 'height'> & { size?: number; lines?: number } & Drawing['attributes'];

export const WIDE_CHARACTER =
  /[\p{Script=Han}\p{Emoji_Presentation}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60\uffe0-\uffe6]/u;

/** In ems, for the widest of the usual sans-serif fonts. */
function widthOf(character: string): number {
  if (WIDE_CHARACTER.test(character) || /[mwMW%]/.test(character)) return 1;
  return /[ fijlrtI.,:;'()]/.test(character) ? 0.36 : /\p{Lu}/u.test(character) ? 0.7 : 0.63;
}

function wrapped(text: string, ems: number, most: number): string[] {
  const line = text.replace(/\s+/g, ' ').trim();
  // No character is wider than an em.
  if (line && line.length <= ems && most > 0) return [line];
  const lines: string[] = [];
  let rest = Array.from(line);
  while (rest.length > 0 && lines.length < most) {
    let used = 0;
    const over = rest.findIndex((character, index) => (used += widthOf(character)) > ems && index > 0);
    if (over < 0) return [...lines, rest.join('')];
    if (lines.length === most - 1) return [...lines, `${rest.slice(0, over - 1).join('')}…`];
    const space = rest.lastIndexOf(' ', over);
    lines.push(rest.slice(0, space > 0 ? space : over).join(''));
    rest = rest.slice(space > 0 ? space + 1 : over);
  }
  return lines;
}

/** Text that is wrapped and cut to stay within `width` and `lines`. `y` is its first baseline. */
export function caption(text: unknown, { y, width, size = 13, lines = 1, ...attributes }: TextBox): Drawn {
  const ems = width / size / (attributes['font-weight'] ? 1.12 : 1);
  const shown = typeof text === 'string' || typeof text === 'number' ? String(text) : '';
  return wrapped(shown, ems, lines).map((line, index) =>
    draw('text', { ...attributes, y: y + index * Math.round(size * 1.25), 'font-size': size }, line),
  );
}

/** A bar that is filled as far as `amount` is of `whole`. */
export function meter(amount: unknown, whole: unknown, { x, y, width, height, fill }: Box & { fill: string }): Drawn {
  const share = Math.min(1, Number(amount) / Number(whole));
  const rx = height / 2;
  return [
    draw('rect', { x, y, width, height, rx, fill: 'gray', opacity: 0.35 }),
    share > 0 && draw('rect', { x, y, width: Math.max(height, width * share), height, rx, fill }),
  ];
}

/** A button with white text, which is faint without a call. */
export function button(call: Call | undefined, text: string, box: Box & { fill: string }): Drawn {
  const { x, y, width, height } = box;
  const middle = { x: x + width / 2, y: y + height / 2 + 4.5, 'text-anchor': 'middle' };
  const face = [draw('rect', { ...box, rx: 6 }), caption(text, { ...middle, width: width - 6, fill: 'white' })];
  return region(call, draw('g', { opacity: call ? 1 : 0.4 }, face));
}
