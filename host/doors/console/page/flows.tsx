import type { FlowEnding, FlowRun } from '../../../operations/flows/endings.ts';
import type { FlowState, SeatState } from '../protocol.ts';
import { Fields, valuesOf } from './fields.tsx';
import type { Sender } from './hooks.ts';
import { Card, Chip, Clock, FormResult, Hint, type Tone } from './parts.tsx';

const STATUS_TONES: Record<FlowEnding['status'], Tone> = {
  passed: 'good',
  reused: 'info',
  outdated: 'plain',
  failed: 'bad',
};

function Availability({ flow: { available, holds, restsOnArguments } }: { flow: FlowState }) {
  if (available === null) return <Chip>not known yet</Chip>;
  return available ? (
    <Chip tone="good">{holds ? 'holds already' : 'can run'}</Chip>
  ) : (
    <Chip tone="warn">{restsOnArguments ? 'not with its defaults' : 'cannot run'}</Chip>
  );
}

const isRunning = ({ sent, busy, result }: Sender) => sent === 'run' && busy && !result;

function Running({ seat: { progress } }: { seat: SeatState }) {
  return (
    <p class="row" role="status">
      <Chip tone="info">running</Chip> <small class="grow">{progress}</small>
    </p>
  );
}

function FlowForm({ flow, seat, player }: { flow: FlowState; seat: SeatState; player: Sender }) {
  const { name, kind, description, depends, fields, reasons, available, restsOnArguments, last } = flow;
  const isSent = player.sent === 'run' && player.subject === name;
  // A flow that ran has its ending in `last`.
  const refusal = isSent && player.result && !player.result.coverage ? player.result : undefined;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    void player.send('run', { name, args: valuesOf(fields, new FormData(event.target as HTMLFormElement)) });
  };
  return (
    <form class="form" aria-label={`Flow ${name}`} onSubmit={submit}>
      <fieldset disabled={!seat.takeover || Boolean(seat.halt) || (available === false && !restsOnArguments)}>
        <div class="row">
          <strong>{name}</strong>
          <Availability flow={flow} />
          {last && <Chip tone={STATUS_TONES[last.status]}>{last.status}</Chip>}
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
        {last?.why && <small class={last.status === 'failed' ? 'failure' : undefined}>{last.why}</small>}
        <Fields fields={fields} />
      </fieldset>
      {isSent && isRunning(player) && <Running seat={seat} />}
      {refusal && <FormResult of={refusal} />}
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
  const passed = regressions.filter(({ last }) => last?.status === 'passed').length;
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
      {seat.progress && !isRunning(player) && <Running seat={seat} />}
      {seat.lastRun && <LastRun run={seat.lastRun} />}
      {seat.flows.length > 0 && (!seat.takeover || seat.halt) && (
        <Hint>{seat.takeover ? 'Lift the halt to run a flow.' : 'Take over to run a flow.'}</Hint>
      )}
      {seat.ignoredFlows.map((why) => (
        <p class="reason">Ignored: {why}</p>
      ))}
      <div class="forms" aria-disabled={player.busy}>
        {seat.flows.map((flow) => (
          <FlowForm key={flow.name} flow={flow} seat={seat} player={player} />
        ))}
      </div>
    </Card>
  );
}
