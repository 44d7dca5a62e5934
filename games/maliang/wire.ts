import { GameError, steadyNow, type Context, type Oddity } from 'gamehost/pack';
import type { Fields, Place, Tile, WireState } from './fields.ts';
import type { Call, Settings } from './plugin.js';
import { readable, type WireAction, type WireElement } from './shapes.ts';

/** Every frame that this pack can send. The game obeys many more, which no player could, and they have no place here. */
export type Request =
  | { op: 'state' | 'actions' | 'inject' | 'reset_budget' | typeof SYNC }
  | { op: 'access'; texts: true }
  | { op: 'screencap'; wire: true; max_dim: number; quality: number }
  | { op: 'do'; action: string }
  | { op: 'say'; text: string };

export interface Reply {
  ok: boolean;
  op?: string;
  error?: string;
  state?: WireState;
  actions?: WireAction[];
  elements?: WireElement[];
  execution?: string;
  execution_reason?: string;
  settled?: boolean;
  settle_reason?: Record<string, unknown>;
  fed?: boolean;
  pending?: number;
  w?: number;
  h?: number;
  jpg_b64?: string;
}

/** One look at the game. */
export interface World {
  state: WireState;
  actions: WireAction[];
  /** The labels on the screen. */
  texts: string[];
  /** Where things stand, by element id. */
  tiles: Record<string, Tile>;
  /** The loading picture is up. It swallows every tap, also once the state says that the world is ready. */
  isCovered: boolean;
  odd: Oddity[];
  /** When it was read, so that a pure `judge` can tell how long nothing has happened. */
  at: number;
}

export interface Types {
  call: Call;
  settings: Settings;
  state: World;
  frame: Reply;
  live: {
    last: Fields;
    /** The fields just before the latest action. */
    beforeAction: Fields;
    namingSince: number;
  };
  saved: { world: string; paths: Record<string, number>; unsettled: number; named: number; scenes: string[] };
}

export type Ctx = Context<Types>;

/** Only replies that the game had put off cross to a new connection, so any unknown op's echo marks their end. */
const SYNC = 'sync-gamehost';

export async function skipInheritedReplies(ctx: Ctx): Promise<void> {
  const match = { error: `unknown op: ${SYNC}` };
  await ctx.link().request({ op: SYNC } satisfies Request, { match, timeoutMs: ctx.settings.reply_seconds * 1000 });
}

export async function ask(ctx: Ctx, request: Request, extraMs = 0): Promise<Reply> {
  const timeoutMs = ctx.settings.reply_seconds * 1000 + extraMs;
  const reply = await ctx.link().request<Reply | null>(request, { timeoutMs });
  if (reply && (!reply.ok || reply.op === request.op)) return reply;
  // Replies carry no id, so after one that is out of place no later one can be trusted.
  await ctx.link().close();
  throw new GameError('BAD_FRAME', `The game answered ${request.op} with a reply to something else.`);
}

/** The three requests leave together, because the game serves its port once per drawn frame. */
export async function look(ctx: Ctx): Promise<World> {
  const [snapshot, listed, access] = await Promise.all([
    ask(ctx, { op: 'state' }),
    ask(ctx, { op: 'actions' }),
    ask(ctx, { op: 'access', texts: true }),
  ]);
  if (listed.error === 'unknown op: actions')
    throw new GameError('GAME_VERSION', 'This build of maliang is too old: it lists no actions.');
  if (!snapshot.ok || !Array.isArray(listed.actions))
    throw new GameError(
      'BAD_FRAME',
      `The game gave no state: ${snapshot.error ?? listed.error ?? 'it listed no actions'}`,
    );
  const {
    state,
    actions,
    elements = [],
    odd,
  } = readable({ state: snapshot, actions: listed.actions, elements: access.elements });
  const isCovered = elements.some(({ id }) => id.startsWith('ui:/root/Loading/'));
  const offered = (wire: WireAction): WireAction => {
    // Where the game has not said, it is left to refuse.
    const enabled = wire.enabled !== false;
    return enabled && isCovered
      ? { ...wire, enabled: false, reason_disabled: 'loading_picture' }
      : { ...wire, enabled };
  };
  return {
    state,
    actions: captioned(actions, elements).map(offered),
    texts: elements.filter(({ kind }) => kind === 'text').map(({ label }) => label),
    tiles: Object.fromEntries(elements.flatMap(({ id, world }) => (world?.tile ? [[id, world.tile]] : []))),
    isCovered,
    odd,
    at: steadyNow(),
  };
}

/** The game does not label a control whose words are a node of their own. That node's path begins with the control's. */
export function captioned(actions: WireAction[], elements: WireElement[]): WireAction[] {
  const texts = elements.filter(({ kind }) => kind === 'text');
  return actions.map((wire) => {
    const inside = `${wire.action_id.replace(/^press:btn:/, 'ui:')}/`;
    const captions = texts.filter(({ id }) => id.startsWith(inside)).map(({ label }) => label);
    return captions.length > 0 ? { ...wire, captions } : wire;
  });
}

/** `world_id` cannot tell, since it is empty in an offline world too. */
export function placeOf({ state, actions }: Pick<World, 'state' | 'actions'>): Place {
  if ((state.fsm_state ?? state.npc_count) !== undefined) return 'world';
  if ((state.onboarding_page ?? state.onboarding_chat_busy) !== undefined) return 'onboarding';
  return actions.length > 0 ? 'menu' : 'loading';
}
