import { useEffect, useRef } from 'preact/hooks';
import type { JsonObject } from '../../../../core/util/json.ts';
import type { ActionForm, SeatState } from '../protocol.ts';
import { command } from './api.ts';
import { Fields, valuesOf } from './fields.tsx';
import type { Sender } from './hooks.ts';
import { Card, Chip, Hint, Result, valueText } from './parts.tsx';

/** More choices than this are a list to pick from. */
const BUTTONS = 24;
const CHOICE = 'choice';

function choiceText(choice: JsonObject): string {
  const parts = Object.entries(choice).map(([name, value], place) =>
    place === 0 && typeof value === 'string' ? value : `${name}=${valueText(value)}`,
  );
  return parts.join(' ');
}

/** Each choice carries its own arguments, so a list that changes under the cursor cannot send another's. */
function Choices({ form: { action, choices } }: { form: ActionForm }) {
  const listed = choices.map((choice) => ({ value: JSON.stringify(choice), text: choiceText(choice) }));
  if (listed.length <= BUTTONS) {
    return (
      <div class="row">
        {listed.map(({ value, text }) => (
          <button key={value} name={CHOICE} value={value} class="choice" aria-label={`${action} ${text}`.trim()}>
            {text || action}
          </button>
        ))}
      </div>
    );
  }
  return (
    <div class="row">
      <select name={CHOICE} aria-label={`Choices for ${action}`} required>
        <option value="">{listed.length} choices</option>
        {listed.map(({ value, text }) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
      <button class="choice">{action}</button>
    </div>
  );
}

function ActionCard({ form, enabled, act }: { form: ActionForm; enabled: boolean; act: (args: JsonObject) => void }) {
  const { action, description, kind, fields } = form;
  const isRisky = kind === 'destructive' || kind === 'cheat';
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const data = new FormData(event.target as HTMLFormElement, event.submitter);
    const choice = JSON.parse(data.get(CHOICE) as string) as JsonObject;
    if (!isRisky || confirm(`Take the ${kind} action ${action}?`)) act({ ...valuesOf(fields, data), ...choice });
  };
  return (
    <form class="form" aria-label={action} onSubmit={submit}>
      <fieldset disabled={!enabled}>
        <p>
          <strong>{action}</strong> {kind !== 'write' && <Chip tone={isRisky ? 'bad' : 'plain'}>{kind}</Chip>}{' '}
          <small>{description}</small>
        </p>
        <Fields fields={fields} />
        <Choices form={form} />
      </fieldset>
    </form>
  );
}

export function Play({ seat, player }: { seat: SeatState; player: Sender }) {
  const { view, takeover, halt, running } = seat;
  const forms = useRef<HTMLDivElement>(null);
  const hadFocus = useRef(false);
  // A button that was pressed by keyboard is often gone from the next view, and the focus with it.
  useEffect(() => {
    if (hadFocus.current && document.activeElement === document.body) forms.current?.focus({ preventScroll: true });
  }, [view?.text]);
  const stop = takeover && running && <button onClick={() => void command('stop', seat.name)}>Stop</button>;
  return (
    <Card title="Play" tools={stop || (!takeover && <small>Take over to play</small>)}>
      <div class="forms" ref={forms} tabIndex={-1} aria-busy={player.busy} onSubmit={() => (hadFocus.current = true)}>
        {!view?.forms.length && (
          <Hint>{view ? 'No action is legal now.' : 'Legal actions come with the first view.'}</Hint>
        )}
        {view?.forms.map((form) => (
          <ActionCard
            key={form.action}
            form={form}
            enabled={Boolean(takeover) && (!halt || form.kind === 'read')}
            act={(args) => void player.send('act', { action: form.action, args, view: view.id })}
          />
        ))}
      </div>
      <Result of={player.sent === 'act' ? player.result : undefined} />
    </Card>
  );
}
