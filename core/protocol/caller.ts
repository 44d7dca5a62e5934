import type { Permits } from '../play/permissions.ts';

/** Who is calling a seat, for the length of one call. */
export interface Caller {
  /** The same for every call of one client. */
  id: string;
  name: string;
  /** A shell command with no name: it has been shown nothing, and holds the lease only while it runs. */
  anonymous?: boolean;
  /** The owner at the console, who may play during a takeover. */
  person?: boolean;
  /** May never play, so it must not cause a read that has side effects either. */
  watchOnly?: boolean;
  json?: boolean;
  permits: Permits;
  signal: AbortSignal;
  /** When the call must return, finished or not. */
  deadline: number;
  progress(text: string): void;
}

/** Unnamed commands cannot be told apart, so what one leaves to be collected belongs to them all. */
export function mailboxOf(caller: Pick<Caller, 'id' | 'anonymous'>): string {
  return caller.anonymous ? 'anonymous' : caller.id;
}
