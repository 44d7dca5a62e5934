import type { WebAction } from '../../../../../core/pack/web.ts';
import { isObject } from '../../../../../core/util/json.ts';
import { guarded } from './natives.ts';

/** `window.gamehost`, through which a page adds its own state and actions. docs/games/web.md describes it. */

type Run = (args: object) => unknown;
type Action = Run | { description?: string; input?: unknown; legal?(): unknown; run: Run };

interface Hook {
  state?(): unknown;
  actions?: Record<string, Action>;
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

/** The browser's own error would name this script's variables, which tell the page's maker nothing. */
function demand(holds: boolean, part: string, wanted: string): void {
  if (!holds) throw new TypeError(`window.gamehost.${part} must ${wanted}`);
}

function answerOf(owner: object, name: string, part: string, otherwise?: unknown): unknown {
  const ask: unknown = Reflect.get(owner, name);
  if (ask === undefined || ask === null) return otherwise;
  demand(typeof ask === 'function', part, 'be a function');
  const answer: unknown = Reflect.apply(ask as () => unknown, owner, []);
  demand(!(answer instanceof Promise), part, 'not be async');
  return answer;
}

export function hookState(): unknown {
  return guarded(() => plain(answerOf(hookOf(), 'state', 'state'))) ?? undefined;
}

function described([name, action]: [string, Action]): WebAction {
  if (typeof action === 'function') return { name, legal: [{}] };
  demand(typeof action?.run === 'function', `actions.${name}`, 'be a function, or have one as run');
  const part = `actions.${name}.legal`;
  const answer = answerOf(action, 'legal', part, true);
  const legal: unknown[] = Array.isArray(answer) ? answer : answer ? [{}] : [];
  demand(legal.every(isObject), part, "list objects of arguments, such as [{ item: 'sword' }]");
  return plain({ name, description: action.description, input: action.input, legal }) as WebAction;
}

export function hookActions(): WebAction[] {
  const entries = guarded(() => {
    const actions = hookOf().actions ?? {};
    demand(isObject(actions), 'actions', 'be an object with a key for each action');
    return Object.entries(actions).slice(0, MOST_ACTIONS);
  });
  return (entries ?? []).flatMap((entry) => guarded(() => described(entry)) ?? []);
}

/** A promise is not waited for, since it may need frames to pass. */
export function callHook(name: string, args: object): string | undefined {
  const action = hookOf().actions?.[name];
  const said = guarded(() => (typeof action === 'function' ? action(args) : action?.run(args)));
  return typeof said === 'string' ? said : undefined;
}
