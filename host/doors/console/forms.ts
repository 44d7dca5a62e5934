import type { View } from '../../../core/pack/view.ts';
import type { Actions } from '../../../core/play/actions.ts';
import { givesUp } from '../../../core/play/giving-up.ts';
import { dereference, propertiesOf, requiredOf, typesOf } from '../../../core/schema/tool-schema.ts';
import { isObject, type JsonObject } from '../../../core/util/json.ts';
import type { Field, ActionForm } from './protocol.ts';

/** Deeper or wider objects are typed as JSON. A schema that refers to itself would otherwise have no end. */
const GROUP_DEPTH = 2;
const GROUP_FIELDS = 12;

export function fieldsOf(root: JsonObject = {}, holder = dereference(root, root), depth = 0): Field[] {
  const required = requiredOf(holder);
  return Object.entries(propertiesOf(holder, root)).map(([name, raw]) => {
    const schema = dereference(raw, root);
    const description = typeof schema.description === 'string' ? schema.description : undefined;
    const about = { name, required: required.includes(name), description, default: schema.default };
    return { ...about, ...inputFor(schema, root, depth) };
  });
}

function inputFor(schema: JsonObject, root: JsonObject, depth: number): Omit<Field, 'name' | 'required'> {
  if (Array.isArray(schema.enum)) return { kind: 'choice', options: schema.enum };
  if ('const' in schema) return { kind: 'choice', options: [schema.const] };
  const types = typesOf(schema, root).filter((name) => name !== 'null');
  const type = types.length === 1 ? types[0] : undefined;
  if (type === 'boolean') return { kind: 'choice', options: [true, false] };
  if (type === 'string') return { kind: 'text' };
  if (type === 'integer' || type === 'number') {
    const [minimum, maximum] = [schema.minimum, schema.maximum].map((at) => (typeof at === 'number' ? at : undefined));
    return { kind: type, minimum, maximum };
  }
  if (type === 'array') {
    const items = isObject(schema.items) ? typesOf(dereference(schema.items, root), root) : [];
    if (!items.includes('object')) return { kind: 'list', ofText: items.join() === 'string' };
  }
  const width = type === 'object' ? Object.keys(propertiesOf(schema, root)).length : 0;
  const isGroup = width > 0 && width <= GROUP_FIELDS && depth < GROUP_DEPTH;
  return isGroup ? { kind: 'group', fields: fieldsOf(root, schema, depth + 1) } : { kind: 'json' };
}

/** The legal actions of a view in its own order, then the reads, which are always accepted. */
export function formsOf(view: View, actions: Actions): ActionForm[] {
  const legal = view.legal.filter((entry) => actions.allows(entry));
  const reads = actions.listed().flatMap(([action, { kind }]) => (kind === 'read' ? action : []));
  return [...new Set([...legal.map(({ action }) => action), ...reads])].flatMap((action) => {
    const spec = actions.spec(action);
    if (!spec) return [];
    const listed = legal.filter((entry) => entry.action === action).map(({ args = {} }) => args);
    const choices = listed.length > 0 ? listed : [{}];
    const { description, kind, input } = spec;
    return { action, description, kind, givesUp: givesUp(action, spec), choices, fields: freeFields(input, choices) };
  });
}

/** A field that choices bind is left out, unless one of them needs it and does not, or binds nothing at all. */
function freeFields(input: JsonObject | undefined, choices: JsonObject[]): Field[] {
  const isOpen = choices.some((choice) => Object.keys(choice).length === 0);
  return fieldsOf(input).flatMap((field) => {
    const binding = choices.filter((choice) => Object.hasOwn(choice, field.name)).length;
    if (binding === 0) return field;
    return isOpen || (field.required && binding < choices.length) ? { ...field, required: false } : [];
  });
}
