import { callText, type Halt } from '../../../core/play/journal.ts';
import type { Entry } from '../../../core/play/ports.ts';
import type { Outcome } from '../../../core/protocol/reply.ts';
import { PERSON_NAME, type TimelineEntry } from './protocol.ts';

/** The halt that a seat will find when it opens on this latest entry. */
export function haltIn(latest: Entry | undefined): Omit<Halt, 'observers'> | undefined {
  if (!latest || latest.resolved !== undefined || (latest.verdict && latest.verdict.outcome !== 'unknown'))
    return undefined;
  return { number: latest.number, call: latest, why: latest.verdict?.message ?? '' };
}

/** `undecided` is the outcome of an entry that has no verdict. */
export function timelineEntry(entry: Entry, undecided: Outcome): TimelineEntry {
  const { number, at, client, verdict, resolved, gameMs } = entry;
  const details = [
    verdict?.unverified && 'unverified',
    verdict?.code,
    verdict?.message,
    resolved !== undefined && `resolved${resolved && `: ${resolved}`}`,
  ];
  const detail = details.filter(Boolean).join(' · ');
  // The person counts as shown a view only at the click, so that time says nothing.
  const thinkMs = client === PERSON_NAME ? 0 : entry.thinkMs;
  return { number, at, client, call: callText(entry), outcome: verdict?.outcome ?? undecided, detail, gameMs, thinkMs };
}
