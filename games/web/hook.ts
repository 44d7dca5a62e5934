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

export function hookActions({ actions }: WebSight): { declared: View['actions']; legal: Legal[] } {
  const usable = actions.flatMap(({ name, description, input, legal }) => {
    const spec = declaredAction('write', description, input);
    return spec ? [{ action: shownName(name), spec: { ...spec, gameName: name }, legal }] : [];
  });
  return {
    declared: usable.length > 0 ? Object.fromEntries(usable.map(({ action, spec }) => [action, spec])) : undefined,
    legal: usable.flatMap(({ action, legal }) => legal.filter(isObject).map((args) => ({ action, args }))),
  };
}
