import { useRef, useState } from 'preact/hooks';
import type { SeatState } from '../protocol.ts';
import { get } from './api.ts';
import { useLoaded, useSender } from './hooks.ts';
import { ago, Card, Chip, Clock, Hint, OutcomeChip, Result, type SeatProps } from './parts.tsx';
import { ReplyText } from './reply-text.tsx';

function BulkySection({ seat, name }: { seat: SeatState; name: string }) {
  const [isOpen, setOpen] = useState(false);
  const load = async () => (isOpen ? get<string>('section', { seat: seat.name, name }) : undefined);
  const text = useLoaded(load, [isOpen, seat.view?.id]);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>All of {name}</summary>
      {text && <ReplyText text={text} label={`Section ${name}`} />}
    </details>
  );
}

/** How many events came with the last view that brought any. */
function useNewEvents(end: number | undefined): number {
  const seen = useRef({ end, count: 0 });
  const before = seen.current.end;
  if (end !== undefined && end !== before) seen.current = { end, count: end - (before ?? end) };
  return seen.current.count;
}

export function Observation({ seat, refresh }: SeatProps) {
  const { send, result, busy } = useSender(seat.name, refresh, seat.connected);
  const { view, mayRead, sideEffects } = seat;
  const newEvents = useNewEvents(view?.eventsEnd);
  const tools = (
    <>
      {view && <small>read {ago(view.at)}</small>}
      {view && <Chip tone={view.status === 'turn' ? 'good' : 'plain'}>{view.statusText}</Chip>}
      <button disabled={!mayRead} onClick={() => void send('read')}>
        Read now
      </button>
    </>
  );
  return (
    <Card title="Observation" name="observation" tools={tools}>
      <Result of={result} />
      {view ? (
        <ReplyText text={view.text} label="Full observation" newEvents={newEvents} />
      ) : (
        <Hint>{busy ? 'Reading…' : 'Nobody has read this game yet.'}</Hint>
      )}
      {view?.bulky.map((name) => (
        <BulkySection key={name} seat={seat} name={name} />
      ))}
      {!mayRead && (
        <Hint>
          {sideEffects ? 'Reading this game can change it' : 'Reading would connect to the game'}, so the console shows
          what the agent last read. Take over to read it yourself.
        </Hint>
      )}
    </Card>
  );
}

export function Replies({ seat }: { seat: SeatState }) {
  return (
    <Card title="Replies to the agent">
      {seat.exchanges.length === 0 && <Hint>Each reply from now on appears here, word for word.</Hint>}
      {seat.exchanges.map(({ number, at, client, call, text, ok, outcome, code }, place) => (
        <details key={number} open={place === 0}>
          <summary>
            <code>{call}</code> {(outcome || !ok) && <OutcomeChip of={{ outcome, code }} />}
            <small>
              {client} · <Clock at={at} />
            </small>
          </summary>
          <ReplyText text={text} label={`Reply to ${call}`} />
        </details>
      ))}
    </Card>
  );
}
