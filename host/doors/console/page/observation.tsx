import { useState } from 'preact/hooks';
import type { SeatState } from '../protocol.ts';
import { get } from './api.ts';
import { useLoaded, useSender } from './hooks.ts';
import { ago, Card, Chip, Clock, Hint, Result, type SeatProps } from './parts.tsx';

const LINE_STYLES: Record<string, string> = { '[': 'heading', '*': 'event', '!': 'notice' };

/** Colours a reply, and changes none of its characters. */
function ReplyText({ text, label }: { text: string; label: string }) {
  const lines = text.split(/(?<=\n)/).map((line) => {
    const style = LINE_STYLES[line.charAt(0)];
    if (style) return <span class={style}>{line}</span>;
    const [key = ''] = /^\S[^:\n]{0,40}:(?= )/.exec(line) ?? [];
    return [key && <span class="key">{key}</span>, line.slice(key.length)];
  });
  return (
    <pre tabIndex={0} role="group" aria-label={label}>
      {lines}
    </pre>
  );
}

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

export function Observation({ seat, refresh }: SeatProps) {
  const { send, result } = useSender(seat.name, refresh);
  const { view, mayRead, sideEffects } = seat;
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
    <Card title="Observation" tools={tools}>
      <Result of={result} />
      {view ? <ReplyText text={view.text} label="Full observation" /> : <Hint>Nobody has read this game yet.</Hint>}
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
      {seat.exchanges.map(({ number, at, client, call, text }, place) => (
        <details key={number} open={place === 0}>
          <summary>
            <code>{call}</code>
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
