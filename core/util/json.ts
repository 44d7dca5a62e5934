export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function byKey([a]: [string, unknown], [b]: [string, unknown]): number {
  return a < b ? -1 : 1;
}

/** JSON that is equal for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string {
  if (!deeperThan(value, 1) && !isObject(value)) return JSON.stringify(value) ?? 'null';
  return JSON.stringify(value, (_, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).toSorted(byKey)) : part,
  );
}

/** A part that is shared with `known`, at the same place, is taken to be within the depth. */
export function deeperThan(value: unknown, depth: number, known?: unknown): boolean {
  if (typeof value !== 'object' || value === null || value === known) return false;
  if (depth === 0) return true;
  const parts = known as JsonObject | undefined;
  // Every view passes through here, so nothing is allocated.
  if (Array.isArray(value)) return value.some((part, at) => deeperThan(part, depth - 1, parts?.[at]));
  for (const key in value) if (deeperThan((value as JsonObject)[key], depth - 1, parts?.[key])) return true;
  return false;
}

export function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
