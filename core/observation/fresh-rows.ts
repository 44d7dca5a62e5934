import type { Row, View } from '../pack/view.ts';
import { own } from '../util/json.ts';

/** A view shares each unchanged row with the view before it, so work on a large view is work on what has changed. */

export function rowsIn(view: Pick<View, 'sections'> | undefined, section: string): Row[] {
  return own(view?.sections, section)?.rows ?? [];
}

export function freshRows(rows: Row[], before: Row[]): Row[] {
  return rows === before ? [] : rows.filter((row, at) => row !== before[at]);
}

export function haveSameKeys(rows: Row[], before: Row[]): boolean {
  return rows === before || (rows.length === before.length && rows.every((row, at) => row.key === before[at]?.key));
}
