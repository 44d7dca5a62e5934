import type { Drawing, Picture } from '../../../../core/pack/picture.ts';
import type { SeatState, ViewState } from '../protocol.ts';
import { act } from './acting.ts';
import { get } from './api.ts';
import { useLoaded, type Sender } from './hooks.ts';
import { Card, type SeatProps } from './parts.tsx';
import { Drawn, type Take } from './picture.tsx';
import { useScreenshot } from './screenshot.tsx';

const EVENTS_SHOWN = 12;

interface Shown {
  view: ViewState;
  picture?: Picture;
  problem?: string;
}

/** The latest events, and the last action with its outcome. */
function Happened({ view, timeline: [last] }: Pick<SeatState, 'view' | 'timeline'>) {
  const events = view?.text.split('\n').flatMap((line) => (line.startsWith('* ') ? line.slice(2) : [])) ?? [];
  return (
    <div class="happened" role="group" aria-label="What just happened" tabIndex={0}>
      <ul>
        {events.slice(-EVENTS_SHOWN).map((event) => (
          <li>{event}</li>
        ))}
        {last && (
          <li>
            <code>{last.call}</code> {[last.outcome, last.detail].filter(Boolean).join(' · ')}
          </li>
        )}
      </ul>
    </div>
  );
}

export function DrawnGame({ seat, player }: { seat: SeatState; player: Sender }) {
  const { view, name, takeover, halt } = seat;
  const load = async (): Promise<Shown | undefined> =>
    view && { view, ...(await get<Omit<Shown, 'view'>>('picture', { seat: name, view: view.id })) };
  const shown = useLoaded(load, [view?.id]);
  if (!view || !shown || !(shown.picture ?? shown.problem)) return null;
  // A click is checked against the view that was drawn, which may be a moment older than the page's.
  const take: Take = ({ action, args = {} }) => act(player, shown.view, action, { ...args });
  const isClickable = takeover && !halt && shown.picture && hasRegion(shown.picture.drawings);
  return (
    <Card title="Game" name="game" tools={isClickable && <small>Click on the picture to play</small>}>
      {shown.picture ? (
        <Drawn picture={shown.picture} take={isClickable ? take : undefined} />
      ) : (
        <p class="banner warn">{shown.problem}</p>
      )}
      <Happened view={shown.view} timeline={seat.timeline} />
    </Card>
  );
}

function hasRegion(drawings: (Drawing | string)[]): boolean {
  return drawings.some((part) => typeof part !== 'string' && (part.call !== undefined || hasRegion(part.children)));
}

export function PhotographedGame(props: SeatProps) {
  const { tools, body } = useScreenshot(props);
  return (
    <Card title="Game" name={props.seat.screenshot && 'game'} tools={tools}>
      {body}
      <Happened view={props.seat.view} timeline={props.seat.timeline} />
    </Card>
  );
}
