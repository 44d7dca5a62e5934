import type { ComponentChildren } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import { NEXT_STEP } from '../../../../core/protocol/errors.ts';
import type { Outcome, ReplyBody } from '../../../../core/protocol/reply.ts';
import { own } from '../../../../core/util/json.ts';
import type { SeatState } from '../protocol.ts';

export interface SeatProps {
  seat: SeatState;
  refresh: () => void;
}

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';
type Children = { children?: ComponentChildren };

export const OUTCOME_TONES: Record<Outcome, Tone> = {
  done: 'good',
  partial: 'warn',
  no_effect: 'warn',
  refused: 'bad',
  unknown: 'bad',
  running: 'info',
};

/** Such a line may wrap, where a row of a map may not. */
const PROSE = /\p{Ll}{2} \p{Ll}{2,} \p{Ll}{2}/u;

interface CardProps extends Children {
  title: string;
  /** By which the layout finds it. */
  name?: 'game' | 'play' | 'observation';
  tools?: ComponentChildren;
  tone?: Tone;
}

export function Card({ title, name, tools, tone, children }: CardProps) {
  const id = useId();
  return (
    <section class={`card ${name ?? ''} ${tone ?? ''}`} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        <div class="row">{tools}</div>
      </header>
      {children}
    </section>
  );
}

export function Chip({ tone = 'plain', children }: Children & { tone?: Tone }) {
  return <span class={`chip ${tone}`}>{children}</span>;
}

export function Hint({ children }: Children) {
  return <p class="hint">{children}</p>;
}

/** The host's next step is advice for an agent, such as to ask the person. */
export function causeOf({ code = '', message = '' }: { code?: string; message?: string }): string {
  return message.replace(own<string>(NEXT_STEP, code) ?? '', '').trim();
}

/** How a command went. One that simply worked and has no outcome says nothing. */
export function Result({ of }: { of: ReplyBody | undefined }) {
  const isWorthTelling = of && (!of.ok || of.outcome);
  const cause = of ? causeOf(of) : '';
  // An answer of several lines may be a map or a table.
  const isBlock = cause.includes('\n');
  return (
    <div class="result" role="status">
      {isWorthTelling && (
        <p>
          <OutcomeChip of={of} /> {!isBlock && cause}
        </p>
      )}
      {isWorthTelling && isBlock && (
        <pre class="answer" tabIndex={0} role="group" aria-label="Answer">
          {cause.split(/(?<=\n)/).map((line) => (PROSE.test(line) ? <span class="prose">{line}</span> : line))}
        </pre>
      )}
    </div>
  );
}

export function OutcomeChip({ of: { outcome, code } }: { of: Pick<ReplyBody, 'outcome' | 'code'> }) {
  return (
    <Chip tone={outcome ? OUTCOME_TONES[outcome] : 'bad'}>{[outcome, code].filter(Boolean).join(' ') || 'failed'}</Chip>
  );
}

/** Beside the form that was sent, and brought into view. */
export function FormResult({ of }: { of: ReplyBody }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!of.ok || of.message?.includes('\n')) place.current?.scrollIntoView({ block: 'nearest' });
  }, [of]);
  return (
    <div ref={place}>
      <Result of={of} />
    </div>
  );
}

export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 90_000) return `${(ms / 1_000).toFixed(ms < 10_000 ? 1 : 0)} s`;
  return ms < 5_400_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

export function ago(at: number): string {
  const ms = Date.now() - at;
  return ms < 10_000 ? 'just now' : `${duration(ms)} ago`;
}

export function Clock({ at }: { at: number }) {
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {date.toLocaleTimeString([], { hourCycle: 'h23' })}
    </time>
  );
}

export function valueText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function linkTo(route: string): string {
  return `#${new URLSearchParams({ at: route })}`;
}
