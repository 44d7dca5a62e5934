import { caption, draw, picture, region, type Drawn, type Picture, type Pictured } from 'gamehost/pack';
import type { Ground, Place } from './types.ts';

interface Thing {
  id: number;
  at: Place;
  name?: string;
  state?: string;
}

const [WIDTH, BAR, MAP_HEIGHT, UNIT] = [864, 40, 576, 24];
const [NIGHT, INK, GRASS, ASPHALT, OURS] = ['#20262e', '#f4f6f8', '#86b25f', '#55595f', '#2458c9'];
const AREAS = { '^': '#739e50', '~': '#4c8fd0', '#': NIGHT, I: '#b9a04b' };
const VEHICLES: Record<string, string> = {
  running: '#ffd23e',
  'at a station': '#ffd23e',
  'broken down': '#ff8a3d',
  crashed: '#ff5a52',
};
const STEPS: Place[] = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const MIDDLE = { 'text-anchor': 'middle', 'font-weight': 700 };

const said = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? String(value) : '?');
const money = (value: unknown) => said(value).replace(/\B(?=(\d{3})+$)/g, ',');
const isPlaced = ({ at }: Pick<Thing, 'at'>) => Number.isFinite(at[0]) && Number.isFinite(at[1]);
const thingsOf = (rows: unknown) => (Object.values(rows ?? {}) as Thing[]).filter(isPlaced);

/** One path for all the tiles of a kind, each `UNIT` wide. */
function layer({ rows }: Ground, symbols: string, shape: (x: number, y: number) => string, paint: object): Drawn {
  const parts = rows.flatMap((row, y) =>
    Array.from(row, (symbol, x) => (symbols.includes(symbol) ? `M${x * UNIT} ${y * UNIT}${shape(x, y)}` : '')),
  );
  return parts.some(Boolean) && draw('path', { d: parts.join(''), ...paint });
}

/** A symbol does not tell which ways a junction or a stop is open, so it is drawn as joining the roads that face it. */
function roadShape({ rows }: Ground, x: number, y: number): string {
  const here = rows[y]?.[x] ?? '';
  const joins = ([east, south]: Place) => {
    const along = east ? '-' : '|';
    return '-|'.includes(here) ? here === along : `${along}+SDB`.includes(rows[y + south]?.[x + east] ?? ' ');
  };
  const arms = STEPS.filter(joins).map(([east, south]) => `l${east * 12} ${south * 12}l${-east * 12} ${-south * 12}`);
  return `m12 12${arms.join('')}`;
}

function land(ground: Ground): Drawn {
  const road = (x: number, y: number) => roadShape(ground, x, y);
  const line = { fill: 'none', 'stroke-linejoin': 'round' };
  return [
    Object.entries(AREAS).map(([symbol, fill]) => layer(ground, symbol, () => 'h24v24h-24z', { fill })),
    layer(ground, 'B', () => 'm1 1h22v22h-22z', { fill: '#c9b79c' }),
    layer(ground, '-|+SDB', road, { ...line, stroke: ASPHALT, 'stroke-width': 14 }),
    layer(ground, '-|', road, { ...line, stroke: '#b9bcc0', 'stroke-width': 1 }),
    layer(ground, 'H', () => 'm5 11h14v9h-14z', { fill: '#f0e4cf' }),
    layer(ground, 'H', () => 'm2 12l10 -9l10 9z', { fill: '#b5533c' }),
    layer(ground, 'I', () => 'm3 21v-10l6 -4v4l6 -4v-4h5v18z', { fill: '#5f5326' }),
    layer(ground, '=', () => 'm2 8h20m-20 8h20m-15 -11v14m10 -14v14', {
      ...line,
      stroke: '#4a3b2e',
      'stroke-width': 2,
    }),
    layer(ground, 'S', () => 'm2 2h20v20h-20z', { fill: 'none', stroke: INK, 'stroke-width': 3 }),
    layer(ground, 'D', () => 'm2 22v-14l10 -6l10 6v14z', { fill: '#39414d', stroke: INK, 'stroke-width': 1.5 }),
  ];
}

function sign(text: string, [x, y]: Place, fill: string): Drawn {
  const width = Math.min(190, text.length * 7 + 12);
  return [
    draw('rect', { x: x - width / 2, y: y - 13, width, height: 18, rx: 4, fill, opacity: 0.88 }),
    caption(text, { x, y, width: 184, size: 11, 'text-anchor': 'middle' }),
  ];
}

/** The whole world, with the part that is drawn and what the company has anywhere. */
function overview({ left, top, rows, size }: Ground, things: Thing[]): Drawn {
  const zoom = 96 / Math.max(...size);
  const area = { x: left * zoom, y: top * zoom, width: (rows[0]?.length ?? 0) * zoom, height: rows.length * zoom };
  return draw(
    'g',
    { transform: `translate(${WIDTH - size[0] * zoom - 8} ${BAR + MAP_HEIGHT - size[1] * zoom - 8})` },
    draw('rect', { width: size[0] * zoom, height: size[1] * zoom, fill: NIGHT, opacity: 0.8 }),
    draw('rect', { ...area, fill: 'none', stroke: INK }),
    things.map(({ at: [x, y] }) => draw('circle', { cx: x * zoom, cy: y * zoom, r: 1.5, fill: VEHICLES.running })),
  );
}

/** A click on a stopped vehicle starts it, and one on a tile names it in a form. */
export function drawMap({ view, legal }: Pictured): Picture | undefined {
  const { game = {}, company = {} } = view;
  const ground = game.ground as Ground | undefined;
  if (!ground) return undefined;
  const { left, top, rows, towns } = ground;
  const columns = rows[0]?.length ?? 1;
  const tile = Math.min(WIDTH / columns, MAP_HEIGHT / rows.length);
  const centreOf = ([x, y]: Place): Place => [(x - left + 0.5) * tile, BAR + (y - top + 0.5) * tile];
  const isShown = ({ at: [x, y] }: Pick<Thing, 'at'>) => rows[y - top]?.[x - left] !== undefined;
  const [stations, vehicles] = [thingsOf(view.stations), thingsOf(view.vehicles)];
  const fleet = vehicles.filter(isShown).map(({ id, at, state }, index, all) => {
    const [x, y] = centreOf(at);
    const queued = 6 * Math.min(4, all.slice(0, index).filter((other) => other.at.join() === at.join()).length);
    return region(
      legal.find(({ action, args }) => action === 'start_vehicle' && args.vehicle === id),
      draw('title', {}, `Vehicle ${id}, ${said(state)}`),
      draw('rect', {
        x: x - 11 + queued,
        y: y - 7 + queued,
        width: 22,
        height: 14,
        rx: 4,
        fill: VEHICLES[said(state)] ?? '#d5d9df',
        stroke: NIGHT,
      }),
      caption(id, { x: x + queued, y: y + 4 + queued, width: 26, size: 10, fill: NIGHT, ...MIDDLE }),
    );
  });
  const above = (at: Place, lift: number): Place => [centreOf(at)[0], centreOf(at)[1] - lift];
  const ticks = (first: number, count: number) =>
    Array.from({ length: count }, (_, index) => first + index).filter((at) => at % 5 === 0 && at > first);
  const ruler = { width: 40, size: 11, fill: NIGHT };
  const label = `${said(company.name)} · ${said(game.date)}`;
  const tiles = { x: 0, y: BAR, side: tile, left, top, columns, rows: rows.length };
  return picture(
    { width: WIDTH, height: BAR + MAP_HEIGHT, label: `${label}: the map from ${left},${top}`, tiles },
    draw(
      'g',
      { fill: INK },
      draw('rect', { width: WIDTH, height: BAR + MAP_HEIGHT, fill: NIGHT }),
      draw('rect', { y: BAR, width: columns * tile, height: rows.length * tile, fill: GRASS }),
      draw('g', { transform: `translate(0 ${BAR}) scale(${tile / UNIT})` }, land(ground)),
      ticks(left, columns).map((x) => caption(x, { ...ruler, x: centreOf([x, top])[0], y: BAR + 13, ...MIDDLE })),
      ticks(top, rows.length).map((y) =>
        caption(y, { ...ruler, x: 3, y: centreOf([left, y])[1] + 4, 'font-weight': 700 }),
      ),
      towns.filter(isShown).map(({ name, at }) => sign(said(name), above(at, 64), NIGHT)),
      stations
        .filter(isShown)
        .map(({ id, name, at }, place) =>
          sign(`${id} ${said(name)}`, above(at, place % 2 ? -tile / 2 - 16 : tile / 2 + 8), OURS),
        ),
      fleet,
      overview(ground, [...stations, ...vehicles]),
      draw('rect', { width: WIDTH, height: BAR, fill: NIGHT }),
      caption(label, { x: 12, y: 26, width: 400, size: 15, 'font-weight': 700 }),
      caption(`money ${money(company.money)} · loan ${money(company.loan)} · value ${money(company.value)}`, {
        x: WIDTH - 12,
        y: 26,
        width: 440,
        size: 14,
        'text-anchor': 'end',
      }),
    ),
  );
}
