import type { MatchResult } from '../../../../core/pack/view.ts';
import { PERSON_NAME, type PackState, type SeatState } from '../protocol.ts';
import { useSender } from './hooks.ts';
import { Card, Hint, linkTo, Result, type SeatProps, type Tone } from './parts.tsx';
import { matchesLink } from './replay/matches-page.tsx';

const RESULT_TONES: Record<MatchResult, Tone> = { won: 'good', lost: 'bad', drawn: 'info', ended: 'plain' };

export function Ending({ seat: { name, view, timeline } }: { seat: SeatState }) {
  if (!view?.ending) return null;
  const { match, result, score } = view.ending;
  const last = timeline[0]?.client ?? name;
  const player = last === PERSON_NAME ? 'You' : last;
  const words = { won: `${player} won`, lost: `${player} lost`, drawn: 'A draw', ended: 'The match is over' };
  return (
    <p class={`banner ending ${RESULT_TONES[result]}`} role="status">
      <strong>{words[result]}</strong>{' '}
      {[match !== undefined && `match ${match}`, score !== undefined && `score ${score}`].filter(Boolean).join(' · ')}{' '}
      {match !== undefined && <a href={matchesLink(match, name)}>Watch it again</a>}
    </p>
  );
}

export function Invitation({ pack, refresh }: { pack: PackState; refresh: () => void }) {
  const { send, result, busy } = useSender(pack.id, refresh);
  const join = async () => {
    const joined = await send('join');
    if (joined?.ok && joined.game) location.hash = linkTo(joined.game);
  };
  if (!pack.invitation && result?.ok !== false) return null;
  return (
    <div class="banner info">
      {pack.invitation && (
        <p class="row">
          <span class="grow">
            <strong>{pack.invitation} waits for an opponent.</strong> You would play from another seat, and see only
            your own side.
          </span>
          <button class="primary" disabled={busy} onClick={() => void join()}>
            Join the match
          </button>
        </p>
      )}
      <Result of={result?.ok ? undefined : result} />
    </div>
  );
}

/** A takeover of the whole game would keep the person's opponent out too. */
export function OpponentKeptOut({ seat, refresh }: SeatProps) {
  const { send, result } = useSender(seat.name, refresh);
  if (!seat.isBetweenSeats || !seat.allTakenOver || seat.hidden) return null;
  return (
    <div class="banner warn">
      <p class="row">
        <span class="grow">You have taken over every seat of this game, so no agent can play against you.</span>
        <button class="primary" onClick={() => void send('share')}>
          Keep only this seat
        </button>
      </p>
      <Result of={result} />
    </div>
  );
}

export function HiddenSeat({ why }: { why: string }) {
  return (
    <Card title="This seat is hidden from you">
      <p>{why}</p>
      <Hint>Its view, replies and actions show here once the match is over.</Hint>
    </Card>
  );
}
