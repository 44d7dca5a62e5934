import type { GameFault } from '../pack/player.ts';
import { LIMITS } from '../protocol/limits.ts';
import { oneLine, printable, shorten } from '../util/text.ts';

const OPENINGS = { error: 'The game hit an error', crash: 'The game crashed', hang: 'The game hung' };
const MESSAGE_CHARS = 1_000;
const PLACE_CHARS = 160;

/** Secrets must be hidden first, since a cut could split one. */
export function boundedFault({ kind, message, stack }: GameFault): GameFault {
  return {
    kind: Object.hasOwn(OPENINGS, kind) ? kind : 'error',
    message: printable(shorten(message, MESSAGE_CHARS)),
    stack: printable(shorten(stack ?? '', LIMITS.eventChars)),
  };
}

export function isSameFault(one: GameFault, other: GameFault): boolean {
  return one.kind === other.kind && one.message === other.message && one.stack === other.stack;
}

/** One line, with the first place that the stack names. */
export function faultLine({ kind, message, stack = '' }: GameFault): string {
  const place = stack.split('\n').find((line) => /:\d+/.test(line) && !message.includes(line.trim()));
  return `${OPENINGS[kind]}: ${oneLine(message)}${place ? ` [${shorten(place.trim(), PLACE_CHARS)}]` : ''}`;
}

export function faultReport({ kind, message, stack }: GameFault): string {
  return [`${OPENINGS[kind]}: ${message}`, stack].filter(Boolean).join('\n');
}
