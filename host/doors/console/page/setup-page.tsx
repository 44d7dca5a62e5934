import { useState } from 'preact/hooks';
import type { Setup } from '../protocol.ts';
import { get } from './api.ts';
import { useRepeated } from './hooks.ts';
import { Card, Hint } from './parts.tsx';

const RETRY_MS = 1_000;

function SetupCard({ setup: { title, file, text, command, next } }: { setup: Setup }) {
  const [said, say] = useState('');
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => say('Copied'),
      () => say('The browser would not copy it; select the text instead.'),
    );
  const tools = (
    <>
      <small role="status">{said}</small>
      <button onClick={() => void copy()}>Copy</button>
    </>
  );
  return (
    <Card title={title} tools={tools}>
      <Hint>
        Add this to <code>{file}</code>, or run <code>{command}</code>
      </Hint>
      <pre tabIndex={0} role="group" aria-label={`Entry for ${title}`}>
        {text}
      </pre>
      <Hint>{next.join(' ')}</Hint>
    </Card>
  );
}

export function SetupPage() {
  const [setups, setSetups] = useState<Setup[]>();
  useRepeated(async () => setups ?? get<Setup[]>('setups').then(setSetups, () => {}), RETRY_MS, [setups]);
  return (
    <>
      <header class="top">
        <div>
          <h1>Connect an agent</h1>
          <Hint>Each entry lets that client play every game of this home.</Hint>
        </div>
      </header>
      <div class="columns even">
        {setups?.map((setup) => (
          <SetupCard key={setup.title} setup={setup} />
        ))}
      </div>
    </>
  );
}
