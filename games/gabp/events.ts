import { textOf } from 'gamehost/pack';
import type { Attention, Ctx } from './types.ts';
import { fieldsOf, listOf } from './wire.ts';

const PAYLOAD_CHARS = 2_000;
const SAMPLES = 5;

/** Undefined unless the item is open. */
export function attentionOf(item: unknown): Attention | undefined {
  const {
    attentionId: id,
    state,
    severity,
    summary,
    blocking,
    stateInvalidated,
    causalMethod,
    sample,
  } = fieldsOf(item);
  if (typeof id !== 'string' || state === 'cleared') return undefined;
  const entries = listOf(sample).slice(0, SAMPLES).map(fieldsOf);
  return {
    id,
    severity: textOf(severity ?? 'attention', 20),
    summary: textOf(summary ?? '', 1_000),
    blocking: blocking === true,
    stateInvalidated: stateInvalidated === true,
    cause: textOf(causalMethod ?? '', 100) || undefined,
    sample: entries.map(({ level, message }) => `${textOf(level ?? 'log', 20)}: ${textOf(message ?? '', 400)}`),
  };
}

function noteAttention(ctx: Ctx, payload: unknown): void {
  const item = attentionOf(payload);
  if (item || fieldsOf(payload).attentionId === ctx.live.attention?.id) ctx.live.attention = item;
}

/** The first number may be any, because a mod counts the events that it sent before we subscribed. */
function missedBefore(ctx: Ctx, channel: string, seq: unknown): number {
  if (typeof seq !== 'number' || !ctx.live.mod?.subscribed.includes(channel)) return 0;
  const last = ctx.live.lastSeq?.[channel];
  ctx.live.lastSeq = { ...ctx.live.lastSeq, [channel]: seq };
  return typeof last === 'number' ? seq - last - 1 : 0;
}

export function receive(ctx: Ctx, frame: unknown): void {
  const { type, channel, seq, payload } = fieldsOf(frame);
  if (type !== 'event' || typeof channel !== 'string') return;
  if (channel.startsWith('attention/')) return noteAttention(ctx, payload);
  const missed = missedBefore(ctx, channel, seq);
  const gap = missed > 0 ? ` (${missed} before it never came)` : '';
  ctx.event(`${textOf(channel, 100)}${gap}: ${textOf(payload, PAYLOAD_CHARS)}`);
}
