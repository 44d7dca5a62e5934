import { actionName, declaredAction, isObject, quote, randomId, textOf, steadyNow } from 'gamehost/pack';
import type { Ctx, Force, Registered } from './types.ts';

type Data = Record<string, unknown>;

export const MOST_ACTIONS = 200;
const NAME_CHARS = 1_000;
const GAME_CHARS = 100;
const UNNAMED = 'a game without a name';
const QUERY_CHARS = 4_000;
/** Games change a schema by unregistering its action and registering it again, which must not end a force. */
const REREGISTER_MS = 1_000;

/** Optional fields come absent, as null, or from Lua as an empty table. */
export function text(value: unknown, length?: number): string {
  return typeof value === 'object' && Object.keys(value ?? {}).length === 0 ? '' : textOf(value ?? '', length);
}

/** Lua writes a list with holes as an object. */
function listOf(value: unknown): unknown[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' ? Object.values(value ?? {}) : [];
}

function isName(value: unknown): value is string {
  return typeof value === 'string' && value.length <= NAME_CHARS;
}

export function choicesOf(force: Force, actions: Registered[]): Registered[] {
  return actions.filter(({ name }) => force.names.includes(name));
}

function startup(ctx: Ctx): void {
  if (ctx.live.actions?.length) {
    ctx.saved.restarts = (ctx.saved.restarts ?? 0) + 1;
    ctx.report('reset');
  }
  ctx.live.actions = [];
  delete ctx.saved.force;
  const session = { sessionId: ctx.seat, characterId: 'agent', displayName: 'Agent' };
  ctx.link().send({ command: 'startup', data: { session } });
}

function register(ctx: Ctx, data: Data): void {
  const actions = new Map(ctx.live.actions?.map((action) => [action.name, action]));
  const leftOut: string[] = [];
  for (const { name, description, schema } of listOf(data.actions).filter(isObject)) {
    const spec = declaredAction('write', description, schema);
    if (isName(name)) actions.delete(name);
    if (isName(name) && spec && actions.size < MOST_ACTIONS) actions.set(name, { name, key: actionName(name), spec });
    else leftOut.push(quote(text(name, 64)));
  }
  ctx.live.actions = [...actions.values()];
  ctx.live.leftOut = (ctx.live.leftOut ?? 0) + leftOut.length;
  if (leftOut.length > 0)
    ctx.event(`Actions left out, as malformed, too large or too many: ${text(leftOut.join(', '), 400)}`);
  const { force } = ctx.saved;
  if (force?.orphanedAt === undefined) return;
  if (steadyNow() - force.orphanedAt > REREGISTER_MS) delete ctx.saved.force;
  else if (choicesOf(force, ctx.live.actions).length > 0) delete force.orphanedAt;
}

function unregister(ctx: Ctx, data: Data): void {
  const [names, before] = [new Set(listOf(data.action_names)), ctx.live.actions ?? []];
  ctx.live.actions = before.filter(({ name }) => !names.has(name));
  const { force } = ctx.saved;
  if (force && choicesOf(force, before).length > 0 && choicesOf(force, ctx.live.actions).length === 0)
    force.orphanedAt = steadyNow();
}

function openForce(ctx: Ctx, data: Data): void {
  ctx.saved.force = {
    id: randomId(),
    game: (ctx.live.game ??= UNNAMED),
    query: text(data.query, QUERY_CHARS),
    state: text(data.state),
    names: listOf(data.action_names).filter(isName).slice(0, MOST_ACTIONS),
    ephemeral: data.ephemeral_context === true,
  };
}

/** A force from an earlier connection stands only if this is the same game. */
function meet(ctx: Ctx, game: string): void {
  ctx.live.game = game;
  const { force } = ctx.saved;
  if (force?.game === game) force.carried = true;
  else delete ctx.saved.force;
}

/** Whatever is malformed or unknown is dropped, as the protocol's own server does. */
export function receive(ctx: Ctx, frame: unknown): void {
  if (!isObject(frame)) return;
  const { command } = frame;
  const data = isObject(frame.data) ? frame.data : {};
  const now = steadyNow();
  if (now - (ctx.live.heardAt ?? 0) > ctx.settings.quiet_ms) ctx.live.talkingSince = now;
  ctx.live.heardAt = now;
  if (ctx.live.game === undefined && typeof frame.game === 'string') meet(ctx, text(frame.game, GAME_CHARS));

  if (command === 'startup') startup(ctx);
  else if (command === 'actions/register') register(ctx, data);
  else if (command === 'actions/unregister') unregister(ctx, data);
  else if (command === 'actions/force') openForce(ctx, data);
  else if (command === 'context' && text(data.message)) ctx.event(text(data.message));
  else if (command === 'speech/started' && text(data.text)) ctx.event(text(data.text), text(data.speaker) || 'Someone');
}
