import { useEffect, useState } from 'preact/hooks';
import { packIdOf } from '../../../../core/protocol/seat-name.ts';
import type { PackState } from '../protocol.ts';
import { useLive, useRoute } from './hooks.ts';
import { PackPage } from './pack-page.tsx';
import { Card, Hint } from './parts.tsx';
import { MATCHES_ROUTE, MatchesPage } from './replay/matches-page.tsx';
import { SetupPage } from './setup-page.tsx';
import { SETUP_ROUTE, Sidebar } from './sidebar.tsx';

/** Where something is going on, else a game that can be played at once. */
function firstRoute(packs: PackState[]): string | undefined {
  const seats = packs.flatMap((pack) => pack.seats);
  const seat = seats.find(({ holder }) => holder) ?? seats.find(({ connected }) => connected);
  return seat?.seat ?? (packs.find(({ embedded }) => embedded) ?? packs[0])?.id;
}

export function App() {
  const [first, setFirst] = useState<string>();
  const route = useRoute() || first;
  const seatName = route?.startsWith('/') ? undefined : route;
  const { state, signedOut, trouble, refresh } = useLive(seatName);
  useEffect(() => setFirst((chosen) => chosen ?? (state && firstRoute(state.packs))), [state]);
  useEffect(() => void (document.title = seatName ? `${seatName} · gamehost` : 'gamehost'), [seatName]);

  if (signedOut) {
    return (
      <main class="alone">
        <Card title="This browser has no session">
          <p>
            A link to the console works once. For a new one, run <code>gamehost console</code> again.
          </p>
        </Card>
      </main>
    );
  }
  const pack = state?.packs.find(({ id }) => id === packIdOf(route ?? ''));
  const seat = state?.seat?.name === route ? state?.seat : undefined;
  return (
    <div class="shell">
      <button class="skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to the game
      </button>
      <Sidebar packs={state?.packs ?? []} route={route} isLive={state !== undefined && !trouble} />
      <main tabIndex={-1}>
        {trouble && (
          <p class="banner bad trouble" role="alert">
            {trouble}
          </p>
        )}
        {state?.ignored.map((why) => (
          <p class="banner warn" role="alert">
            {why}
          </p>
        ))}
        {route === SETUP_ROUTE ? (
          <SetupPage />
        ) : route?.startsWith(MATCHES_ROUTE) ? (
          <MatchesPage route={route} games={state?.packs.map(({ id }) => id) ?? []} />
        ) : pack ? (
          <PackPage key={route} pack={pack} seat={seat} refresh={refresh} />
        ) : (
          state && <Hint>{state.packs.length > 0 ? 'Choose a game.' : 'No pack is installed.'}</Hint>
        )}
      </main>
    </div>
  );
}
