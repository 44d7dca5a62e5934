import { h, type ComponentChild } from 'preact';
import type { Drawing, Picture } from '../../../../core/pack/picture.ts';
import type { Call } from '../../../../core/pack/view.ts';
import { callText } from '../../../../core/play/journal.ts';
import type { SeatState, ViewState } from '../protocol.ts';
import { act } from './acting.ts';
import { get } from './api.ts';
import { useLoaded, type Sender } from './hooks.ts';
import { Card } from './parts.tsx';
import './picture.css';

const EVENTS_SHOWN = 5;

type Take = (call: Call) => void;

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

interface Shown {
  view: ViewState;
  picture?: Picture;
  problem?: string;
}

export function PictureCard({ seat, player }: { seat: SeatState; player: Sender }) {
  const { view, name, takeover, halt } = seat;
  const load = async (): Promise<Shown | undefined> =>
    view && seat.draws
      ? { view, ...(await get<Omit<Shown, 'view'>>('picture', { seat: name, view: view.id })) }
      : undefined;
  const shown = useLoaded(load, [name, view?.id, seat.draws]);
  if (!view || !shown || !(shown.picture ?? shown.problem)) return null;
  // A click is checked against the view that was drawn, which may be a moment older than the page's.
  const take: Take = ({ action, args = {} }) => act(player, shown.view, action, { ...args });
  const events = shown.view.text.split('\n').filter((line) => line.startsWith('* '));
  return (
    <Card title="Game" tools={takeover && <small>Click on the picture to play</small>}>
      {shown.picture ? (
        <Drawn picture={shown.picture} take={takeover && !halt ? take : undefined} />
      ) : (
        <p class="banner warn">{shown.problem}</p>
      )}
      <ul class="happened" aria-label="What just happened">
        {events.slice(-EVENTS_SHOWN).map((line) => (
          <li>{line.slice(2)}</li>
        ))}
      </ul>
    </Card>
  );
}
