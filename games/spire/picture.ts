import { button, caption, draw, meter, picture, region, type Drawn, type Picture, type Pictured } from 'gamehost/pack';
import type { EnemyData } from './screens/fight.ts';
import type { cardData } from './screens/screen.ts';

type Choice = Pictured['legal'][number];
/** A part of the picture, which is drawn from its own top edge. */
type Band = { height: number; drawn: Drawn } | undefined;

const [WIDTH, GAP] = [720, 12];
const [NIGHT, PANEL, INK, QUIET, GOLD] = ['#1b1924', '#2b2838', '#f1ede4', '#b3adc2', '#edc35a'];
const [BLOOD, STEEL, BUTTON] = ['#d9504a', '#7db8f0', '#4d5fa8'];
const CARD_COLOURS: Record<string, string> = { Attack: '#9c3a35', Skill: '#35734b', Power: '#3b5ea3' };
const ROOMS: Record<string, [mark: string, fill: string]> = {
  Monster: ['M', '#8d879e'],
  Elite: ['E', BLOOD],
  RestSite: ['R', '#58b372'],
  Shop: ['$', GOLD],
  Treasure: ['T', '#d98f45'],
  Unknown: ['?', STEEL],
  Boss: ['B', '#c071dd'],
};
/** Sections of things on offer, with the argument that names one. */
const OFFERS = {
  rewards: 'reward',
  options: 'option',
  rest_site: 'option',
  shop: 'item',
  treasure: 'relic',
  offer: 'relic',
  bundles: 'bundle',
  characters: 'option',
};
const MIDDLE = { 'text-anchor': 'middle' };
const BOLD = { 'font-weight': 700 };

const said = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? String(value) : '?');
const entriesOf = <Data>(rows: unknown) => Object.entries(rows ?? {}) as [string, Partial<Data>][];
const inWords = (id: string) =>
  id
    .replaceAll('_', ' ')
    .toLowerCase()
    .replace(/^./, (first) => first.toUpperCase());
const powersText = (powers: unknown) =>
  entriesOf(powers)
    .map(([id, amount]) => `${inWords(id.replace(/_POWER$/, ''))} ${said(amount)}`)
    .join(', ');

/** Things of one size in centred rows, each drawn from its own corner. */
function grid<Thing>(
  things: Thing[],
  perRow: number,
  height: number,
  drawOne: (thing: Thing, width: number) => Drawn,
): Band {
  const step = (WIDTH - GAP) / perRow;
  const drawn = things.map((thing, index) => {
    const row = Math.floor(index / perRow);
    const x = GAP + ((index % perRow) + Math.max(0, perRow * (row + 1) - things.length) / 2) * step;
    return draw('g', { transform: `translate(${x} ${row * (height + GAP)})` }, drawOne(thing, step - GAP));
  });
  return things.length > 0 ? { height: Math.ceil(things.length / perRow) * (height + GAP), drawn } : undefined;
}

function topBar({ view: { run = {}, player = {}, relics } }: Pictured): Band {
  if (!run.hero) return { height: GAP, drawn: undefined };
  const drawn = [
    draw('rect', { width: WIDTH, height: 54, fill: PANEL }),
    caption(run.hero, { x: GAP, y: 23, width: 250, size: 14, ...BOLD }),
    meter(player.hp, player.max_hp, { x: 270, y: 13, width: 110, height: 11, fill: BLOOD }),
    caption(`${said(player.hp)}/${said(player.max_hp)}`, { x: 388, y: 23, width: 70 }),
    caption(`${said(player.gold)} gold`, { x: 470, y: 23, width: 100, fill: GOLD }),
    caption(`Act ${said(run.act)}, floor ${said(run.floor)}`, {
      x: WIDTH - GAP,
      y: 23,
      width: 140,
      'text-anchor': 'end',
    }),
    caption(Object.keys(relics ?? {}).join(' · '), { x: GAP, y: 44, width: WIDTH - 2 * GAP, size: 12, fill: QUIET }),
  ];
  return { height: 54 + GAP, drawn };
}

function fighters({ view: { player = {}, enemies } }: Pictured): Band {
  if (!enemies) return undefined;
  const foes = entriesOf<EnemyData>(enemies).map(([key, enemy]) => ({
    ...enemy,
    mark: key,
    fill: CARD_COLOURS.Attack,
  }));
  const intent = `${said(player.energy)} energy${player.stars === undefined ? '' : `, ${said(player.stars)} stars`}`;
  const powers = [powersText(player.powers), player.orbs, player.pets].filter(Boolean).join('; ');
  const all: Record<string, unknown>[] = [{ ...player, name: 'You', mark: '@', fill: BUTTON, intent, powers }, ...foes];
  return grid(all, Math.min(5, Math.max(3, all.length)), 186, (one, width) => {
    const line = { x: width / 2, width: width - 10, ...MIDDLE };
    const block = Number(one.block) > 0 ? ` + ${said(one.block)} block` : '';
    return [
      draw('rect', { width, height: 186, rx: 10, fill: PANEL }),
      caption(one.intent, {
        ...line,
        y: 20,
        fill: Number(one.damage) > 0 ? '#ff9188' : GOLD,
        lines: 2,
        size: 12,
        ...BOLD,
      }),
      draw('circle', { cx: width / 2, cy: 68, r: 26, fill: String(one.fill) }),
      caption(one.mark, { ...line, y: 76, size: 22, ...BOLD }),
      caption(one.name, { ...line, y: 113, ...BOLD }),
      meter(one.hp, one.max_hp, { x: 12, y: 121, width: width - 24, height: 8, fill: block ? STEEL : BLOOD }),
      caption(`${said(one.hp)}/${said(one.max_hp)}${block}`, { ...line, y: 145, size: 12 }),
      caption(typeof one.powers === 'string' ? one.powers : powersText(one.powers), {
        ...line,
        y: 162,
        size: 11,
        lines: 2,
        fill: QUIET,
      }),
    ];
  });
}

/** A card with several targets has a button for each. */
function cards({ view, legal }: Pictured): Band {
  const shown = entriesOf<ReturnType<typeof cardData>>(view.cards ?? view.hand);
  const choicesOf = (key: string) => legal.filter(({ args }) => args.card === key);
  const hasTargets = shown.some(([key]) => choicesOf(key).length > 1);
  return grid(shown, 5, hasTargets ? 178 : 150, ([key, card], width) => {
    const choices = choicesOf(key);
    const fill = CARD_COLOURS[said(card.type)] ?? '#5c566b';
    const face = draw(
      'g',
      { opacity: choices.length > 0 ? 1 : 0.5 },
      draw('rect', {
        width,
        height: 150,
        rx: 8,
        fill: PANEL,
        stroke: key.endsWith('#picked') ? GOLD : fill,
        'stroke-width': 2,
      }),
      draw('rect', { width, height: 42, rx: 8, fill }),
      draw('circle', { cx: 16, cy: 21, r: 11, fill: GOLD }),
      caption(card.cost, { x: 16, y: 26, width: 24, fill: NIGHT, ...MIDDLE, ...BOLD }),
      caption(card.name, {
        x: 32,
        y: said(card.name).length > 12 ? 18 : 25,
        width: width - 34,
        size: 12,
        lines: 2,
        ...BOLD,
      }),
      caption(card.text, { x: 8, y: 60, width: width - 14, size: 11, lines: 6 }),
      caption(Number(card.count) > 1 && `×${card.count}`, {
        x: width - 6,
        y: 144,
        width: 40,
        fill: GOLD,
        'text-anchor': 'end',
        ...BOLD,
      }),
    );
    if (choices.length < 2) return region(choices[0], face);
    const step = (width + 3) / choices.length;
    const aim = (choice: Choice, place: number) =>
      button(choice, `${choices.length < 4 ? '→ ' : ''}${said(choice.args.target)}`, {
        x: place * step,
        y: 154,
        width: step - 3,
        height: 24,
        fill,
      });
    return [face, choices.map(aim)];
  });
}

function offersOf({ view, legal, definitions = {} }: Pictured) {
  return Object.entries(OFFERS).flatMap(([section, argument]) =>
    Object.entries(view[section] ?? {}).map(([key, row]) => {
      const { name, price, text } = (typeof row === 'string' ? { text: row } : (row ?? {})) as Record<string, unknown>;
      const choice = legal.find(({ args }) => said(args[argument]) === key);
      return {
        title: name ?? (section === 'options' ? key : inWords(key)),
        price,
        text: text ?? definitions[key],
        choice,
      };
    }),
  );
}

function offers(all: ReturnType<typeof offersOf>): Band {
  const height = all.some(({ text }) => text) ? 96 : 36;
  return grid(all, 3, height, ({ title, price, text, choice }, width) =>
    region(
      choice,
      draw(
        'g',
        { opacity: choice ? 1 : 0.5 },
        draw('rect', { width, height, rx: 8, fill: PANEL, stroke: BUTTON }),
        caption(title, { x: 10, y: 23, width: width - (price === undefined ? 20 : 60), ...BOLD }),
        caption(price, { x: width - 10, y: 23, width: 44, fill: GOLD, 'text-anchor': 'end' }),
        caption(text, { x: 10, y: 42, width: width - 20, size: 11, lines: 4, fill: QUIET }),
      ),
    ),
  );
}

/** The way ahead, from left to right. A row of `paths` reads `0 Monster > 0,1; 2 Shop > 1`. */
function actMap({ view, legal }: Pictured): Band {
  const floors = Object.values(view.paths ?? {}).map((row) =>
    Array.from(said(row).matchAll(/(\d+) (\w+|\?)(?: > ([\d,]+))?/g), ([, col, type = '', exits]) => ({
      col: Number(col),
      type,
      exits: exits?.split(',').map(Number) ?? [],
    })),
  );
  if (floors.length === 0) return undefined;
  const step = Math.min(90, (WIDTH - 64) / Math.max(1, floors.length - 1));
  const [xOf, yOf] = [(floor: number) => 32 + floor * step, (col: number) => 22 + col * 42];
  const rooms = floors.flatMap((floor, index) => floor.map((room) => ({ ...room, floor: index })));
  const bottom = yOf(Math.max(0, ...rooms.map(({ col }) => col))) + 42;
  const drawn = [
    rooms.map(({ floor, col, exits }) =>
      exits.map((exit) =>
        draw('line', {
          x1: xOf(floor),
          y1: yOf(col),
          x2: xOf(floor + 1),
          y2: yOf(exit),
          stroke: '#5c566b',
          'stroke-width': 2,
        }),
      ),
    ),
    rooms.map(({ floor, col, type }) => {
      const [mark, fill] = ROOMS[type] ?? [type.charAt(0), QUIET];
      const choice = floor === 0 ? legal.find(({ args }) => args.col === col) : undefined;
      return region(
        choice,
        draw('circle', {
          cx: xOf(floor),
          cy: yOf(col),
          r: choice ? 17 : 12,
          fill,
          stroke: choice && INK,
          'stroke-width': 3,
        }),
        caption(mark, { x: xOf(floor), y: yOf(col) + 5, width: 24, fill: NIGHT, ...MIDDLE, ...BOLD }),
      );
    }),
    caption('M monster · E elite · R rest site · $ shop · T treasure · ? unknown · B boss', {
      x: WIDTH / 2,
      y: bottom,
      width: WIDTH,
      size: 12,
      fill: QUIET,
      ...MIDDLE,
    }),
  ];
  return { height: bottom + GAP, drawn };
}

/** A row of `grid` reads `from x 2: # . +`. */
function sphere({ view, legal }: Pictured): Band {
  const fills: Record<string, string> = { '#': BUTTON, '+': '#58b372', '!': BLOOD };
  const rows = Object.entries(view.grid ?? {}).map(([key, row], line) => {
    const [, first = 0, marks = ''] = /^(?:from x (\d+): )?(.*)/.exec(said(row)) ?? [];
    return marks.split(' ').map((mark, index) => {
      const x = Number(first) + index;
      const choice = legal.find(({ args }) => args.x === x && `y ${said(args.y)}` === key);
      return region(
        choice,
        draw('rect', { x: 195 + x * 30, y: line * 30, width: 27, height: 27, rx: 5, fill: fills[mark] ?? PANEL }),
      );
    });
  });
  return rows.length > 0 ? { height: rows.length * 30 + GAP, drawn: rows } : undefined;
}

function headingOf({ view: { run, event, select, menu, game_over, map, player, enemies } }: Pictured) {
  const screen = inWords(said(menu?.name ?? run?.screen));
  const piles = `Round ${said(player?.round)} · draw ${said(player?.draw)} · discard ${said(player?.discard)}`;
  return {
    title: said(event?.name || select?.prompt || (enemies ? piles : screen)),
    about: event?.text ?? menu?.text ?? game_over?.text ?? select?.preview ?? (map?.boss && `Boss: ${said(map.boss)}`),
  };
}

/** What has no place of its own in the picture, other than what throws something away. */
function buttons({ view, legal }: Pictured, placed: unknown[]): Band {
  const rest = legal.filter((choice) => {
    const { action, args } = choice;
    if (placed.includes(choice) || ['card', 'col', 'x'].some((name) => name in args)) return false;
    return action === 'use_potion' ? 'slot' in args : action !== 'discard_potion' && args.option !== 'abandon_run';
  });
  return grid(rest, 4, 32, (choice, width) => {
    const { slot, target, option, tool } = choice.args;
    const potion = slot !== undefined && (view.potions?.[said(slot)] as { name?: string } | undefined);
    const text = potion ? said(potion.name) : inWords(said(option ?? tool ?? choice.action));
    return button(choice, target ? `${text} → ${said(target)}` : text, {
      x: 0,
      y: 0,
      width,
      height: 32,
      fill: potion ? '#7a4a94' : BUTTON,
    });
  });
}

export function drawRun(seen: Pictured): Picture {
  const { title, about } = headingOf(seen);
  const offered = offersOf(seen);
  const line = { x: WIDTH / 2, width: WIDTH - 4 * GAP, ...MIDDLE };
  const heading = {
    height: 32 + (about ? 16 * Math.min(4, Math.ceil(said(about).length / 85)) + 6 : 0),
    drawn: [
      caption(title, { ...line, y: 16, size: 16, ...BOLD }),
      caption(about, { ...line, y: 38, lines: 4, fill: QUIET }),
    ],
  };
  const placed = offered.map(({ choice }) => choice);
  const bands = [
    topBar(seen),
    heading,
    fighters(seen),
    cards(seen),
    offers(offered),
    actMap(seen),
    sphere(seen),
    buttons(seen, placed),
  ];
  let top = 0;
  const stacked = bands.map(
    (band) => band && draw('g', { transform: `translate(0 ${(top += band.height) - band.height})` }, band.drawn),
  );
  const size = { width: WIDTH, height: Math.max(240, top) };
  return picture({ ...size, label: title }, draw('rect', { ...size, fill: NIGHT }), draw('g', { fill: INK }, stacked));
}
