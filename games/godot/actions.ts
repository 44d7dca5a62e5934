import {
  actionName,
  declaredAction,
  GameError,
  isObject,
  type GodotRequest,
  type Legal,
  type View,
} from 'gamehost/pack';
import manifest from './plugin.json' with { type: 'json' };
import type { Call } from './plugin.js';
import type { Sight } from './types.ts';

const SECOND = 60;
const KINDS = ['write', 'destructive', 'cheat'] as const;

/** The actions of the game's `_gamehost_actions`. One that has the name of ours gets `game_` before it. */
function ownActions(sight: Sight): NonNullable<View['actions']> {
  const entries = Object.entries(sight.actions).flatMap(([gameName, given]) => {
    const { description, input, kind } = isObject(given) ? given : { description: given, input: null, kind: null };
    const spec = declaredAction(KINDS.find((each) => each === kind) ?? 'write', description, input);
    const isTaken = gameName in manifest.actions || gameName === 'new_game';
    return spec ? [[actionName(isTaken ? `game_${gameName}` : gameName), { ...spec, gameName }] as const] : [];
  });
  return Object.fromEntries(entries);
}

export function legalOf(sight: Sight): Pick<View, 'legal' | 'legalText' | 'actions'> {
  const controls = sight.controls.filter(({ disabled }) => !disabled);
  const aimedAt = (action: string, things: { id: string; text?: string }[]): Legal[] =>
    things.map(({ id, text }) => ({ action, args: { target: id }, aliases: text ? { target: [text] } : undefined }));
  const ofKind = (...kinds: string[]) => controls.filter(({ kind }) => kinds.includes(kind));
  const clickable = [...ofKind('button', 'menu', 'item', 'area'), ...sight.actors.filter((actor) => actor.clickable)];
  const fields = ofKind('field');
  const actions = ownActions(sight);
  const legal: Legal[] = [
    ...sight.inputs.map((action) => ({ action: 'press', args: { action } })),
    ...sight.keys.map((key) => ({ action: 'press', args: { key } })),
    { action: 'press' },
    ...aimedAt('click', clickable),
    { action: 'click' },
    { action: 'point' },
    ...aimedAt('type', fields),
    ...(fields.length > 1 || sight.readsLetters ? [{ action: 'type' }] : []),
    ...aimedAt('slide', ofKind('slider', 'scroll')),
    ...Object.keys(actions).map((action) => ({ action })),
    { action: 'advance' },
    { action: 'restart', basis: null },
  ];
  const press = [
    sight.inputs.length > 0 && `action=${sight.inputs.join('|')}`,
    `key=${[...sight.keys, 'any key'].join('|')}`,
  ];
  const legalText = {
    press: press.filter(Boolean).join(' or '),
    click: clickable.length > 0 ? 'target=a control or clickable actor, or x y' : 'x y',
  };
  return { legal, legalText, actions };
}

export function requestFor(call: Call, sight: Sight): GodotRequest {
  const gameName = ownActions(sight)[call.action]?.gameName;
  if (gameName !== undefined) return { op: 'call', name: gameName, args: call.args };
  if (call.action === 'press') {
    const { action, key, with: others = [], frames } = call.args;
    const isAction = (name: string) => name.startsWith('ui_') || sight.inputs.includes(name);
    const actions = [action ?? (key === undefined && others.length === 0 ? 'ui_accept' : []), others.filter(isAction)];
    return {
      op: 'press',
      actions: actions.flat(),
      keys: [key ?? [], others.filter((name) => !isAction(name))].flat(),
      frames,
    };
  }
  if (call.action === 'advance') return { op: 'advance', frames: call.args.frames ?? SECOND };
  const { target } = call.args as { target?: string };
  if (call.action !== 'point' && sight.controls.some(({ id, disabled }) => disabled && id === target))
    throw new GameError('NOT_LEGAL', `${target} is disabled.`);
  return { op: call.action, ...call.args } as GodotRequest;
}
