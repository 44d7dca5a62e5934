import { useRef, useState } from 'preact/hooks';
import type { Review as Match } from '../../../../core/pack/index.ts';
import type { ReplyBody } from '../../../../core/protocol/reply.ts';
import type { SeatState } from '../protocol.ts';
import { command } from './api.ts';
import { Chart } from './chart.tsx';
import { isUnreached, useLoaded } from './hooks.ts';
import { Card, duration, Hint, Result } from './parts.tsx';

type Reviewed = ReplyBody & Required<Match> & { actions: number; gameMs: number; agentMs: number };

function Figures({ review }: { review: Reviewed }) {
  const { match, result, score, figures, series, notes, actions, gameMs, agentMs } = review;
  const known = Object.entries({ match, result, score }).filter(([, value]) => value !== undefined);
  const all = {
    ...Object.fromEntries(known),
    ...figures,
    actions,
    'in the game': duration(gameMs),
    thinking: duration(agentMs),
  };
  return (
    <>
      <dl class="figures">
        {Object.entries(all).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Chart series={series} />
      {notes.map((note) => (
        <Hint>{note}</Hint>
      ))}
    </>
  );
}

/** A review runs the pack's code, which may ask the game. So while agents play an outside game, it waits for a click. */
export function Review({ seat, embedded }: { seat: SeatState; embedded: boolean }) {
  const [asked, setAsked] = useState(0);
  const isLive = seat.connected && !seat.sideEffects && (embedded || Boolean(seat.takeover));
  const latest = seat.timeline.find(({ outcome }) => outcome !== 'running')?.number;
  const answered = useRef(0);
  const load = async () => {
    if (!isLive && asked === answered.current) return undefined;
    answered.current = asked;
    return (await command('review', seat.name)) as Reviewed;
  };
  const loaded = useLoaded(load, [
    asked,
    isLive && `${latest} ${seat.view?.eventsEnd} ${seat.view?.status === 'over'}`,
  ]);
  const review = seat.connected && isUnreached(loaded) ? undefined : loaded;
  const tools = (
    <button disabled={!seat.isOpen && !seat.mayRead} onClick={() => setAsked(asked + 1)}>
      {review ? 'Refresh' : 'Load'}
    </button>
  );
  return (
    <Card title="Review" tools={tools}>
      {review?.ok ? <Figures review={review} /> : review ? <Result of={review} /> : <Hint>The match in figures.</Hint>}
    </Card>
  );
}
