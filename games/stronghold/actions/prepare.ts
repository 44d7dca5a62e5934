import { GameError, sleep, steadyNow, type Send } from 'gamehost/pack';
import { simulatorSettled } from '../battle/simulator.ts';
import type { Call } from '../plugin.js';
import { sceneOf, type Scene } from '../scene.ts';
import type { Ctx, State } from '../state.ts';
import { fitsOneFrame, type Frame, type Own } from '../wire.ts';

const ENTERING = new Set(['room.create', 'room.join']);
const LEAVING = new Set(['room.leave', 'g.leave']);

/** The server allows less of these than of other messages. */
const PACES = [
  { name: 'emote', gapMs: 1_100, types: /^g\.emote$/ },
  { name: 'heavy', gapMs: 550, types: /^(g\.watch|room\.(loadout|ownership|diy|spectate|setPlugins|skins))$/ },
];

/** `room_add_bot` is `room.addBot`, and `level_up` is `g.levelUp`. */
export function messageType(action: string): string {
  const camel = action.replace(/^room_/, '').replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return `${action.startsWith('room_') ? 'room' : 'g'}.${camel}`;
}

/** Most actions have the message's own fields. The rest get what only repeats the state filled in. */
export function frameOf(call: Call, { room, match, own }: Scene): Frame {
  const t = messageType(call.action);
  switch (call.action) {
    // The server takes these flags only as `true`.
    case 'room_create':
      return { t, ...call.args, test: call.args.test || undefined, train: call.args.train || undefined };
    case 'room_join':
    case 'room_spectate':
      return { t, code: call.args.code, testAck: call.args.testAck || undefined };
    case 'room_kick':
      return { t, ...call.args, playerId: room?.seats[call.args.seat]?.playerId };
    case 'room_content_ready':
    case 'room_consent':
      return { t, ...call.args, cs: room?.content?.cs };
    case 'room_reroll_setup':
    case 'info_ready':
      return { t, setupRevision: match?.setupRevision };
    case 'room_cancel_reroll':
    case 'reroll_vote':
      return { t, ...call.args, voteId: match?.rerollVote?.id };
    case 'band_focus':
      return { t, bandId: call.args.bandId ?? null };
    case 'choice':
      return { t, ...call.args, choiceId: match?.phase === 'PREP' ? own?.personalChoice?.id : undefined };
    case 'freeze':
      return { t };
    case 'move': {
      const { uid, row, col, dir } = call.args;
      return { t, uid, to: { area: 'board', row, col }, dir };
    }
    case 'bench':
    case 'arrange': {
      const { uid, idx = freeSlot(own?.hand ?? [], uid) } = call.args;
      return { t: 'g.move', uid, to: { area: 'hand', idx } };
    }
    case 'bond_group':
      return { t, ...call.args, setupRevision: match?.setupRevision };
    case 'send':
      return unknownFrame(call.args.type, call.args.fields);
    default:
      return { t, ...call.args };
  }
}

/** The hand fills from its end. A full one still has the slot of the piece's own summons. */
function freeSlot(hand: Own['hand'], uid: number): number {
  return hand.includes(null)
    ? hand.lastIndexOf(null)
    : Math.max(
        0,
        hand.findIndex((piece) => piece?.ownerUid === uid),
      );
}

function unknownFrame(t: string, fields = {}): Frame {
  if (t === 'hello' || t.startsWith('b.'))
    throw new GameError(
      'NOT_ALLOWED',
      `${t} is the pack's own to send: greetings and battle reports cannot be written by hand.`,
    );
  return { ...fields, t };
}

export async function prepare(ctx: Ctx, call: Call, state: State): Promise<Send> {
  const frame = frameOf(call, sceneOf(state));
  if (!fitsOneFrame(frame)) throw new GameError('TOO_LARGE', 'The server takes at most 64 KiB in one message.');
  if (ENTERING.has(frame.t)) await simulatorSettled(ctx);
  await keepPace(ctx, frame.t);
  // The server says nothing more about a room that was left, so the next read has to ask.
  if (LEAVING.has(frame.t)) ctx.live.needsResync = true;
  if (frame.t.startsWith('room.')) delete ctx.live.frames?.['m.result'];
  return { send: frame };
}

async function keepPace(ctx: Ctx, type: string): Promise<void> {
  const pace = PACES.find(({ types }) => types.test(type));
  if (!pace) return;
  const early = (ctx.live.pacedAt?.[pace.name] ?? 0) + pace.gapMs - steadyNow();
  if (early > 0) await sleep(Math.min(early, pace.gapMs));
  ctx.live.pacedAt = { ...ctx.live.pacedAt, [pace.name]: steadyNow() };
}
