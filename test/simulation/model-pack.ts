/** The pack of the model game. Both ports use its view and its verdicts, and a real runner runs its hooks. */

export const ACTION_MS = 3_000;
export const READ_MS = 1_000;
export const LINK = { type: 'ws-server', address: 'model', pair: { id: '/id' }, timeoutMs: READ_MS };

const input = { properties: { token: { type: 'string' }, reveals: { type: 'boolean' } }, required: ['token'] };

export function manifestOf({ kind, pushes }) {
  return {
    id: 'model',
    links: kind === 'saved' ? undefined : { main: LINK },
    read: { mode: pushes ? 'push' : 'poll', intervalMs: 150 },
    actions: { play: { description: 'Play', kind: 'write', timeoutMs: ACTION_MS, input } },
  };
}

/** Names a state in full. The view's basis leaves out the world, so only the host's own count tells two apart. */
export function placeOf({ world, version }) {
  return `${world}:${version}`;
}

export function savedState(tokens = []) {
  return { world: 0, version: tokens.length };
}

export function viewOf({ namesMatches }, seat, state) {
  return {
    status: state.busy ? 'busy' : 'turn',
    basis: state.version,
    match: namesMatches ? { id: state.world } : undefined,
    sections: { model: { rows: [{ key: 'place', data: `${seat} ${placeOf(state)}` }] } },
    legal: state.busy ? [] : [{ action: 'play' }],
  };
}

/** A frame says which state it was prepared on, for the referee. */
export function frameOf({ token }, { world, version, link }) {
  return { token, on: { world, version, link } };
}

export function judge({ kind, referee }, { call: { args }, before, receipt, after }) {
  if (receipt.error) return { outcome: 'refused', code: receipt.error };
  // As with a real game, a later action, a restart or a new world changes so much that it looks like the effect.
  const isNoEarlier = (token) => referee.orders.get(token).write >= referee.orders.get(args.token).write;
  const shows =
    after && (after.recent.some(isNoEarlier) || after.instance !== before.instance || after.world !== before.world);
  return kind === 'receipt' || shows ? { outcome: 'done', revealed: args.reveals } : undefined;
}

/** The hooks for one runner. `isFirst` says that the host has heard of no world yet. */
export function modelPack(world, isFirst) {
  const { referee } = world;
  let known;
  // A runner that has lost its memory cannot rule out a new world, so it reports one.
  const notice = (ctx, now) => {
    if (now !== (ctx.live.world ?? known)) {
      if ((ctx.live.world ?? known) !== undefined || !isFirst()) ctx.report('reset');
      ctx.event(`${ctx.seat} ${now}`);
    }
    ctx.live.world = known = now;
  };
  const shared = {
    view(state, { seat }) {
      referee.given.add(`${seat} ${placeOf(state)}`);
      return viewOf(world, seat, state);
    },
    ...(world.concludes && { concluded() {} }),
  };
  if (world.kind === 'saved') {
    return {
      ...shared,
      read: ({ saved }) => savedState(saved.tokens),
      prepare({ saved }, { args }, state) {
        referee.orders.get(args.token).preparedOn = state;
        (saved.tokens ??= []).push(args.token);
        return { outcome: 'done', revealed: args.reveals };
      },
    };
  }
  return {
    ...shared,
    receive(ctx, frame) {
      if (frame.newWorld) notice(ctx, frame.newWorld);
    },
    async read(ctx) {
      const { state } = await ctx.link().request({});
      notice(ctx, state.world);
      return state;
    },
    ...(world.hasLease && { control: (ctx) => ctx.link().request({ lease: true }) }),
    prepare: (_, { args }, state) => ({ send: frameOf(args, state) }),
    judge: (step) => judge(world, step),
  };
}
