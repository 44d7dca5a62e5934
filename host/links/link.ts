import type { OpenOptions } from '../../core/pack/index.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import type { Delivery } from '../../core/play/ports.ts';
import type { ProcessExit } from './process-exit.ts';

export interface Outgoing {
  frame: unknown;
  /** A player's action, which is never sent twice. */
  action?: boolean;
  /** What the player asked for, for a recording. */
  call?: CheckedCall;
  /** A later frame of the action before. */
  continues?: boolean;
  /** False for a frame that gets no reply. Its receipt comes when it has been written. */
  paired: boolean;
  match?: Record<string, unknown>;
}

export interface LinkEvents {
  /** A frame that answers no pending request. The promise ends when the pack has dealt with it. */
  frame(frame: unknown): Promise<void>;
  /** With `exit`, a program has ended by itself. */
  closed(reason: string, code?: number, exit?: ProcessExit): void;
}

/** One connection to a game, or a recording that stands in for it. */
export interface HostLink {
  readonly isOpen: boolean;
  readonly pairs: boolean;
  /** The game has sent something in which the link's framing has found no end. */
  readonly isMidFrame?: boolean;
  /** HTTP only: a request has used a new socket, so the game may have been replaced unnoticed. */
  mayBeAnother?: boolean;
  open(options: OpenOptions): Promise<void>;
  exchange(outgoing: Outgoing): Delivery;
  close(reason: string): void;
}

/** An address for a message: a URL may hold a password or a token. */
export function shownAddress(address: string): string {
  return address.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
}
