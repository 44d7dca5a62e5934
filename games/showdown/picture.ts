import {
  caption,
  draw,
  meter,
  picture,
  region,
  type Call,
  type Drawn,
  type Picture,
  type Pictured,
} from 'gamehost/pack';

interface Health {
  percent: number;
  status?: string;
}

const [WIDTH, HEIGHT, GAP] = [600, 500, 12];
const [PAPER, INK, QUIET] = ['#f7f8fb', '#1d2230', '#5d6578'];
const TYPE_HUES: Record<string, number> = {
  Fire: 14,
  Ground: 34,
  Rock: 46,
  Electric: 52,
  Bug: 74,
  Grass: 118,
  Ice: 184,
  Steel: 200,
  Water: 214,
  Flying: 228,
  Dragon: 246,
  Ghost: 270,
  Poison: 290,
  Fairy: 320,
  Psychic: 340,
  Fighting: 0,
  Normal: 60,
  Dark: 24,
};
const GREY_TYPES = ['Normal', 'Dark', 'Steel', 'Rock'];

function tint(type: string, lightness: number): string {
  return `hsl(${TYPE_HUES[type] ?? 0}, ${GREY_TYPES.includes(type) ? 16 : 62}%, ${lightness}%)`;
}

const text = (x: number, y: number, words: string, more = {}) => draw('text', { x, y, ...more }, words);
const small = { size: 12, fill: QUIET };

const healthColour = (percent: number) => (percent > 50 ? '#2f9e57' : percent > 20 ? '#d99a12' : '#d6453d');

/** A monster in play, with a disc in the colours of its types where the game would have its art. */
function fighter(
  side: Record<string, unknown>,
  health: Health | undefined,
  definition: string,
  isOurs: boolean,
): Drawn {
  if (!health) return undefined;
  const name = String(side.active);
  const [level = '', ...words] = definition.split(' ');
  const own = words.find((word) => (word.split('/')[0] ?? '') in TYPE_HUES)?.split('/') ?? [];
  const types = typeof side.tera === 'string' ? [side.tera] : own;
  const [x, y, cx, cy] = isOurs ? [290, 206, 140, 246] : [24, 98, 470, 140];
  const notes = [side.tera && 'tera', side.boosts, side.effects, side.side].filter(Boolean).join(', ');
  return [
    draw('ellipse', { cx, cy: cy + 44, rx: 76, ry: 12, fill: INK, opacity: 0.12 }),
    draw(
      'g',
      { opacity: health.percent > 0 ? 1 : 0.25 },
      draw('circle', { cx, cy, r: 44, fill: tint(types[0] ?? 'Normal', 52) }),
      types[1] &&
        draw('path', { d: `M${cx + 31} ${cy - 31}A44 44 0 0 1 ${cx - 31} ${cy + 31}Z`, fill: tint(types[1], 52) }),
      text(cx, cy + 14, name.charAt(0).toUpperCase(), {
        fill: 'white',
        'font-size': 40,
        'font-weight': 700,
        'text-anchor': 'middle',
      }),
    ),
    draw('rect', { x, y, width: 286, height: 84, rx: 10, fill: PAPER }),
    caption(name, { x: x + 12, y: y + 24, width: 196, size: 17, 'font-weight': 700 }),
    text(x + 274, y + 24, `${health.status ?? ''} ${health.percent}%`.trim(), { 'text-anchor': 'end' }),
    meter(health.percent, 100, { x: x + 12, y: y + 33, width: 262, height: 9, fill: healthColour(health.percent) }),
    caption(`${level} ${types.join('/')}`, { ...small, x: x + 12, y: y + 59, width: 262 }),
    caption(notes, { x: x + 12, y: y + 75, width: 268, size: 12 }),
  ];
}

/** Six places. Those of monsters that have not been seen stay blank. */
function team(
  y: number,
  members: [string, Health][],
  active: unknown,
  callOf: (key: string) => Call | undefined,
): Drawn {
  const width = (WIDTH - 2 * GAP + 6) / 6;
  return Array.from({ length: 6 }, (_, place) => {
    const x = GAP + place * width;
    const [key = '?', health] = members[place] ?? [];
    const bar = { x: x + 6, y: y + 28, width: health?.status ? 52 : width - 18, height: 6 };
    const stroke = key === active ? INK : '#c5cad8';
    return region(
      callOf(key),
      draw(
        'g',
        { opacity: health?.percent ? 1 : 0.5 },
        draw('rect', { x, y, width: width - 6, height: 44, rx: 8, fill: 'white', stroke }),
        caption(key, { x: x + 6, y: y + 17, width: width - 13, size: 12 }),
        health && meter(health.percent, 100, { ...bar, fill: healthColour(health.percent) }),
        health?.status && text(x + 63, y + 35, health.status, { fill: QUIET, 'font-size': 11 }),
      ),
    );
  });
}

function moves({ view, legal, definitions = {} }: Pictured): Drawn {
  const width = (WIDTH - 2 * GAP + 6) / 4;
  return Object.entries(view.pp ?? {}).map(([move, uses], place) => {
    const [x, y] = [GAP + place * width, 346];
    const [type = '', kind = '', power = ''] = (definitions[move] ?? '').split(' ');
    const [plain, boosted] = legal
      .filter(({ args }) => args.move === move)
      .toSorted((a, b) => Number('boost' in a.args) - Number('boost' in b.args));
    const box = { x, width: width - 6, rx: 8, stroke: tint(type, 45) };
    const line = { x: x + 8, width: width - 14 };
    const figures = [/^\d+$/.test(power) && `power ${power}`, typeof uses === 'number' && `${uses} left`];
    return [
      region(
        plain,
        draw(
          'g',
          { opacity: plain ? 1 : 0.45 },
          draw('rect', { ...box, y, height: 62, fill: tint(type, 88) }),
          caption(move, { ...line, y: y + 20, size: 13, 'font-weight': 700 }),
          caption(`${type} ${kind.replace('.', '')}`, { ...line, ...small, y: y + 38 }),
          caption(figures.filter(Boolean).join(', '), { ...line, ...small, y: y + 54 }),
        ),
      ),
      boosted &&
        region(
          boosted,
          draw('rect', { ...box, y: y + 66, height: 22, fill: 'white' }),
          caption(`with ${String(boosted.args.boost)}`, { ...line, ...small, y: y + 81 }),
        ),
    ];
  });
}

export function drawBattle(seen: Pictured): Picture | undefined {
  const { view, definitions = {} } = seen;
  const { battle = {}, you, foe = {}, field = {} } = view;
  if (!you) return undefined;
  const [ours, theirs] = [view.team ?? {}, view.foes ?? {}] as Record<string, Health>[];
  const [own, other] = [String(you.active), String(foe.active)];
  const heading = typeof battle.result === 'string' ? `You ${battle.result}` : `Turn ${String(battle.turn)}`;
  const weather = Object.entries(field).map(([name, turns]) => `${name} (${String(turns)})`);
  return picture(
    { width: WIDTH, height: HEIGHT, label: `${heading}. Your ${own} against ${other}.` },
    draw(
      'g',
      { fill: INK, 'font-size': 14 },
      draw('rect', { width: WIDTH, height: HEIGHT, fill: PAPER }),
      draw('rect', { y: 66, width: WIDTH, height: 268, fill: '#cfe3f2' }),
      draw('rect', { y: 170, width: WIDTH, height: 164, fill: '#cfe6c4' }),
      team(GAP, Object.entries(theirs ?? {}), other, () => undefined),
      text(24, 88, heading, { 'font-weight': 700, 'font-size': battle.result ? 20 : 14 }),
      fighter(foe, theirs?.[other], definitions[`foe ${other}`] ?? '', false),
      fighter(you, ours?.[own], definitions[own] ?? '', true),
      caption(weather.join(', '), { x: WIDTH / 2, y: 322, width: WIDTH - 2 * GAP, 'text-anchor': 'middle' }),
      moves(seen),
      team(444, Object.entries(ours ?? {}), own, (to) => ({ action: 'switch', args: { to } })),
    ),
  );
}
