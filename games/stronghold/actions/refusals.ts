import { quote } from 'gamehost/pack';
import type { Refusal } from '../wire.ts';

/** The server's own text is Chinese and fixed per code. */
const MEANINGS = new Map(
  Object.entries({
    BAD_MSG: 'The server does not take this message',
    RATE: 'Too many requests or rooms; try again in a moment',
    INTERNAL: 'The server failed or is full',
    NOT_IN_ROOM: 'You are in no room',
    ROOM_NOT_FOUND: 'No room has this code; ask its host for it again',
    ROOM_FULL: 'The room has no free place, or is a solo room',
    ROOM_STARTED: 'The room is in a match; spectate, or try again after it',
    NOT_HOST: 'Only the host may do this',
    NOT_READY: 'Another player is not ready',
    WRONG_PHASE: 'It is not the time for this',
    NO_FUNDS: 'You cannot pay for it',
    MAX_LEVEL: 'The shop is at its top level',
    HAND_FULL: 'Your hand is full; sell or deploy something first',
    BOARD_FULL: 'You cannot deploy more operators',
    BAD_TILE: 'The piece may not stand there; choose another tile',
    BAD_TARGET: 'That target does not fit, or is gone',
    SOLD_OUT: 'It has been taken; choose another',
    NOT_YOUR_TURN: 'Wait for your turn',
    ALREADY: 'You have done this already',
    TEMP_NOT_EMPTY: 'Empty the overflow first',
    ELIMINATED: 'You are out of the match',
    SPECTATOR: 'A spectator cannot act',
    CONTENT_NOT_READY: 'The room is modded, and a player has not sent room_content_ready',
    TEST_CONFIRM: 'It is a test room; pass testAck to enter it',
    TEST_DISABLED: 'This server has no test rooms',
    TEST_FORBIDDEN: 'This is not a test room',
    TRAIN_DISABLED: 'This server has training rooms switched off; create the room without train',
  }),
);

export function refusalText({ code, msg, detail }: Refusal): string {
  const meaning = MEANINGS.get(code) ?? `The server says ${quote(msg ?? code)}`;
  return `${meaning}${detail ? ` (${quote(detail)})` : ''}.`;
}
