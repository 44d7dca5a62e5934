import type { TimelineEntry } from '../protocol.ts';
import { Card, Chip, Clock, duration, Hint, OUTCOME_TONES } from './parts.tsx';

function Entry({ entry: { number, at, client, call, outcome, detail, gameMs, thinkMs } }: { entry: TimelineEntry }) {
  const times = [thinkMs > 0 && `thought ${duration(thinkMs)}`, gameMs !== undefined && `game ${duration(gameMs)}`];
  return (
    <li>
      <small>{number}</small>
      <div>
        <code>{call}</code>
        <small>
          <Clock at={at} /> · {[client, ...times].filter(Boolean).join(' · ')}
        </small>
        {detail && <small>{detail}</small>}
      </div>
      <Chip tone={OUTCOME_TONES[outcome]}>{outcome}</Chip>
    </li>
  );
}

export function Timeline({ entries }: { entries: TimelineEntry[] }) {
  return (
    <Card title="Timeline">
      {entries.length === 0 ? (
        <Hint>No action has been taken yet.</Hint>
      ) : (
        <ol class="timeline" tabIndex={0} aria-label="Actions, newest first">
          {entries.map((entry) => (
            <Entry key={entry.number} entry={entry} />
          ))}
        </ol>
      )}
    </Card>
  );
}
