import { h, type ComponentChild } from 'preact';
import type { Drawing, Picture } from '../../../../core/pack/picture.ts';
import type { Call } from '../../../../core/pack/view.ts';
import { callText } from '../../../../core/play/journal.ts';
import { fillIn, placeOn, tileAt } from './pointing.ts';
import './picture.css';

export type Take = (call: Call) => void;

function drawn(drawing: Drawing | string, take: Take | undefined): ComponentChild {
  if (typeof drawing === 'string') return drawing;
  const { tag, attributes, children, call } = drawing;
  const inner = children.map((child) => drawn(child, take));
  if (!call || !take) return h(tag as string, attributes, inner);
  const text = callText({ action: call.action, args: { ...call.args } });
  const clickable = { class: 'region', 'data-call': text, onClick: () => take(call) };
  return h(tag as string, { ...attributes, ...clickable }, h('title', {}, text), inner);
}

/** As large as it can be within the width of its card and the height that the layout gives it. */
export function fitted(width: number, height: number) {
  return { width: `min(100%, var(--picture-height) * ${width / height})` };
}

/** A picture that the host has checked. The Play card offers the same actions to a keyboard. */
export function Drawn({ picture: { width, height, label, drawings, tiles }, take }: { picture: Picture; take?: Take }) {
  const point = (event: MouseEvent) => {
    const tile = tiles && !(event.target as Element).closest('.region') && tileAt(placeOn(event, width, height), tiles);
    if (!tile) return;
    // The form keeps the focus.
    event.preventDefault();
    fillIn(tile);
  };
  return (
    <svg
      class={`drawn ${take && tiles ? 'aimed' : ''}`}
      style={fitted(width, height)}
      viewBox={`0 0 ${width} ${height}`}
      role="img"
      aria-label={label}
      onMouseDown={take && point}
    >
      {drawings.map((drawing) => drawn(drawing, take))}
    </svg>
  );
}
