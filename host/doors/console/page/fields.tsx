import type { JsonObject } from '../../../../core/util/json.ts';
import type { Field } from '../protocol.ts';
import { jsonOrText, listOf } from './list-text.ts';
import { valueText } from './parts.tsx';

export const inputName = (path: string[]) => JSON.stringify(path);

function Input({ field, name, required }: { field: Field; name: string; required: boolean }) {
  const byDefault = field.default === undefined ? '' : valueText(field.default);
  const shared = { name, required, title: field.description };
  if (field.kind === 'choice') {
    return (
      <select {...shared}>
        <option value="">{byDefault && `(${byDefault})`}</option>
        {field.options?.map((option, place) => (
          <option value={place}>{valueText(option)}</option>
        ))}
      </select>
    );
  }
  if (field.kind === 'json') return <textarea {...shared} rows={1} placeholder={byDefault || 'JSON'} />;
  if (field.kind === 'list')
    return (
      <input {...shared} type="text" placeholder={byDefault || (field.ofText ? 'a, b' : '1, 2')} autocomplete="off" />
    );
  if (field.kind === 'text') return <input {...shared} type="text" placeholder={byDefault} autocomplete="off" />;
  const step = field.kind === 'integer' ? 1 : 'any';
  return (
    <input {...shared} type="number" step={step} min={field.minimum} max={field.maximum} placeholder={byDefault} />
  );
}

/** Inside a group that may be left out, nothing is required. */
export function Fields({ fields, path = [], optional }: { fields: Field[]; path?: string[]; optional?: boolean }) {
  if (fields.length === 0) return null;
  return (
    <div class="fields">
      {fields.map((field) => {
        const inner = [...path, field.name];
        const required = field.required && !optional;
        return field.fields ? (
          <fieldset key={field.name}>
            <legend>{field.name}</legend>
            <Fields fields={field.fields} path={inner} optional={!required} />
          </fieldset>
        ) : (
          <label key={field.name}>
            <span>
              {field.name}
              {required && <span aria-hidden="true"> *</span>}
            </span>
            <Input field={field} name={inputName(inner)} required={required} />
            {field.description && <small>{field.description}</small>}
          </label>
        );
      })}
    </div>
  );
}

function valueOf(field: Field, data: FormData, path: string[]): unknown {
  if (field.fields) {
    const values = valuesOf(field.fields, data, path);
    return field.required || Object.keys(values).length > 0 ? values : undefined;
  }
  const text = data.get(inputName(path));
  if (typeof text !== 'string' || text === '') return undefined;
  if (field.kind === 'text') return text;
  if (field.kind === 'choice') return field.options?.[Number(text)];
  if (field.kind === 'list') return listOf(text, field.ofText);
  return field.kind === 'json' ? jsonOrText(text) : Number(text);
}

/** What was filled in. An empty field is left out. */
export function valuesOf(fields: Field[], data: FormData, path: string[] = []): JsonObject {
  const entries = fields.map((field) => [field.name, valueOf(field, data, [...path, field.name])] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
