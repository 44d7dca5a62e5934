import { button, caption, draw, picture, region, type Drawn, type Picture, type Pictured } from 'gamehost/pack';
import { BOARD, includesTile, onBoard, type Tile } from './board.ts';
import type { BondState, Piece, Placed, Slot, Spawn } from './wire.ts';

const [WIDTH, GAP, TILE, LEFT, TOP] = [780, 12, 62, 32, 66];
const SIDE = LEFT + 9 * TILE + GAP;
const BELOW = TOP + 4 * TILE + GAP;
const [NIGHT, PANEL, INK, QUIET, GOLD] = ['#171b21', '#262d37', '#eef1f5', '#a3adbb', '#f2c14e'];
const [MELEE, RANGED, ENEMY, OURS] = ['#48525f', '#3b6660', '#ee6a5b', '#2d6cb5'];
const TURNS: Record<string, number> = { RIGHT: 0, DOWN: 90, LEFT: 180, UP: 270 };
const BOLD = { 'font-weight': 700 };
const MIDDLE = { 'text-anchor': 'middle' };

const said = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? String(value) : '?');
const rowsOf = <Data>(rows: unknown) => Object.entries(rows ?? {}) as [string, Data][];
const cornerOf = ([row, col]: Tile) => ({
  x: LEFT + (col - BOARD.firstCol) * TILE,
  y: TOP + BOARD.rows.indexOf(row) * TILE,
});
const nameOf = ({ view }: Pictured, id: string) =>
  said((view.me?.names as Record<string, string> | undefined)?.[id] ?? id);
const title = (text: string, x: number, y: number) => caption(text, { x, y, width: 400, size: 12, fill: QUIET });

function ground({ view: { field = {}, board } }: Pictured): Drawn {
  const covered = rowsOf<{ covers: Tile[] }>(board).flatMap(([, { covers }]) => covers);
  const cols = Array.from({ length: BOARD.lastCol - BOARD.firstCol + 1 }, (_, index) => BOARD.firstCol + index);
  const tiles = BOARD.rows.flatMap((row) => cols.map((col): Tile => [row, col]));
  const has = (kind: string, tile: Tile) => includesTile((field[kind] ?? []) as Tile[], tile);
  const mark = { width: 30, size: 11, fill: QUIET, ...MIDDLE };
  return [
    cols.map((col) => caption(col, { ...mark, x: cornerOf([12, col]).x + TILE / 2, y: TOP - 5 })),
    BOARD.rows.map((row) => caption(row, { ...mark, x: LEFT - 13, y: cornerOf([row, 2]).y + 35 })),
    tiles.map((tile) => {
      const { x, y } = cornerOf(tile);
      const fill = has('melee', tile) ? MELEE : has('ranged', tile) ? RANGED : PANEL;
      return [
        draw('rect', { x, y, width: TILE - 2, height: TILE - 2, rx: 4, fill }),
        includesTile(covered, tile) && draw('circle', { cx: x + 8, cy: y + 8, r: 3, fill: GOLD }),
      ];
    }),
  ];
}

/** A lane reads `9,10>9,4>11,4`. */
function lanes({ view }: Pictured): Drawn {
  return rowsOf<string>(view.field).map(([key, text]) => {
    if (!key.startsWith('lane')) return undefined;
    const tiles = said(text)
      .split('>')
      .map((tile) => tile.split(',').map(Number) as Tile);
    const points = tiles
      .filter(onBoard)
      .map(cornerOf)
      .map(({ x, y }) => [x + TILE / 2 - 1, y + TILE / 2 - 1]);
    const [start, end] = [points[0], points.at(-1)];
    return [
      draw('polyline', {
        points: points.join(' '),
        fill: 'none',
        stroke: ENEMY,
        'stroke-width': 3,
        'stroke-dasharray': '7 5',
      }),
      start && draw('circle', { cx: start[0], cy: start[1], r: 10, fill: ENEMY }),
      end && draw('circle', { cx: end[0], cy: end[1], r: 10, fill: NIGHT, stroke: '#6db3ff', 'stroke-width': 4 }),
    ];
  });
}

function piece(seen: Pictured, { id, uid, kind, items }: Piece, x: number, y: number, side: number): Drawn {
  const line = { x: x + side / 2, width: side - 2, size: 10, ...MIDDLE };
  return [
    draw('rect', { x, y, width: side, height: 52, rx: 7, fill: kind === 'item' ? '#7a5aa6' : OURS }),
    caption(nameOf(seen, id), { ...line, y: y + 17, lines: 2 }),
    caption(`#${said(uid)}${'+'.repeat(items?.length ?? 0)}`, { ...line, y: y + 45, fill: GOLD }),
  ];
}

function deployed(seen: Pictured): Drawn {
  return rowsOf<Placed>(seen.view.board).map(([, placed]) => {
    if (!onBoard([placed.row, placed.col])) return undefined;
    const { x, y } = cornerOf([placed.row, placed.col]);
    const turn = TURNS[placed.dir];
    return [
      piece(seen, placed, x + 4, y + 4, 52),
      turn !== undefined &&
        draw('path', {
          d: 'M26 -7l8 7l-8 7z',
          fill: GOLD,
          transform: `translate(${x + 30} ${y + 30}) rotate(${turn})`,
        }),
    ];
  });
}

function sidebar({ view }: Pictured): Drawn {
  const count = (spawns: Spawn[]) => spawns.reduce((sum, spawn) => sum + Number(spawn.count), 0) || '?';
  const enemies = rowsOf<Spawn[]>(view.enemies).map(([name, spawns]) => [`${count(spawns)} × ${name}`, INK]);
  const bonds = rowsOf<BondState>(view.bonds).map(([name, bond]) => [
    `${said(bond.count)} ${name}`,
    bond.active ? GOLD : QUIET,
  ]);
  const list = (heading: string, lines: string[][], y: number) => [
    lines.length > 0 && title(lines.length > 6 ? `${heading} (6 of ${lines.length})` : heading, SIDE, y),
    lines
      .slice(0, 6)
      .map(([text, fill], place) =>
        caption(text, { x: SIDE, y: y + 18 + place * 17, width: WIDTH - SIDE - GAP, fill }),
      ),
  ];
  return [
    list('Coming', enemies, TOP + 6),
    list(
      'Bonds',
      bonds.toSorted((a, b) => Number(b[1] === GOLD) - Number(a[1] === GOLD)),
      TOP + 136,
    ),
  ];
}

function hand(seen: Pictured): Drawn {
  const pieces = [...rowsOf<Piece>(seen.view.hand), ...rowsOf<Piece>(seen.view.overflow)];
  const places = Math.max(10, pieces.length);
  const step = (WIDTH - 2 * GAP + 4) / places;
  return Array.from({ length: places }, (_, place) => {
    const [x, y, held] = [GAP + place * step, BELOW + 18, pieces[place]?.[1]];
    return held
      ? piece(seen, held, x, y, step - 4)
      : draw('rect', { x, y, width: step - 4, height: 52, rx: 7, fill: PANEL });
  });
}

function wares(seen: Pictured, section: 'shop' | 'reward', y: number): Drawn {
  const slots = rowsOf<Slot>(seen.view[section]).filter(([key]) => key !== 'queued');
  const step = (WIDTH - 2 * GAP + 6) / Math.max(6, ...slots.map(([key]) => Number(key) + 1));
  const [verb, argument] = section === 'shop' ? ['buy', 'slot'] : ['reward', 'idx'];
  return slots.map(([key, { id, price, kind }]) => {
    const call = seen.legal.find(({ action, args }) => action === verb && args[argument] === Number(key));
    const x = GAP + Number(key) * step;
    return region(
      call,
      draw(
        'g',
        { opacity: call ? 1 : 0.45 },
        draw('rect', {
          x,
          y,
          width: step - 6,
          height: 60,
          rx: 7,
          fill: PANEL,
          stroke: kind === 'item' ? '#7a5aa6' : OURS,
          'stroke-width': 2,
        }),
        caption(nameOf(seen, id), { x: x + 8, y: y + 19, width: step - 20, size: 12, lines: 2 }),
        caption(`${argument} ${key}`, {
          x: x + step - 14,
          y: y + 52,
          width: 50,
          size: 11,
          fill: QUIET,
          'text-anchor': 'end',
        }),
        caption(`$${said(price)}`, { x: x + 8, y: y + 52, width: 60, fill: GOLD, ...BOLD }),
      ),
    );
  });
}

function buttons({ view: { me = {} }, legal }: Pictured, y: number): Drawn {
  const texts = {
    refresh: `Refresh $${said(me.refresh)}`,
    freeze: me.frozen ? 'Unfreeze' : 'Freeze',
    level_up: 'Level up',
    ready: me.ready ? 'Not ready' : 'Ready',
  };
  const step = (WIDTH - 2 * GAP + 6) / 4;
  return Object.entries(texts).map(([verb, text], place) => {
    const box = { x: GAP + place * step, y, width: step - 6, height: 32, fill: verb === 'ready' ? '#2c7d4f' : MELEE };
    return button(
      legal.find(({ action }) => action === verb),
      text,
      box,
    );
  });
}

export function drawBoard(seen: Pictured): Picture | undefined {
  const { match = {}, me = {}, board, reward } = seen.view;
  if (!board) return undefined;
  const shopTop = BELOW + 98;
  const bottom = shopTop + (reward ? 160 : 72);
  const size = { width: WIDTH, height: bottom + 44 };
  const label = `Round ${said(match.round)} · ${said(match.phase).toLowerCase().replaceAll('_', ' ')}`;
  const standing = `${said(me.lp)} LP · $${said(me.funds)} · level ${said(me.level)} · ${said(me.deployed)} deployed`;
  return picture(
    { ...size, label: `${label} · ${standing}` },
    draw(
      'g',
      { fill: INK },
      draw('rect', { ...size, fill: NIGHT }),
      draw('rect', { width: WIDTH, height: 42, fill: PANEL }),
      caption(label, { x: GAP, y: 27, width: 340, size: 16, ...BOLD }),
      caption(standing, { x: WIDTH - GAP, y: 27, width: 410, size: 15, fill: GOLD, 'text-anchor': 'end' }),
      [ground(seen), lanes(seen), deployed(seen), sidebar(seen)],
      caption('grey: melee or ranged · green: ranged only · dot: in range', {
        x: SIDE - GAP,
        y: BELOW + 3,
        width: 400,
        size: 11,
        fill: QUIET,
        'text-anchor': 'end',
      }),
      [title('Hand', GAP, BELOW + 11), hand(seen)],
      [title('Shop', GAP, shopTop - 8), wares(seen, 'shop', shopTop)],
      reward && [title('Reward', GAP, shopTop + 80), wares(seen, 'reward', shopTop + 88)],
      buttons(seen, bottom),
    ),
  );
}
