import { h, type ComponentChild } from 'preact';
import type { Drawing, Picture } from '../../../../core/pack/picture.ts';
import type { Call } from '../../../../core/pack/view.ts';
import { callText } from '../../../../core/play/journal.ts';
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

/** A picture that the host has checked. The Play card offers the same actions to a keyboard. */
export function Drawn({ picture: { width, height, label, drawings }, take }: { picture: Picture; take?: Take }) {
  return (
    <svg class="drawn" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
      {drawings.map((drawing) => drawn(drawing, take))}
    </svg>
  );
}
