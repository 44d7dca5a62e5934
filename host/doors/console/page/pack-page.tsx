import type { PackState, SeatState } from '../protocol.ts';
import { command } from './api.ts';
import { Flows } from './flows.tsx';
import { DrawnGame, PhotographedGame } from './game.tsx';
import { GettingReady } from './getting-ready.tsx';
import { Halt } from './halt.tsx';
import { useRepeated, useSender } from './hooks.ts';
import { Ending, HiddenSeat, Invitation, OpponentKeptOut } from './match-banners.tsx';
import { Observation, Replies } from './observation.tsx';
import { Card, causeOf, Chip, duration, Hint, Result, type SeatProps } from './parts.tsx';
import { Play } from './play.tsx';
import { Review } from './review.tsx';
import { ScreenshotCard } from './screenshot.tsx';
import { Timeline } from './timeline.tsx';
import { Rights, Trust } from './trust.tsx';

const FOLLOW_MS = 1_500;

export function PackPage({ pack, seat, refresh }: { pack: PackState; seat?: SeatState; refresh: () => void }) {
  const { gameVersion, untested } = pack.seats.find((open) => open.seat === seat?.name) ?? {};
  const game = gameVersion && `game version ${gameVersion}${untested ? ' (untested)' : ''}`;
  const facts = [pack.version && `pack ${pack.version}`, pack.origin, game];
  return (
    <>
      <header class="top">
        <div>
          <div class="row">
            <h1>{seat?.name ?? pack.id}</h1>
            {seat && <SeatChips seat={seat} />}
          </div>
          <Hint>
            {facts.filter(Boolean).map((fact) => `${fact} · `)}
            {pack.hash && <code title={pack.hash}>sha256 {pack.hash.slice(0, 12)}</code>}
          </Hint>
        </div>
        {seat && <TakeOver seat={seat} pack={pack} refresh={refresh} />}
      </header>
      {pack.waiting ? (
        <Trust pack={pack} waiting={pack.waiting} refresh={refresh} />
      ) : (
        pack.problem && (
          <p class="banner bad">
            <strong>{pack.code}</strong> {causeOf({ code: pack.code, message: pack.problem })}
          </p>
        )
      )}
      {seat && <GettingReady pack={pack} seat={seat} refresh={refresh} />}
      {pack.rights && !pack.waiting && (
        <details class="rights">
          <summary>What this pack may do</summary>
          <Rights of={pack.rights} />
        </details>
      )}
      <Invitation pack={pack} refresh={refresh} />
      {seat?.hidden ? (
        <HiddenSeat why={seat.hidden} />
      ) : (
        seat && <SeatCards seat={seat} pack={pack} refresh={refresh} />
      )}
    </>
  );
}

function SeatChips({ seat: { connected, lease, takeover, running, halt } }: { seat: SeatState }) {
  return (
    <>
      <Chip tone={connected ? 'info' : 'plain'}>{connected ? 'connected' : 'not connected'}</Chip>
      {takeover && <Chip tone="warn">taken over {takeover.by}</Chip>}
      <Chip tone={lease && connected ? 'good' : 'plain'}>
        {lease ? `lease: ${lease.isYours ? 'you' : lease.holder}, ${duration(lease.msLeft)} left` : 'lease: free'}
      </Chip>
      {running && <Chip tone="info">action running</Chip>}
      {halt && <Chip tone="bad">halted</Chip>}
    </>
  );
}

function TakeOver({ seat, pack, refresh }: SeatProps & { pack: PackState }) {
  const { send, result } = useSender(seat.name, refresh);
  const takeOver = async () => {
    const isTaken = (await send('takeover'))?.ok;
    if (isTaken && !seat.view && !seat.sideEffects && pack.readiness?.playable) await command('read', seat.name);
  };
  const toggle = ({ detail: clicks }: MouseEvent) => {
    if (clicks > 1) return;
    if (!seat.takeover) void takeOver();
    // Asking keeps a slower second click on Take over from handing the game straight back.
    else if (confirm(`Let agents play ${pack.id} again?`)) void send('resume');
  };
  return (
    <div class="take-over">
      <button class={`large ${seat.takeover ? 'primary' : 'danger'}`} onClick={toggle}>
        {seat.takeover ? 'Resume agents' : 'Take over'}
      </button>
      <Result of={result} />
    </div>
  );
}

function SeatCards({ seat, pack, refresh }: SeatProps & { pack: PackState }) {
  const player = useSender(seat.name, refresh, seat.connected);
  // With no agent at play, nothing else reads the game, and the view would stand still.
  const follows = Boolean(seat.takeover) && !seat.sideEffects && (seat.connected || pack.embedded) && !player.busy;
  useRepeated(async () => follows && command('follow', seat.name), FOLLOW_MS, [follows]);
  return (
    <>
      {seat.problem && pack.readiness?.playable !== false && <p class="banner warn">{seat.problem}</p>}
      <OpponentKeptOut seat={seat} refresh={refresh} />
      <Ending seat={seat} />
      {seat.halt && <Halt key={seat.halt.number} seat={seat} halt={seat.halt} refresh={refresh} />}
      <div class="columns">
        <div class="column">
          {seat.draws && <DrawnGame seat={seat} player={player} />}
          {seat.takesScreenshots && !seat.draws && <PhotographedGame seat={seat} refresh={refresh} player={player} />}
          <Observation seat={seat} refresh={refresh} />
          {seat.takesScreenshots && seat.draws && <ScreenshotCard seat={seat} refresh={refresh} />}
        </div>
        <div class="column side">
          <Play seat={seat} player={player} />
          {seat.note && (
            <Card title="Agent's notes">
              <p class="note">{seat.note}</p>
            </Card>
          )}
          <Review seat={seat} embedded={pack.embedded} />
          <Timeline entries={seat.timeline} />
        </div>
        <div class="column">
          <Replies seat={seat} />
          <Flows seat={seat} player={player} />
        </div>
      </div>
    </>
  );
}
