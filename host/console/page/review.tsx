import { useState } from 'preact/hooks';
import type { Review as Match } from '../../../core/pack.ts';
import type { ReplyBody } from '../../../core/reply.ts';
import type { SeatState } from '../protocol.ts';
import { command } from './api.ts';
import { Chart } from './chart.tsx';
import { useLoaded } from './hooks.ts';
import { Card, duration, Hint, Result } from './parts.tsx';

type Reviewed = ReplyBody & Required<Match> & { actions: number; gameMs: number; agentMs: number };

function Figures({ review: { figures, series, notes, actions, gameMs, agentMs } }: { review: Reviewed }) {
  const all = { ...figures, actions, 'in the game': duration(gameMs), thinking: duration(agentMs) };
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

/** A review runs the pack's code, which may ask the game. So it loads by itself only where reading is harmless. */
export function Review({ seat }: { seat: SeatState }) {
  const [asked, setAsked] = useState(0);
  const isLive = seat.connected && !seat.sideEffects;
  const latest = seat.timeline.find(({ outcome }) => outcome !== 'running')?.number;
  const load = async () => (isLive || asked > 0 ? ((await command('review', seat.name)) as Reviewed) : undefined);
  const review = useLoaded(load, [asked, isLive && `${latest} ${seat.view?.status === 'over'}`]);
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
