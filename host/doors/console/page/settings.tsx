import { useState } from 'preact/hooks';
import type { SettingsForm, SettingState } from '../protocol.ts';
import { get } from './api.ts';
import { useLoaded, useSender } from './hooks.ts';
import { Hint, Result, valueText, type SeatProps } from './parts.tsx';

type Changes = Record<string, string | undefined>;

/** As the host reads a setting's text: a list is split at commas, unless it is JSON. */
function textOf(value: unknown): string {
  if (value === undefined) return '';
  const isPlainList = Array.isArray(value) && value.every((item) => /^[^\s,[]([^,]*[^\s,])?$/.test(String(item)));
  return isPlainList ? value.join(', ') : valueText(value);
}

function Setting({
  setting,
  typed,
  change,
}: {
  setting: SettingState;
  typed?: string;
  change: (text?: string) => void;
}) {
  const { name, description, options, secret, isSet, isOverridden } = setting;
  const [saved, byDefault] = [textOf(setting.value), textOf(setting.default)];
  const shared = {
    value: typed ?? saved,
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      change(value === saved ? undefined : value),
  };
  const isCleared = secret && typed === '';
  return (
    <div>
      <label>
        <span>{name}</span>
        {secret ? (
          <input
            {...shared}
            type="password"
            autocomplete="new-password"
            placeholder={isSet && !isCleared ? 'set, and not shown' : 'not set'}
          />
        ) : options ? (
          <select {...shared}>
            <option value="">{byDefault && `(${byDefault})`}</option>
            {options.map((option) => (
              <option>{valueText(option)}</option>
            ))}
          </select>
        ) : (
          <input {...shared} type="text" autocomplete="off" spellcheck={false} placeholder={byDefault} />
        )}
        <small>{description}</small>
      </label>
      {secret && isSet && (
        <label class="row">
          <input type="checkbox" checked={isCleared} onChange={() => change(isCleared ? undefined : '')} />{' '}
          <small>Remove it</small>
        </label>
      )}
      {isOverridden && <small class="reason">A flag or variable of this console overrides it for your own play.</small>}
    </div>
  );
}

/** Only what the person has changed is sent, so a secret stays as it is, and so does an edit made to the file meanwhile. */
export function Settings({ seat, refresh, saved }: SeatProps & { saved: () => void }) {
  const { send, result, busy } = useSender(seat.name, refresh);
  const [changes, setChanges] = useState<Changes>({});
  const form = useLoaded(() => get<SettingsForm>('settings', { seat: seat.name }), [result]);
  if (!form) return null;
  if (form.problem) return <p class="failure">{form.problem}</p>;
  const isChanged = Object.values(changes).some((text) => text !== undefined);
  const save = async (event: SubmitEvent) => {
    event.preventDefault();
    if (!(await send('configure', { changes }))?.ok) return;
    setChanges({});
    saved();
  };
  const inputs = (isCommon: boolean) => (
    <div class="fields">
      {form.settings
        .filter((setting) => setting.isCommon === isCommon)
        .map((setting) => (
          <Setting
            key={setting.name}
            setting={setting}
            typed={changes[setting.name]}
            change={(text) => setChanges((before) => ({ ...before, [setting.name]: text }))}
          />
        ))}
    </div>
  );
  return (
    <form class="settings" aria-label="Settings" onSubmit={(event) => void save(event)}>
      {inputs(false)}
      <details open={form.settings.every(({ isCommon }) => isCommon)}>
        <summary>Settings that every game has</summary>
        {inputs(true)}
      </details>
      <div class="row">
        <button class="primary" disabled={busy || !isChanged}>
          Save
        </button>
        <Hint>
          {result?.ok && !isChanged ? 'Saved in' : 'An empty field means the default. These are kept in'}{' '}
          <code>{form.file}</code>
        </Hint>
      </div>
      <Result of={result} />
    </form>
  );
}
