import type { WebAction } from '../../../../../core/pack/web.ts';
import { guarded } from './natives.ts';

/** `window.gamehost`, through which a page adds its own state and actions. docs/games/web.md describes it. */

type Run = (args: object) => unknown;

interface Hook {
  state?(): unknown;
  actions?: Record<string, Run | { description?: string; input?: unknown; legal?(): unknown; run: Run }>;
}

const MOST_ACTIONS = 200;
const MOST_CHARS = 1_000_000;
const { stringify, parse } = JSON;

function hookOf(): Hook {
  return (window as { gamehost?: Hook }).gamehost ?? {};
}

function plain(value: unknown): unknown {
  const text = stringify(value) ?? 'null';
  if (text.length > MOST_CHARS) throw new RangeError(`window.gamehost gave more than ${MOST_CHARS} characters of JSON`);
  return parse(text);
}

export function hookState(): unknown {
  return guarded(() => plain(hookOf().state?.())) ?? undefined;
}

export function hookActions(): WebAction[] {
  const entries = Object.entries(hookOf().actions ?? {}).slice(0, MOST_ACTIONS);
  return entries.flatMap(([name, action]) => {
    const described = guarded(() => {
      if (typeof action === 'function') return { name, legal: [{}] };
      const legal = action.legal ? action.legal() : true;
      const { description, input } = action;
      return plain({ name, description, input, legal: Array.isArray(legal) ? legal : legal ? [{}] : [] }) as WebAction;
    });
    return described ?? [];
  });
}

/** A promise is not waited for, since it may need frames to pass. */
export function callHook(name: string, args: object): string | undefined {
  const action = hookOf().actions?.[name];
  const said = guarded(() => (typeof action === 'function' ? action(args) : action?.run(args)));
  return typeof said === 'string' ? said : undefined;
}
