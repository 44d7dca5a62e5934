import { quote, sameJson, steadyNow } from 'gamehost/pack';
import { refusalText } from '../actions/refusals.ts';
import { hearOfBattle } from '../battle/duties.ts';
import { noteEmote, noteFrame, noteNoRoom } from '../review/log.ts';
import type { Ctx } from '../state.ts';
import type { Frame, Frames, Match, Refusal, Room } from '../wire.ts';
import { mendFrame } from './shapes.ts';

/** Drawing data and plain answers; `welcome` holds the token. */
const NOT_KEPT = new Set(['b.snap', 'b.ev', 'pong', 'ok', 'welcome']);
const TYPE_NAME = /^[a-z][\w.]{0,39}$/i;
const STATE_TYPES = /^(room\.(state|closed)|m\.(public|private|result))$/;
const TYPES_KEPT = 40;

export function receiveFromGame(ctx: Ctx, sent: Frame): void {
  if (NOT_KEPT.has(sent.t) || !TYPE_NAME.test(sent.t)) return;
  const frames = (ctx.live.frames ??= {});
  const { frame, odd } = mendFrame(sent, frames);
  if (odd.length > 0 || ctx.live.odd?.[frame.t]) ctx.live.odd = { ...ctx.live.odd, [frame.t]: odd };
  // A progress report that the server refuses would be refused every second.
  if (frame.t === 'error' && sameJson(frame, frames.error)) return;
  dropOutdated(ctx, frames, frame);
  const isOfPastMatch = frame.t === 'm.public' && frame.phase === 'RESULT' && !frames['room.state']?.inMatch;
  const isKept = frame.t in frames || STATE_TYPES.test(frame.t) || Object.keys(frames).length < TYPES_KEPT;
  if (!isOfPastMatch && isKept) frames[frame.t] = frame;
  if (frame.t === 'm.public') ctx.live.matchHeardAt = Date.now();
  tell(ctx, frames, frame);
  noteFrame(ctx, frame.t);
  hearOfBattle(ctx, frame);
}

function forget(frames: Frames, types: RegExp): void {
  for (const type of Object.keys(frames)) if (types.test(type)) delete frames[type];
}

function dropOutdated(ctx: Ctx, frames: Frames, frame: Frame): void {
  const [room, match] = [frames['room.state'], frames['m.public']];
  if (frame.t === 'room.closed') {
    forget(frames, /^/);
    noteNoRoom(ctx);
  } else if (frame.t === 'room.state') {
    const next = frame as Frame & Room;
    delete frames['room.closed'];
    if (room && room.code !== next.code) forget(frames, /^/);
    else if (room?.inMatch && !next.inMatch) forget(frames, /^(b\.|m\.(?!result$))/);
    else if (next.inMatch && !room?.inMatch) delete frames['m.result'];
    if (!next.inMatch) ctx.live.reports = [];
  } else if (frame.t === 'm.public' && match) {
    const next = frame as Frame & Match;
    if (next.round !== match.round) forget(frames, /^(m\.field|m\.unitStats|b\.pool|error)$/);
  }
}

function tell(ctx: Ctx, frames: Frames, frame: Frame): void {
  // The server writes players' names into these, so they are quoted too.
  if (frame.t === 'm.toast' || frame.t === 'm.ticker') ctx.event(`notice ${quote(String(frame.text))}`);
  if (frame.t === 'room.closed') ctx.event(`You are out of the room: ${quote(String(frame.reason))}.`);
  if (frame.t === 'error') ctx.event(`The server refused a frame. ${refusalText(frame as Frame & Refusal)}`);
  if (frame.t !== 'm.emote') return;
  const speaker = frames['room.state']?.seats.find((seat) => seat?.playerId === frame.playerId);
  noteEmote(ctx, String(frame.playerId), String(frame.id));
  if (frame.playerId === ctx.live.playerId) ctx.live.pacedAt = { ...ctx.live.pacedAt, emote: steadyNow() };
  else ctx.event(String(frame.id), speaker?.name ?? 'someone');
}
