import { useEffect, useRef } from 'preact/hooks';
import type { ReplyBody } from '../../../../core/protocol/reply.ts';
import type { JsonObject } from '../../../../core/util/json.ts';
import type { ActionForm, SeatState } from '../protocol.ts';
import { act, isRisky } from './acting.ts';
import { command } from './api.ts';
import { Fields, valuesOf } from './fields.tsx';
import type { Sender } from './hooks.ts';
import { Card, Chip, FormResult, Hint, Result, valueText } from './parts.tsx';

/** More choices than this are a list to pick from. */
const BUTTONS = 24;
const FEW_FIELDS = 2;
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

interface ActionProps {
  form: ActionForm;
  isLegal: boolean;
  enabled: boolean;
  result?: ReplyBody;
  take: (args: JsonObject) => void;
}

function ActionCard({ form, isLegal, enabled, result, take }: ActionProps) {
  const { action, description, kind, fields } = form;
  // Fields that may be left empty would push the buttons out of view.
  const optional = fields.filter(({ required }) => !required);
  const hasChoices = form.choices.some((choice) => Object.keys(choice).length > 0);
  const folded = hasChoices || (optional.length === fields.length && optional.length > FEW_FIELDS) ? optional : [];
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const data = new FormData(event.target as HTMLFormElement, event.submitter);
    take({ ...valuesOf(fields, data), ...(JSON.parse(data.get(CHOICE) as string) as JsonObject) });
  };
  return (
    <form class="form" aria-label={action} hidden={!isLegal} onSubmit={submit}>
      <fieldset disabled={!enabled}>
        <p>
          <strong>{action}</strong> {kind !== 'write' && <Chip tone={isRisky(form) ? 'bad' : 'plain'}>{kind}</Chip>}{' '}
          <small>{description}</small>
        </p>
        <Fields fields={fields.filter((field) => !folded.includes(field))} />
        <Choices form={form} />
        {folded.length > 0 && (
          <details>
            <summary>{folded.map(({ name }) => name).join(', ')}</summary>
            <Fields fields={folded} />
          </details>
        )}
      </fieldset>
      {result && <FormResult of={result} />}
    </form>
  );
}

function FirstRead({ seat, player: { send, sent, busy, result } }: { seat: SeatState; player: Sender }) {
  if (!seat.takeover) return <Hint>Legal actions come with the first view.</Hint>;
  return (
    <div>
      <button class="primary" disabled={busy} onClick={() => void send('read')}>
        {busy ? 'Connecting…' : 'Connect to the game'}
      </button>
      <Result of={sent === 'read' ? result : undefined} />
    </div>
  );
}

/** Forms that are not legal now but may hold what the person has typed. They stay in the page, out of sight. */
function useShelved(legal: ActionForm[]): ActionForm[] {
  const { current: seen } = useRef(new Map<string, ActionForm>());
  for (const form of legal) if (form.fields.length > 0) seen.set(form.action, form);
  return [...seen.values()].filter(({ action }) => !legal.some((form) => form.action === action));
}

export function Play({ seat, player }: { seat: SeatState; player: Sender }) {
  const { view, takeover, halt, running } = seat;
  const legal = view?.forms ?? [];
  const shelved = useShelved(legal);
  const forms = useRef<HTMLDivElement>(null);
  const hadFocus = useRef(false);
  // A button that was pressed by keyboard is often gone from the next view, and the focus with it.
  useEffect(() => {
    const isLost = document.activeElement?.matches('body, form[hidden] *');
    if (hadFocus.current && isLost) forms.current?.focus({ preventScroll: true });
  }, [view?.text]);
  const stop = takeover && running && <button onClick={() => void command('stop', seat.name)}>Stop</button>;
  const result = view && player.sent === 'act' ? player.result : undefined;
  const beside = legal.find(({ action }) => action === player.subject);
  return (
    <Card title="Play" name="play" tools={stop || (!takeover && <small>Take over to play</small>)}>
      {result && !beside && <FormResult of={result} />}
      <div
        class="forms"
        ref={forms}
        tabIndex={-1}
        aria-disabled={player.busy}
        onSubmit={() => (hadFocus.current = true)}
      >
        {view && legal.length === 0 && <Hint>No action is legal now.</Hint>}
        {!view && <FirstRead seat={seat} player={player} />}
        {[...legal, ...shelved].map((form) => (
          <ActionCard
            key={form.action}
            form={form}
            isLegal={legal.includes(form)}
            enabled={Boolean(takeover) && (!halt || form.kind === 'read')}
            result={form === beside ? result : undefined}
            take={(args) => view && act(player, view, form.action, args)}
          />
        ))}
      </div>
    </Card>
  );
}
