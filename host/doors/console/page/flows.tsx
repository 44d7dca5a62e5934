import type { FlowResult } from '../../../../core/flows/result.ts';
import type { FlowRun, FlowState, SeatState } from '../protocol.ts';
import { Fields, valuesOf } from './fields.tsx';
import type { Sender } from './hooks.ts';
import { Card, Chip, Clock, Hint, Result, type Tone } from './parts.tsx';

const STATUS_TONES: Record<FlowResult['status'], Tone> = {
  passed: 'good',
  reused: 'info',
  skipped: 'plain',
  failed: 'bad',
};

function Availability({ flow: { available, holds } }: { flow: FlowState }) {
  if (available === null) return <Chip>not known yet</Chip>;
  return available ? (
    <Chip tone="good">{holds ? 'holds already' : 'can run'}</Chip>
  ) : (
    <Chip tone="warn">cannot run</Chip>
  );
}

function FlowForm({ flow, seat, player }: { flow: FlowState; seat: SeatState; player: Sender }) {
  const { name, kind, description, depends, fields, reasons, available } = flow;
  const status = seat.flowResults.find(([known]) => known === name)?.[1];
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    void player.send('run', { name, args: valuesOf(fields, new FormData(event.target as HTMLFormElement)) });
  };
  return (
    <form class="form" aria-label={`Flow ${name}`} onSubmit={submit}>
      <fieldset disabled={!seat.takeover || Boolean(seat.halt) || available === false}>
        <div class="row">
          <strong>{name}</strong>
          <Availability flow={flow} />
          {status && <Chip tone={STATUS_TONES[status]}>{status}</Chip>}
          <button class="choice last" aria-label={`Run ${name}`}>
            Run
          </button>
        </div>
        <small>
          {[kind, depends.length > 0 && `after ${depends.join(', ')}`, description].filter(Boolean).join(' · ')}
        </small>
        {reasons.map((reason) => (
          <small class="reason">{reason}</small>
        ))}
        <Fields fields={fields} />
      </fieldset>
    </form>
  );
}

function LastRun({ run: { flow, client, at, coverage } }: { run: FlowRun }) {
  const parts = (['ran', 'reused', 'skipped'] as const).filter((part) => coverage[part].length > 0);
  return (
    <Hint>
      Last run: {flow}, by {client} at <Clock at={at} />.{' '}
      {parts.map((part) => `It ${part} ${coverage[part].join(', ')}. `)}
      {!coverage.regressionRan && 'No regression ran.'}
    </Hint>
  );
}

export function Flows({ seat, player }: { seat: SeatState; player: Sender }) {
  const regressions = seat.flows.filter(({ kind }) => kind === 'regression');
  const results = new Map(seat.flowResults);
  const passed = regressions.filter(({ name }) => results.get(name) === 'passed').length;
  const coverage = regressions.length > 0 && (
    <label class="row">
      <meter max={regressions.length} value={passed} />
      <small>
        {passed} of {regressions.length} regressions passed
      </small>
    </label>
  );
  return (
    <Card title="Flows" tools={coverage}>
      {seat.flows.length === 0 && <Hint>This game has no flows yet. An agent can save what it played as one.</Hint>}
      {seat.lastRun && <LastRun run={seat.lastRun} />}
      <Result of={player.sent === 'run' ? player.result : undefined} />
      <div class="forms" aria-busy={player.busy}>
        {seat.flows.map((flow) => (
          <FlowForm key={flow.name} flow={flow} seat={seat} player={player} />
        ))}
      </div>
    </Card>
  );
}
