import type { Color, Position } from './types.ts';

const LETTERS = 'ABCDEFGHJKLMNOPQRST';

type Board = Pick<Position, 'game' | 'stones'>;

export interface Group {
  color: Color;
  stones: string[];
  liberties: string[];
}

export function columnsOf(size: number): string[] {
  return LETTERS.slice(0, size).split('');
}

/** From the top, as a board is drawn. */
export function rowsOf(size: number): number[] {
  return Array.from({ length: size }, (_, index) => size - index);
}

export function colorsOf({ stones }: Board): Map<string, Color> {
  const colors: Color[] = ['black', 'white'];
  return new Map(colors.flatMap((color) => stones[color].map((point) => [point, color] as const)));
}

function neighbours(point: string, size: number): string[] {
  const [column, row] = [LETTERS.indexOf(point.charAt(0)), Number(point.slice(1))];
  const at = (x: number, y: number) => (x >= 0 && x < size && y >= 1 && y <= size ? [`${LETTERS[x]}${y}`] : []);
  return [...at(column - 1, row), ...at(column + 1, row), ...at(column, row - 1), ...at(column, row + 1)];
}

export function groupsOf(position: Board): Group[] {
  const colors = colorsOf(position);
  const grouped = new Set<string>();
  const groups: Group[] = [];
  for (const [first, color] of colors) {
    if (grouped.has(first)) continue;
    const [stones, liberties] = [new Set([first]), new Set<string>()];
    for (const stone of stones) {
      grouped.add(stone);
      for (const point of neighbours(stone, position.game.size)) {
        if (!colors.has(point)) liberties.add(point);
        else if (colors.get(point) === color) stones.add(point);
      }
    }
    groups.push({ color, stones: [...stones], liberties: [...liberties] });
  }
  return groups;
}
