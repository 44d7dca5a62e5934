import { useState } from 'preact/hooks';
import type { Diagnosis } from '../../../operations/doctor/diagnosis.ts';
import type { Readiness } from '../../../operations/readiness.ts';
import type { PackState } from '../protocol.ts';
import { isUnreached, useSender } from './hooks.ts';
import { causeOf, Chip, Hint, Result, type SeatProps, type Tone } from './parts.tsx';
import { Settings } from './settings.tsx';

const CHECK_TONES: Record<Diagnosis['status'], Tone> = { ok: 'good', note: 'warn', problem: 'bad' };
const UNDER_WAY: Record<string, string> = { check: 'Checking…', launch: 'Launching…', close: 'Closing…' };

export function toneOf({ playable, state }: Readiness): Tone {
  if (state === 'crashed' || state === 'hung') return 'bad';
  return playable ? 'good' : playable === null ? 'plain' : 'warn';
}

/** What the doctor found about this game, besides the one thing that the card says already. */
function Findings({ checks, told }: { checks: Diagnosis[]; told?: string }) {
  const rest = checks.filter(
    ({ game, status, fix }) => game !== undefined && status !== 'ok' && (!fix || fix !== told),
  );
  if (rest.length === 0) return told ? null : <Hint>The doctor found nothing wrong.</Hint>;
  return (
    <ul class="changes" aria-label="The doctor's findings">
      {rest.map(({ name, status, code, detail, fix }) => (
        <li>
          <Chip tone={CHECK_TONES[status]}>{name}</Chip> {causeOf({ code, message: detail })} {fix}
        </li>
      ))}
    </ul>
  );
}

function OldSettings({ seat, refresh }: SeatProps) {
  const { send, result } = useSender(seat.name, refresh);
  const reopen = () => {
    if (confirm(`Reopen ${seat.name}? Its player is disconnected, and a game that cannot be saved is lost.`))
      void send('reopen');
  };
  if (seat.oldSettings.length === 0) return null;
  return (
    <div>
      <p class="row">
        <span class="grow reason">The open seat still has the old {seat.oldSettings.join(' and ')}.</span>
        <button class="primary" onClick={reopen}>
          Reopen the seat
        </button>
      </p>
      <Result of={result?.ok ? undefined : result} />
    </div>
  );
}

export function GettingReady({ pack, seat, refresh }: SeatProps & { pack: PackState }) {
  const { send, sent, result, busy, forget } = useSender(seat.name, refresh, seat.connected);
  const [showsSettings, setShowsSettings] = useState(false);
  const { readiness, game, description, embedded } = pack;
  if (!readiness) return null;
  const launched = pack.launched.find((each) => each.seat === seat.name);
  const isLaunched = launched?.state === 'running';
  const close = () => {
    const what = isLaunched ? `${game?.name} stops` : 'Its player is disconnected';
    if (confirm(`Close ${seat.name}? ${what}, and what the game has not saved is lost.`)) void send('close');
  };
  const checks = sent === 'check' ? (result?.checks as Diagnosis[] | undefined) : undefined;
  const isOutdated = seat.connected && checks?.some(({ code }) => isUnreached({ ok: false, code }));
  return (
    <section class={`card ready ${readiness.playable === false ? 'warn' : ''}`} aria-label="Getting ready">
      <header>
        <p class="grow">
          <strong>{game?.name}</strong> <Chip tone={toneOf(readiness)}>{readiness.state}</Chip>{' '}
          {description !== game?.name && <small>{description}</small>}
        </p>
        <div class="row">
          {seat.canLaunch && !seat.connected && (
            <button class="primary" disabled={busy} onClick={() => void send('launch')}>
              Launch
            </button>
          )}
          {!embedded && (seat.connected || isLaunched) && (
            <button disabled={busy} onClick={close}>
              Close the game
            </button>
          )}
          {!embedded && (
            <button disabled={busy} onClick={() => void send('check')}>
              Check
            </button>
          )}
          <button aria-expanded={showsSettings} onClick={() => setShowsSettings(!showsSettings)}>
            Settings
          </button>
        </div>
      </header>
      {busy && !result && <p role="status">{UNDER_WAY[sent ?? '']}</p>}
      {readiness.next && (
        <p>
          <strong>Next:</strong>{' '}
          {readiness.state === 'not checked'
            ? 'Press Check to see whether a program or setting is missing.'
            : readiness.next}
        </p>
      )}
      {readiness.why && <Hint>{readiness.why}</Hint>}
      {launched?.state === 'crashed' && !seat.connected && (
        <details>
          <summary class="failure">The launched game crashed: {launched.cause}</summary>
          <pre>{launched.log?.join('\n')}</pre>
        </details>
      )}
      {checks ? !isOutdated && <Findings checks={checks} told={readiness.next} /> : <Result of={result} />}
      <OldSettings seat={seat} refresh={refresh} />
      {showsSettings && <Settings seat={seat} refresh={refresh} saved={forget} />}
    </section>
  );
}
