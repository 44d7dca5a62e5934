import { actionName, declaredAction, isObject, type Legal, type View, type WebSight } from 'gamehost/pack';
import manifest from './plugin.json' with { type: 'json' };

/** The actions that a page adds through `window.gamehost`. */

function shownName(name: string): string {
  return actionName(Object.hasOwn(manifest.actions, name) ? `game_${name}` : name);
}

/** The page's own name for one of its actions. Undefined for one of the pack's. */
export function hookNameOf({ actions }: WebSight, action: string): string | undefined {
  return actions.find(({ name }) => shownName(name) === action)?.name;
}

function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

/** Without a schema, what is listed as legal would be refused for its arguments. A shell needs their types. */
function inputFor(legal: unknown[]): object | undefined {
  const types = new Map<string, Set<string>>();
  for (const [name, value] of legal.filter(isObject).flatMap((args) => Object.entries(args)))
    types.set(name, (types.get(name) ?? new Set<string>()).add(typeOf(value)));
  const properties = [...types].map(([name, seen]) => [name, { type: seen.size > 1 ? [...seen] : [...seen][0] }]);
  return types.size > 0 ? { type: 'object', properties: Object.fromEntries(properties) as object } : undefined;
}

export function hookActions({ actions }: WebSight): { declared: View['actions']; legal: Legal[] } {
  const usable = actions.flatMap(({ name, description, input, legal }) => {
    const spec = declaredAction('write', description, input ?? inputFor(legal));
    return spec ? [{ action: shownName(name), spec: { ...spec, gameName: name }, legal }] : [];
  });
  return {
    declared: usable.length > 0 ? Object.fromEntries(usable.map(({ action, spec }) => [action, spec])) : undefined,
    legal: usable.flatMap(({ action, legal }) => legal.filter(isObject).map((args) => ({ action, args }))),
  };
}
