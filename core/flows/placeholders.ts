import { fault } from '../protocol/errors.ts';
import { isObject, own, type JsonObject } from '../util/json.ts';

/** `${name}` stands for an argument, and `$${` for the characters `${`. */
const PLACEHOLDER = /\$\$\{|\$\{(\w+)\}/g;
const WHOLE = /^\$\{(\w+)\}$/;
const QUOTED_OR_PLACEHOLDER = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\$\{(\w+)\}/g;
const CONDITION_FIELDS = new Set(['expect', 'wait', 'assert']);

function mapTexts(value: unknown, change: (text: string) => unknown): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((part) => mapTexts(part, change));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, part]) => [key, mapTexts(part, change)] as const);
  return Object.fromEntries(entries.filter(([, part]) => part !== undefined));
}

export function placeholdersIn(value: unknown): string[] {
  const names = new Set<string>();
  mapTexts(value, (text) => {
    for (const [, name] of text.matchAll(PLACEHOLDER)) if (name) names.add(name);
  });
  return [...names];
}

/** Makes recorded values come through substitution unchanged. */
export function literally<Value>(value: Value): Value {
  return mapTexts(value, (text) => text.replaceAll('${', () => '$${')) as Value;
}

function fillText(text: string, args: JsonObject, escape = (words: string) => words): string {
  return text.replace(PLACEHOLDER, (_, name: string | undefined) => {
    if (name === undefined) return '${';
    const value = own(args, name);
    if (value === undefined) throw fault('BAD_ARGUMENTS', `The argument ${name} is needed, and has no default.`);
    return escape(typeof value === 'string' ? value : JSON.stringify(value));
  });
}

function insideQuotes(words: string): string {
  return words.replace(/["'\\\p{Cc}]/gu, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** An argument enters a condition as a value, so that it can never change what the condition says. */
export function fillCondition(source: string, args: JsonObject): string {
  return source.replace(QUOTED_OR_PLACEHOLDER, (quoted, name: string | undefined) =>
    name === undefined ? fillText(quoted, args, insideQuotes) : JSON.stringify(own(args, name) ?? null),
  );
}

/** A text that is one placeholder takes the argument's own type, and is left out if the argument was. */
export function fillStep(step: JsonObject, args: JsonObject): JsonObject {
  const fillValue = (text: string) => {
    const name = WHOLE.exec(text)?.[1];
    return name === undefined ? fillText(text, args) : own(args, name);
  };
  const fields = Object.entries(step).map(([field, value]) => [
    field,
    CONDITION_FIELDS.has(field) && typeof value === 'string' ? fillCondition(value, args) : mapTexts(value, fillValue),
  ]);
  return Object.fromEntries(fields) as JsonObject;
}
