import { UNKNOWN, type Row, type Section } from 'gamehost/pack';
import type { Entity, Snapshot, Tile } from './protocol.ts';
import { cropStage, hasCrop, labelOf } from './things.ts';
import { isGround, nearestFirst, rangesText, stepsTo, tileText } from './tiles.ts';
import { timeText } from './words.ts';

export const LEGEND =
  '@ you . diggable - floor # blocked ~ water > exit = dry soil _ wet soil; crops: ! thirsty " growing * ripe % dead; letters: see things';
const CROP_MARKS = { thirsty: '!', growing: '"', ripe: '*', dead: '%', [UNKNOWN]: UNKNOWN };
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
/** Of a common thing, such as weeds, only this many get coordinates. The map has them all. */
const NEAREST_LISTED = 5;

/** Entities of one name. */
interface Group {
  label: string;
  members: Entity[];
  /** Its mark on the map, unless the legend has one for it. */
  letter?: string;
}

export function surroundings(snapshot: Snapshot): { map: Section; things: Section } {
  const groups = groupsOf(snapshot);
  return {
    map: { rows: mapRows(snapshot, groups) },
    things: { rows: groups.map((group) => groupRow(snapshot, group)) },
  };
}

function fixedMark(entity: Entity): string | undefined {
  if (hasCrop(entity)) return CROP_MARKS[cropStage(entity)];
  if (entity.kind === 'soil') return entity.watered === undefined ? UNKNOWN : entity.watered ? '_' : '=';
  if (entity.passable === undefined && (entity.kind === 'water' || entity.kind === 'tile')) return UNKNOWN;
  if (entity.kind === 'water') return entity.passable ? '-' : '~';
  if (entity.kind === 'exit') return '>';
  if (entity.kind === 'tile') return entity.passable ? (entity.diggable ? '.' : '-') : '#';
  return undefined;
}

function groupsOf({ entities }: Snapshot): Group[] {
  const byLabel = new Map<string, Group>();
  for (const entity of entities) {
    const label = entity.kind === 'exit' ? undefined : labelOf(entity);
    if (label === undefined) continue;
    const group = byLabel.get(label) ?? { label, members: [] };
    byLabel.set(label, group);
    group.members.push(entity);
  }
  const groups = [...byLabel.values()].toSorted((a, b) => a.label.localeCompare(b.label, 'en'));
  const taken = new Set<string>();
  for (const group of groups) {
    if (group.members.every(fixedMark)) continue;
    const wishes = group.label.slice(0, 1) + group.label.toLowerCase() + LETTERS;
    group.letter = wishes.split('').find((letter) => LETTERS.includes(letter) && !taken.has(letter)) ?? '?';
    taken.add(group.letter);
  }
  return groups;
}

function mapRows({ entities, player }: Snapshot, groups: Group[]): Row[] {
  const letters = new Map(groups.flatMap(({ members, letter }) => members.map((member) => [member, letter] as const)));
  const onTop = entities.filter((entity) => !isGround(entity)).toReversed();
  const ground = new Map(entities.filter(isGround).map((entity) => [tileText(entity.tile), entity]));
  const markAt = (tile: Tile) => {
    if (stepsTo(player.position, { tile }) === 0) return '@';
    const shown = onTop.find((entity) => stepsTo(tile, entity) === 0) ?? ground.get(tileText(tile));
    return (shown && (fixedMark(shown) ?? letters.get(shown))) ?? UNKNOWN;
  };
  // A tile that the mod gave no place keeps its column, so that the others stay where they are.
  const [xs, ys] = [spanOf([...ground.values()], 'x'), spanOf([...ground.values()], 'y')];
  const lines = ys.map((y) => ({ key: String(y), text: xs.map((x) => markAt({ x, y })).join('') }));
  return lines.length > 0 ? [{ key: 'x', text: `${xs[0]}..${xs.at(-1)}` }, ...lines] : [];
}

function spanOf(entities: Entity[], axis: keyof Tile): number[] {
  const values = entities.map(({ tile }) => tile[axis]);
  const first = Math.min(...values);
  return Array.from({ length: Math.max(...values) - first + 1 }, (_, index) => first + index);
}

function groupRow(snapshot: Snapshot, { label, members, letter }: Group): Row {
  const nearest = nearestFirst(snapshot.player.position, members);
  const notes = nearest.map((entity) => noteOn(snapshot, entity));
  const data = nearest.map(({ tile }, index) => ({ ...tile, ...(notes[index] && { note: notes[index] }) }));
  // Every field tile and every creature may need an action of its own.
  const isCommon = members.every((entity) => isGround(entity) && entity.kind !== 'soil');
  const listed = isCommon ? nearest.slice(0, NEAREST_LISTED) : nearest;
  const places = [...new Set(notes.slice(0, listed.length))].toSorted().map((note) => {
    const tiles = listed.filter((_, index) => notes[index] === note).map(({ tile }) => tile);
    return `${rangesText(tiles)}${note && ` (${note})`}`;
  });
  const more = members.length > listed.length && `+${members.length - listed.length}`;
  return { key: label, text: [letter, places.join('; '), more].filter(Boolean).join(' '), data };
}

function noteOn({ world }: Snapshot, entity: Entity): string {
  const { kind, name, action = '', cropState: crop } = entity;
  const neighbour = kind === 'npc' ? world.social.nearby.find(({ displayName }) => displayName === name) : undefined;
  const [, opens, closes] = /^LockedDoorWarp \d+ \d+ \S+ (\d+) (\d+)/.exec(action) ?? [];
  const petted = entity.pettedToday ?? neighbour?.pettedToday;
  const notes = [
    kind === 'monster' && `monster, hp ${entity.health ?? UNKNOWN}`,
    typeof neighbour?.hearts === 'number' && `${neighbour.hearts} hearts`,
    neighbour?.talkedToday && 'talked',
    neighbour?.giftsThisWeek && `${neighbour.giftsThisWeek} gifts this week`,
    petted === false && 'not petted',
    entity.produce && 'has produce',
    kind === 'water' && !entity.fishable && 'no fishing',
    kind === 'terrain' && entity.passable && 'walkable',
    crop?.readyToHarvest && crop.harvestMethod === 'Scythe' && 'scythe',
    crop && !crop.itemId && 'the game gives no id, as for wild spring onions and ginger',
    crop && !crop.dead && !crop.readyToHarvest && `stage ${Number(crop.phase) + 1 || UNKNOWN}/${crop.phaseCount}`,
    action === 'Sleep' && 'move onto it',
    opens && `${timeText(Number(opens))}-${timeText(Number(closes))}`,
  ];
  return notes.filter(Boolean).join(', ');
}

/** A wide exit is many tiles, and the mod takes whichever it can reach, so one stands for its stretch. */
export function exitsSection({ navigation: { exits } }: Snapshot): Section {
  const destinations = [...new Set(exits.map(({ destination }) => destination ?? UNKNOWN))];
  const rows = destinations.map((key) => {
    const tiles = exits.filter(({ destination }) => destination === key).map(({ tile }) => tile);
    const all = new Set(tiles.map(tileText));
    const starts = tiles.filter(({ x, y }) => !all.has(`${x - 1},${y}`) && !all.has(`${x},${y - 1}`));
    return { key, text: starts.map(tileText).join(' '), data: starts };
  });
  return { rows };
}
