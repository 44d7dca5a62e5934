import { playMatch, type Order } from './referee.ts';
import type { Line } from '../run.ts';

/** A lane: a child process that plays the matches that it is sent, several at once. */

export type ToLane = { id: number; order: Order };
/** An empty message is a heartbeat. */
export type FromLane = { id?: number; lines?: Line[] };

const BEAT_MS = 5_000;

const send = (message: FromLane) => void process.send?.(message);
process.on('message', ({ id, order }: ToLane) => void playMatch(order).then((lines) => send({ id, lines })));
process.on('disconnect', () => process.exit());
setInterval(() => send({}), BEAT_MS);
