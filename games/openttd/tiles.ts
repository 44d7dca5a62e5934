import type { Culprit } from './types.ts';

/** Tiles in words. */

export interface Area {
  left: number;
  top: number;
  rows: string[];
  /** Of each tile's lowest corner; null off the map. An older copy of the script gives none. */
  heights?: (number | null)[][];
}

export const SYMBOLS: Record<string, string> = {
  '.': 'flat land',
  '^': 'slope',
  '~': 'water',
  '-': 'road east-west',
  '|': 'road north-south',
  '+': 'bend or junction',
  B: 'bridge or tunnel end',
  S: 'station',
  D: 'depot',
  H: 'building',
  I: 'industry',
  '=': 'rail',
  '#': 'edge',
};

export function heightsText(corners: number[]): string {
  return new Set(corners).size === 1 ? `height ${corners[0]}` : `heights NW NE SE SW ${corners.join(' ')}`;
}

export function culpritText({ at, symbol, corners }: Culprit): string {
  return corners ? `${at.join()} (${SYMBOLS[symbol]}, ${heightsText(corners)})` : at.join();
}

export function areaText({ left, top, rows, heights }: Area): string {
  const ruler = Array.from(rows[0] ?? '', (_, column) => String(left + column));
  const cells = rows.map((row, y) => Array.from(row, (symbol, x) => `${symbol}${heights?.[y]?.[x] ?? ''}`));
  const table = [['y\\x', ...ruler], ...cells.map((row, y) => [String(top + y), ...row])];
  const width = Math.max(...table.flatMap((row) => row.slice(1)).map((cell) => cell.length));
  const margin = Math.max(...table.map(([label = '']) => label.length));
  const line = (row: string[]) =>
    row
      .map((cell, x) => cell.padEnd(x ? width : margin))
      .join(' ')
      .trimEnd();
  const legend = Object.entries(SYMBOLS).filter(([symbol]) => rows.some((row) => row.includes(symbol)));
  return [
    `x runs east, y runs south${heights ? "; a tile's number is the height of its lowest corner" : ''}`,
    ...table.map(line),
    legend.map((entry) => entry.join(' ')).join(', '),
  ].join('\n');
}
