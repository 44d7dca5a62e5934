import type { Drawing, Picture } from '../../../../core/pack/picture.ts';
import type { SeatState, ViewState } from '../protocol.ts';
import { act } from './acting.ts';
import { get } from './api.ts';
import { useLoaded, type Sender } from './hooks.ts';
import { Card, OUTCOME_TONES, type SeatProps } from './parts.tsx';
import { Drawn, type Take } from './picture.tsx';
import { useScreenshot } from './screenshot.tsx';

const EVENTS_SHOWN = 12;
const CALLS_SHOWN = 3;

interface Shown {
  view: ViewState;
  picture?: Picture;
  problem?: string;
}

/** The latest events and the last action, or the last few actions in a game that has no events. */
function Happened({ view, timeline }: Pick<SeatState, 'view' | 'timeline'>) {
  const events = view?.text.split('\n').flatMap((line) => (line.startsWith('* ') ? line.slice(2) : [])) ?? [];
  const calls = timeline.slice(0, events.length > 0 ? 1 : CALLS_SHOWN).toReversed();
  return (
    <div class="happened" role="group" aria-label="What just happened" tabIndex={0}>
      <ul>
        {events.slice(-EVENTS_SHOWN).map((event) => (
          <li>{event}</li>
        ))}
        {calls.map(({ call, outcome, detail }) => (
          <li class={OUTCOME_TONES[outcome] === 'bad' ? 'failure' : undefined}>
            <code>{call}</code> {[outcome, detail].filter(Boolean).join(' · ')}
          </li>
        ))}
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
  const hint = takeover && !halt && shown.picture && hintFor(shown.picture);
  return (
    <Card title="Game" name="game" tools={<small>{hint}</small>}>
      {shown.picture ? (
        <Drawn picture={shown.picture} take={hint ? take : undefined} />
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

function hintFor({ tiles, drawings }: Picture): string | undefined {
  if (hasRegion(drawings)) return 'Click on the picture to play';
  return tiles && 'Click on a tile to put it in a form';
}

export function PhotographedGame({ player, ...props }: SeatProps & { player: Sender }) {
  const { view, takeover, halt, screenshot, timeline } = props.seat;
  const take: Take | undefined =
    view && takeover && !halt ? ({ action, args }) => act(player, view, action, { ...args }) : undefined;
  const { tools, body } = useScreenshot(props, take);
  return (
    <Card title="Game" name={screenshot && 'game'} tools={tools}>
      {body}
      <Happened view={view} timeline={timeline} />
    </Card>
  );
}
