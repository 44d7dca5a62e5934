import type { SeatStatus } from '../../../operations/games.ts';
import type { PackState } from '../protocol.ts';
import { toneOf } from './getting-ready.tsx';
import { linkTo, type Tone } from './parts.tsx';
import { MATCHES_ROUTE } from './replay/matches-page.tsx';

/** No pack's id begins with a slash. */
export const SETUP_ROUTE = '/setup';

type Summary = [text: string, tone: Tone];

function seatSummary(seat: SeatStatus | undefined, { readiness, embedded }: PackState): Summary {
  if (seat?.holder)
    return seat.connected || embedded
      ? [`${seat.holder} plays`, 'good']
      : [`${seat.holder} is cut off from the game`, 'warn'];
  if (seat?.connected) return ['connected', 'info'];
  if (seat?.end) return [seat.end.state, toneOf({ playable: true, ...seat.end })];
  if (seat?.problem && readiness?.playable) return ['not reached', 'warn'];
  return readiness ? [readiness.state, toneOf(readiness)] : ['refused', 'bad'];
}

function summaryOf(pack: PackState, route: string): Summary {
  const place = pack.places.find(({ name }) => name === route);
  if (place?.halted) return ['halted', 'bad'];
  if (pack.invitation === route) return ['waits for an opponent', 'info'];
  if (place?.takenOver) return ['taken over', 'warn'];
  if (route === pack.id && pack.waiting) return ['waits for trust', 'warn'];
  if (route === pack.id && pack.problem) return [pack.hash ? 'has a problem' : 'refused', 'bad'];
  return seatSummary(
    pack.seats.find(({ seat }) => seat === route),
    pack,
  );
}

function Entry({ pack, route, isCurrent }: { pack: PackState; route: string; isCurrent: boolean }) {
  const [text, tone] = summaryOf(pack, route);
  return (
    <li>
      <a href={linkTo(route)} title={pack.description} aria-current={isCurrent ? 'page' : undefined}>
        <span class={`dot ${tone}`} />
        <strong>{route}</strong>
        <code title={pack.hash}>{route === pack.id && pack.hash?.slice(0, 8)}</code>
        <small>{text}</small>
      </a>
    </li>
  );
}

export function Sidebar({ packs, route, isLive }: { packs: PackState[]; route?: string; isLive: boolean }) {
  return (
    <nav aria-label="Games">
      <div class="brand">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <rect width="24" height="24" rx="6" />
          <path d="M9 7l8 5-8 5z" />
        </svg>
        gamehost
        <small>
          <span class={`dot ${isLive ? 'good' : 'bad'}`} /> {isLive ? 'live' : 'offline'}
        </small>
      </div>
      <ul>
        {packs.flatMap((pack) =>
          [...new Set([pack.id, ...pack.places.map(({ name }) => name)])].map((name) => (
            <Entry key={name} pack={pack} route={name} isCurrent={name === route} />
          )),
        )}
      </ul>
      <a
        class="setup-link"
        href={linkTo(MATCHES_ROUTE)}
        aria-current={route?.startsWith(MATCHES_ROUTE) ? 'page' : undefined}
      >
        Matches
      </a>
      <a class="setup-link" href={linkTo(SETUP_ROUTE)} aria-current={route === SETUP_ROUTE ? 'page' : undefined}>
        Connect an agent
      </a>
    </nav>
  );
}
