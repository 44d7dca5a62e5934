import type { View } from '../pack/view.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { JsonObject } from '../util/json.ts';
import { freshRows, rowsIn } from './fresh-rows.ts';

/** The fields that one place of the view has had. All items of a list share one shape. */
export interface Shape {
  fields?: Map<string, Shape>;
  items?: Shape;
}

const ROWS_KEPT = 20_000;
const FIELDS_KEPT = 50_000;
const DEPTH_KEPT = 32;

/** Every path that a seat's views have had, which tells a part that comes and goes from a typing mistake. */
export class SeenPaths {
  readonly sections: Shape = {};
  // Counted apart, so that a map with ever new keys cannot crowd out a section's rows.
  readonly #room = { rows: ROWS_KEPT, fields: FIELDS_KEPT };
  #last?: Pick<View, 'sections'>;

  note(view: Pick<View, 'sections'>): void {
    const last = this.#last;
    this.#last = view;
    for (const [name, section] of Object.entries(view.sections)) {
      const rows = section && this.#field(this.sections, name, 'rows');
      if (!rows) continue;
      for (const { key, data } of freshRows(section.rows, rowsIn(last, name))) {
        const row = this.#field(rows, key, 'rows');
        if (row) this.#noteValue(row, data, DEPTH_KEPT);
      }
    }
  }

  #noteValue(shape: Shape, value: unknown, depth: number): void {
    if (typeof value !== 'object' || value === null || depth === 0) return;
    if (Array.isArray(value)) {
      shape.items ??= {};
      for (const item of value) this.#noteValue(shape.items, item, depth - 1);
      return;
    }
    for (const key in value) {
      const field = this.#field(shape, key, 'fields');
      if (field) this.#noteValue(field, (value as JsonObject)[key], depth - 1);
    }
  }

  #field(holder: Shape, key: string, kind: 'rows' | 'fields'): Shape | undefined {
    let field = holder.fields?.get(key);
    if (field || this.#room[kind] === 0 || key.length > LIMITS.conditionChars) return field;
    this.#room[kind]--;
    (holder.fields ??= new Map()).set(key, (field = {}));
    return field;
  }
}
