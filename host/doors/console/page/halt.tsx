import { useState } from 'preact/hooks';
import type { SeatState } from '../protocol.ts';
import { useSender } from './hooks.ts';
import { Card, Hint, Result, type SeatProps } from './parts.tsx';

export function Halt({ seat, halt, refresh }: SeatProps & { halt: NonNullable<SeatState['halt']> }) {
  const { send, result } = useSender(seat.name, refresh);
  const [hasLooked, setLooked] = useState(false);
  const [text, setText] = useState('');
  const look = async () => setLooked(Boolean((await send('read'))?.ok));
  const resolve = (event: Event) => {
    event.preventDefault();
    void send('resolve', { text });
  };
  return (
    <Card title="Halted" tone="bad">
      <p>
        Nobody knows whether <code>{halt.call}</code> happened, so no further action is sent. {halt.why}
      </p>
      <form class="row" onSubmit={resolve}>
        <button type="button" disabled={!seat.mayRead} onClick={() => void look()}>
          Look at the game
        </button>
        <input
          type="text"
          class="grow"
          aria-label="What you saw"
          placeholder="What you saw"
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        <button class="primary" disabled={!hasLooked}>
          Lift the halt
        </button>
      </form>
      {!seat.mayRead && <Hint>Take over first: looking could disturb the game.</Hint>}
      <Result of={result} />
    </Card>
  );
}
