import { rightsText, type ShownRights } from '../../../../core/packaging/rights.ts';
import type { PackState } from '../protocol.ts';
import { useSender } from './hooks.ts';
import { Card, Chip, Hint, Result, type Tone } from './parts.tsx';

const CHANGE_TONES: Record<string, Tone> = { added: 'good', missing: 'bad' };

interface TrustProps {
  pack: PackState;
  waiting: NonNullable<PackState['waiting']>;
  refresh: () => void;
}

export function Rights({ of }: { of: ShownRights }) {
  return <p class="note">{rightsText(of)}</p>;
}

export function Trust({ pack, waiting: { version, hash, changes, rights }, refresh }: TrustProps) {
  const { send, result } = useSender(pack.id, refresh);
  const trust = () => {
    if (confirm(`Trust ${pack.id} ${version}?\n${rightsText(rights)}`)) void send('trust', { hash });
  };
  return (
    <Card
      title={pack.hash ? 'This pack has changed' : 'This pack waits for your trust'}
      tone="warn"
      tools={
        <button class="primary" onClick={trust}>
          Trust version {version}
        </button>
      }
    >
      <p>
        Until you trust what is in <code>{pack.dir}</code>,{' '}
        {pack.hash ? `version ${pack.version} serves on` : 'it does not run'}.
      </p>
      <Rights of={rights} />
      <ul class="changes">
        {changes.map(({ file, kind }) => (
          <li key={file}>
            <Chip tone={CHANGE_TONES[kind] ?? 'warn'}>{kind}</Chip> <code>{file}</code>
          </li>
        ))}
      </ul>
      <Hint>
        <code>sha256 {hash}</code>
      </Hint>
      <Result of={result} />
    </Card>
  );
}
