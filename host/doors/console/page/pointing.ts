import type { Tiles } from '../../../../core/pack/picture.ts';
import { inputName } from './fields.tsx';

export interface Place {
  x: number;
  y: number;
}

/** Where a pointer is on a picture or an image, in its own units. */
export function placeOn({ currentTarget, clientX, clientY }: MouseEvent, width: number, height: number): Place {
  const box = (currentTarget as Element).getBoundingClientRect();
  return { x: ((clientX - box.x) * width) / box.width, y: ((clientY - box.y) * height) / box.height };
}

export function tileAt({ x, y }: Place, tiles: Tiles): Place | undefined {
  const [column, row] = [Math.floor((x - tiles.x) / tiles.side), Math.floor((y - tiles.y) / tiles.side)];
  const isOnMap = column >= 0 && column < tiles.columns && row >= 0 && row < tiles.rows;
  return isOnMap ? { x: tiles.left + column, y: tiles.top + row } : undefined;
}

/** Writes a tile into the form that has the focus, or else the first that takes one, and moves the focus on. */
export function fillIn(tile: Place): void {
  const inputOf = (form: HTMLFormElement, name: string) =>
    form.elements.namedItem(inputName([name])) as HTMLInputElement | null;
  const focus = document.activeElement;
  const forms = [...document.querySelectorAll<HTMLFormElement>('.play form:not([hidden])')];
  const form = [...forms.filter((each) => each.contains(focus)), ...forms].find((each) => inputOf(each, 'x'));
  if (!form) return;
  const isFarEnd = ['to_x', 'to_y'].some((name) => inputOf(form, name) === focus);
  for (const axis of ['x', 'y'] as const) {
    const input = inputOf(form, isFarEnd ? `to_${axis}` : axis);
    if (input) input.value = String(tile[axis]);
    input?.closest('details')?.toggleAttribute('open', true);
  }
  (
    (!isFarEnd && inputOf(form, 'to_x')) ||
    [...form.querySelectorAll('button')].find(({ value }) => value === '{}')
  )?.focus();
}
