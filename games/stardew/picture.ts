import {
  button,
  caption,
  draw,
  meter,
  picture,
  region,
  type Drawn,
  type Picture,
  type Pictured,
  type Tiles,
} from 'gamehost/pack';
import type { Item, Snapshot, Tile } from './protocol.ts';
import { dateText, timeText } from './words.ts';

const [WIDTH, FIELD, TOP, GAP] = [740, 476, 44, 12];
const SIDE = FIELD + 2 * GAP;
const SIDE_WIDTH = WIDTH - SIDE - GAP;
const [PAPER, INK, WOOD, EARTH] = ['#fbf0d5', '#43290f', '#96592a', '#dcb96f'];
const [DRY, WET] = ['#a5733f', '#63422a'];
/** By the marks of the view's map. */
const GROUNDS: Record<string, string> = {
  '.': EARTH,
  '-': '#cfc7ae',
  '#': '#55684a',
  '~': '#5aa5dc',
  '>': '#f5e9a8',
  '=': DRY,
  _: WET,
  '!': DRY,
  '"': WET,
  '*': DRY,
  '%': DRY,
  '?': '#999999',
};
const LEAVES: Record<string, string> = { '!': '#b7d158', '"': '#63c74d', '*': '#3f9e3a', '%': '#4a3a2a' };
const KINDS: [RegExp, string][] = [
  [/tree|weed|grass|bush/i, '#3c8238'],
  [/stone|rock|boulder|node|ore/i, '#737882'],
  [/twig|stump|log|chest|door|bin|house|fence/i, WOOD],
];
const BOLD = { 'font-weight': 700 };

const said = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? String(value) : '?');
const colourOf = (name: string) => KINDS.find(([kind]) => kind.test(name))?.[1] ?? '#8a4fa8';

/** These are drawn on a tile of 28 by 28. */
const FARMER = [
  draw('rect', { x: 8, y: 14, width: 12, height: 13, rx: 3, fill: '#2f55b5' }),
  draw('circle', { cx: 14, cy: 10, r: 6, fill: '#f6cda4', stroke: INK }),
  draw('path', { d: 'M4 8h20l-5 -2l-2 -5h-6l-2 5z', fill: '#c8372d' }),
];

function crop(mark: string): Drawn {
  const leaves = 'M14 24C5 22 4 14 5 10c5 1 8 5 9 9c1 -4 4 -8 9 -9c1 4 0 12 -9 14z';
  return [
    draw('path', { d: leaves, fill: LEAVES[mark] }),
    mark === '*' && draw('circle', { cx: 14, cy: 10, r: 6, fill: '#ffb02e' }),
  ];
}

function token(letter: string, name: string): Drawn {
  return [
    draw('rect', { x: 3, y: 3, width: 22, height: 22, rx: 8, fill: colourOf(name) }),
    caption(letter, { x: 14, y: 18.5, width: 22, fill: 'white', 'text-anchor': 'middle', ...BOLD }),
  ];
}

function tilesOf({ map = {}, things = {} }: Pictured['view']) {
  const names = new Map<string, string>(
    Object.entries(things).flatMap(([name, places]) =>
      (places as Tile[]).map(({ x, y }) => [`${x},${y}`, name] as const),
    ),
  );
  const left = Number.parseInt(said(map.x));
  // Keys that are numbers come in their own order, but for those below zero.
  const rows = Object.entries(map)
    .filter(([key]) => key !== 'x')
    .toSorted(([a], [b]) => Number(a) - Number(b));
  return rows.flatMap(([y, marks], line) =>
    Array.from(said(marks), (mark, column) => {
      const x = left + column;
      return { x, y: Number(y), column, line, mark, name: names.get(`${x},${y}`) };
    }),
  );
}

function layoutOf(tiles: ReturnType<typeof tilesOf>): Tiles {
  const [columns, rows] = [(tiles.at(-1)?.column ?? 0) + 1, (tiles.at(-1)?.line ?? 0) + 1];
  const side = Math.min(56, Math.floor(FIELD / Math.max(columns, rows)));
  const [x, y] = [GAP + Math.floor((FIELD - columns * side) / 2), TOP + Math.floor((FIELD - rows * side) / 2)];
  return { x, y, side, left: tiles[0]?.x || 0, top: tiles[0]?.y || 0, columns, rows };
}

/** A click on a tile next to the farmer does the first of these that is sure to work: interact, use, move. */
function field(tiles: ReturnType<typeof tilesOf>, { legal }: Pictured): Drawn {
  const { x: left, y: top, side: step } = layoutOf(tiles);
  return tiles.map(({ x, y, column, line, mark, name }) => {
    const aimed = (verb: string) => legal.find(({ action, args }) => action === verb && args.target === `${x},${y}`);
    const call = aimed('interact') ?? aimed('use') ?? legal.find(({ args }) => args.x === x && args.y === y);
    return region(
      call,
      draw(
        'g',
        { transform: `translate(${left + column * step} ${top + line * step}) scale(${step / 28})` },
        draw('title', {}, `${x},${y} ${name ?? ''}`),
        draw('rect', { width: 28, height: 28, fill: GROUNDS[mark] ?? EARTH, stroke: INK, 'stroke-opacity': 0.08 }),
        mark === '@' && FARMER,
        mark === '>' && draw('path', { d: 'M9 7l12 7l-12 7z', fill: WOOD }),
        mark in LEAVES && crop(mark),
        /[a-z]/i.test(mark) && token(mark, name ?? ''),
        call &&
          draw('rect', {
            x: 1.5,
            y: 1.5,
            width: 25,
            height: 25,
            rx: 3,
            fill: 'none',
            stroke: 'white',
            'stroke-width': 1.5,
          }),
      ),
    );
  });
}

function sidebar(tiles: ReturnType<typeof tilesOf>, { view: { you = {} } }: Pictured): Drawn {
  const limits = (you.limits ?? {}) as Record<string, unknown>;
  const bars = Object.entries({ energy: '#4d9e3f', health: '#d2453a' }).map(([name, fill], place) => [
    caption(`${said(Math.floor(Number(you[name] ?? NaN))).replace('NaN', '?')} ${name}`, {
      x: SIDE,
      y: TOP + 14 + place * 38,
      width: SIDE_WIDTH,
    }),
    meter(you[name], limits[name], { x: SIDE, y: TOP + 20 + place * 38, width: SIDE_WIDTH, height: 10, fill }),
  ]);
  const named = new Map(
    tiles.flatMap(({ mark, name }) => (name && /[a-z!"*%]/i.test(mark) ? [[name, mark] as const] : [])),
  );
  const legend = [...named]
    .slice(0, 14)
    .map(([name, mark], place) =>
      draw(
        'g',
        { transform: `translate(${SIDE} ${TOP + 84 + place * 28})` },
        mark in LEAVES ? crop(mark) : token(mark, name),
        caption(name, { x: 34, y: 19, width: SIDE_WIDTH - 34 }),
      ),
    );
  return [bars, legend];
}

function bag({ view, legal }: Pictured, slots: number): Drawn {
  const step = (WIDTH - 2 * GAP + 4) / 12;
  return Array.from({ length: slots }, (_, slot) => {
    const item = view.bag?.[slot] as Partial<Item> | undefined;
    const [x, y] = [GAP + (slot % 12) * step, TOP + FIELD + GAP + Math.floor(slot / 12) * 56];
    const isHeld = view.you?.holding === slot;
    return region(
      legal.find(({ action, args }) => action === 'select' && args.slot === slot),
      draw('rect', {
        x,
        y,
        width: step - 4,
        height: 52,
        rx: 5,
        fill: '#f3dca4',
        stroke: isHeld ? '#c8372d' : WOOD,
        'stroke-width': isHeld ? 3 : 1,
      }),
      caption(item?.name, { x: x + 3, y: y + 16, width: step - 8, size: 10.5, lines: 2 }),
      caption(Number(item?.count) > 1 && item?.count, {
        x: x + step - 8,
        y: y + 47,
        width: 40,
        size: 11,
        'text-anchor': 'end',
        ...BOLD,
      }),
    );
  });
}

/** An open menu lies over the field, as in the game. */
function menu({ view, legal }: Pictured): Drawn {
  if (!view.menu) return undefined;
  const choices = legal.flatMap((call) => {
    const ware = call.action === 'buy' && (view.shop?.[said(call.args.itemId)] as Record<string, unknown> | undefined);
    if (ware) return [{ call, text: `${said(ware.name)} ${said(ware.price)}g` }];
    return call.action === 'menu' ? [{ call, text: said(call.args.target) }] : [];
  });
  const closing = legal.filter(({ action }) => action === 'closemenu').map((call) => ({ call, text: 'Close' }));
  const shown = [...choices.slice(0, 19), ...closing];
  const height = 112 + Math.ceil(shown.length / 2) * 34;
  const y = TOP + FIELD - height - 8;
  return [
    draw('rect', { x: 20, y, width: FIELD - 16, height, rx: 8, fill: PAPER, stroke: WOOD, 'stroke-width': 4 }),
    caption(view.menu.text || view.menu.type, { x: 34, y: y + 26, width: FIELD - 44, lines: 5 }),
    shown.map(({ call, text }, place) =>
      button(call, text, {
        x: 32 + (place % 2) * 221,
        y: y + 104 + Math.floor(place / 2) * 34,
        width: 215,
        height: 28,
        fill: WOOD,
      }),
    ),
  ];
}

export function drawFarm(seen: Pictured): Picture | undefined {
  const { now = {}, you, bag: items = {} } = seen.view;
  if (!you) return undefined;
  const tiles = tilesOf(seen.view);
  const slots = 12 * Math.ceil(Math.max(1, ...Object.keys(items).map((slot) => Number(slot) + 1 || 0)) / 12);
  const size = { width: WIDTH, height: TOP + FIELD + 20 + (slots / 12) * 56 };
  const when = `${dateText((now.date ?? {}) as Snapshot['date'])}, ${timeText(Number(now.time ?? NaN))}`;
  const label = `${said(now.place)} · ${when} · ${said(now.weather)}`;
  return picture(
    { ...size, label, tiles: seen.view.menu ? undefined : layoutOf(tiles) },
    draw(
      'g',
      { fill: INK },
      draw('rect', { ...size, fill: PAPER }),
      caption(label, { x: GAP, y: 28, width: 580, size: 16, ...BOLD }),
      caption(`${said(you.money)}g`, { x: WIDTH - GAP, y: 28, width: 130, size: 16, 'text-anchor': 'end', ...BOLD }),
      draw('rect', { x: GAP, y: TOP, width: FIELD, height: FIELD, fill: '#2e3529' }),
      field(tiles, seen),
      sidebar(tiles, seen),
      bag(seen, slots),
      menu(seen),
    ),
  );
}
