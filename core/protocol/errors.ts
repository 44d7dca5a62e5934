/** Every code that the host itself gives, with what to do next. docs/errors.md is tested against it. */
export const NEXT_STEP = {
  USAGE: 'Correct the call and send it again.',
  BAD_ARGUMENTS: 'Correct the arguments and send it again.',
  BAD_CONDITION: 'Conditions are CEL over section.key; guard a part that may be absent with has(view.section).',
  BAD_FILE: 'Correct the file and try again.',
  BAD_SETTING: 'Ask the person to correct the setting.',
  TOO_LARGE: 'Keep within the limit, and try again.',
  UNKNOWN_GAME: 'Call games for the list.',
  UNKNOWN_ACTION: 'Call guide for the actions.',
  NOT_FOUND: 'Ask for one that exists.',
  NOT_SUPPORTED: 'Do without it.',
  NOT_ALLOWED: 'Ask the person if it is needed.',
  NOT_LEGAL: 'Choose a legal action.',
  STALE: 'Decide again from this view.',
  ID_REUSED: 'Use a new id for a new action.',
  EXPECT_FAILED: 'Decide again from this view.',
  REVEALED: 'Decide again from this view, or pass blind.',
  SKIPPED: 'Decide again from this view.',
  STOPPED: 'Observe before you go on.',
  BUSY: 'Call wait for its outcome.',
  WAIT_TIMEOUT: 'Act, or wait again if the game is moving.',
  LEASE_HELD: 'Watch with observe or wait, and try again later.',
  HIDDEN: 'Use your own seat, or look when the match is over.',
  TAKEN_OVER: 'Ask the person to hand the game back.',
  HALTED: 'Observe, see whether it happened, then call control with op resolve.',
  NOT_OBSERVED: 'Call observe first.',
  NO_VERDICT: 'Observe, see whether it happened, then call control with op resolve.',
  HOST_RESTARTED: 'Observe before you go on; review shows what became of each action.',
  HOST_UNAVAILABLE: 'Ask the person to run the doctor.',
  LEDGER_FAILED: 'Ask the person to check the disk, then try again.',
  NOT_CONNECTED: 'Start the game or correct what stops it, or ask the person to; then try again.',
  LINK_LOST: 'Observe to connect again.',
  LINK_TIMEOUT: 'Check that the game is not frozen, then observe.',
  BAD_FRAME: 'Observe to try again; if it lasts, the game and the pack do not fit.',
  REPLAY_DIFFERS: 'Send what the recording holds, or record again.',
  ENDPOINT_TAKEN: 'Use that seat.',
  SETTINGS_CONFLICT: 'Use the same settings, or close the seat with control first.',
  GAME_VERSION: 'Ask the person for a version of the game or the pack that fits.',
  HOST_VERSION: 'Ask the person for a version of gamehost or the pack that fits.',
  BAD_PACK: 'Ask the person to check the pack.',
  LOCK_MISMATCH: 'Ask the person to restore the pack, or to pack it again.',
  UNTRUSTED: 'Ask the person whether to trust the pack.',
  PACK_FAILED: 'Try again; if it lasts, tell the person.',
  BAD_SAVE: 'Call control with op reset to put it aside and begin anew.',
  FLOW_UNAVAILABLE: 'List the flows to see what can run now.',
  FLOW_FAILED: 'Decide again from this view.',
  GAME_FAULT: 'Tell the person; the fault is in the game.',
  LAUNCH_FAILED: 'Ask the person to start the game.',
  UNAUTHORIZED: 'Ask the person for a valid token.',
  INTERNAL: 'Tell the person; the log in the home folder has the details.',
} as const;

export type ErrorCode = keyof typeof NEXT_STEP;

/** A failure with a stable code. Thrown by a hook, its code and message reach the caller as they are. */
export class GameError extends Error {
  override name = 'GameError';
  readonly code: string;
  readonly detail: Record<string, unknown>;

  constructor(code: string, message: string, detail: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.detail = detail;
  }
}

export function fault(code: ErrorCode, message: string, detail?: Record<string, unknown>): GameError {
  return new GameError(code, message, detail);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Packs load their own copy of the class, so the name decides. */
export function isGameError(error: unknown): error is GameError {
  return error instanceof Error && error.name === 'GameError';
}

export function asGameError(error: unknown, code: ErrorCode = 'INTERNAL'): GameError {
  return isGameError(error) ? error : fault(code, messageOf(error));
}

/** The cause and, for the host's own codes, the next step. */
export function explain(error: { code: string; message: string }): string {
  const cause = /[.?!]$/.test(error.message) ? error.message : `${error.message}.`;
  const next = Object.hasOwn(NEXT_STEP, error.code) ? NEXT_STEP[error.code as ErrorCode] : '';
  // A command that passes on the host's reply has the next step in it already.
  return cause.endsWith(next) ? cause : `${cause} ${next}`;
}
