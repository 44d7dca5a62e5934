import { section, type Row } from 'gamehost/pack';
import type { ActMap, Room } from '../mod/state.ts';
import { joined, plain } from '../wording.ts';
import type { Scene, Screen } from './screen.ts';

const LETTERS = new Map(
  Object.entries({ Monster: 'M', Elite: 'E', RestSite: 'R', Shop: '$', Treasure: 'T', Unknown: '?' }),
);
const LEGEND = 'after it (fewest elites|most). M monster, E elite, R rest site, $ shop, T treasure, ? unknown';

const letter = ({ type }: Room) => LETTERS.get(type) ?? `[${type}]`;

/** The rooms that a room leads to. Paths only climb, so no route can loop. */
function exitsOf(room: Room, { nodes }: ActMap): Room[] {
  const at = (col: number, row: number) => nodes.filter((node) => node.col === col && node.row === row);
  const children = at(room.col, room.row)[0]?.children ?? [];
  return children.flatMap(([col, row]) => (row > room.row ? at(col, row) : []));
}

/** Every different run of rooms from a room up to the boss. */
function routesFrom(room: Room, map: ActMap, known = new Map<Room, string[]>()): string[] {
  if (room.type === 'Boss') return [''];
  const onward = known.get(room) ?? [...new Set(exitsOf(room, map).flatMap((next) => routesFrom(next, map, known)))];
  known.set(room, onward);
  return (onward.length > 0 ? onward : ['']).map((rest) => joined([letter(room), rest], ' '));
}

function countIn(route: string, mark: string): number {
  return route.split(' ').filter((room) => room === mark).length;
}

/** The two ends of the range of risk: the safest route, and the one with the most elites and then the most shops. */
function routesText(routes: string[]): string {
  const more = (mark: string) => (a: string, b: string) => countIn(b, mark) - countIn(a, mark);
  const [safest] = routes.toSorted((a, b) => more('E')(b, a) || more('R')(a, b) || more('$')(b, a));
  const [boldest] = routes.toSorted((a, b) => more('E')(a, b) || more('$')(a, b) || more('R')(a, b));
  if (!safest || !boldest) return '';
  // The first room is the option itself, and the stretch that both share is told once.
  const [safe, bold] = [safest.split(' ').slice(1), boldest.split(' ').slice(1)];
  const fork = safe.findIndex((room, step) => room !== bold[step]);
  if (fork < 0) return safe.join('');
  return `${safe.slice(0, fork).join('')}(${safe.slice(fork).join('')}|${bold.slice(fork).join('')})`;
}

function optionRow(room: Room, map: ActMap): Row {
  const routes = map.next_options.length > 1 ? routesFrom(room, map) : [];
  const next = exitsOf(room, map).map(({ type }) => type);
  const forks = new Set(next).size > 1 && `then ${[...new Set(next)].join(' or ')}`;
  const text = joined([joined([room.type, forks]), routesText(routes)], '; ');
  return { key: `col ${room.col}`, text, data: { col: room.col, row: room.row, type: room.type, next } };
}

/** Each row of the map that is still ahead, with the columns that its rooms lead to. */
function pathRows(map: ActMap): Row[] {
  const lowest = Math.min(...map.next_options.map(({ row }) => row));
  const ahead = map.nodes.filter(({ row }) => row >= lowest).toSorted((a, b) => a.row - b.row || a.col - b.col);
  const roomText = (room: Room) => {
    const exits = exitsOf(room, map).map(({ col }) => col);
    return joined([`${room.col} ${room.type}`, exits.join(',')], ' > ');
  };
  return [...new Set(ahead.map(({ row }) => row))].map((row) => ({
    key: `row ${row}`,
    text: ahead
      .filter((room) => room.row === row)
      .map(roomText)
      .join('; '),
  }));
}

export function actMap({ glossary }: Scene, map: ActMap): Screen {
  const bosses = map.bosses?.length ? map.bosses : [map.boss];
  const boss = joined(
    bosses.map((one) => plain(one?.name)),
    ', then ',
  );
  if (map.next_options.length > 1) glossary.define('routes', LEGEND);
  return {
    sections: {
      map: {
        rows: [...map.next_options.map((room) => optionRow(room, map)), ...section({ boss: boss || undefined }).rows],
      },
      paths: { summary: 'whole map', rows: pathRows(map) },
    },
    moves: map.next_options.map(({ col, index }) => ({ action: 'choose_map_node', args: { col }, wire: { index } })),
  };
}
