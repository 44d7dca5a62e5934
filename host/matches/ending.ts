import type { Verdict, View } from '../../core/pack/view.ts';
import { section } from '../../core/pack/view-helpers.ts';
import { canonical } from '../../core/util/json.ts';
import { anyOf } from '../../core/util/patterns.ts';
import { shorten } from '../../core/util/text.ts';
import type { FramingSpec } from '../../schemas/types/manifest.js';
import { howItEnded, type ProcessExit } from '../links/process-exit.ts';

/** What is shown of a game whose program has ended. */

const LINES_SEARCHED = 40;
const LINES_SHOWN = 15;
const LINE_CHARS = 300;
const NEW_GAME = {
  description: "Start the game's program again, for a new game.",
  kind: 'write',
} as const;

/** The last lines of an output, without the replies that the pack has already made its view from. */
export function lastWords(output: string, replies: unknown[] = [], framing?: FramingSpec): string {
  const known = new Set(
    replies.flatMap((reply) => (typeof reply === 'string' ? linesOf(reply, framing) : canonical(reply))),
  );
  return linesOf(output, framing)
    .slice(-LINES_SEARCHED)
    .filter((line) => !known.has(line) && !known.has(asCanonical(line)))
    .slice(-LINES_SHOWN)
    .map((line) => shorten(line, LINE_CHARS))
    .join('\n');
}

/** The host's action that begins the next game, under a name that the pack does not use. */
export function newGameAction(declared: object = {}): string {
  let name = 'new_game';
  while (Object.hasOwn(declared, name)) name += '_anew';
  return name;
}

/**
 * `last` is the game's own view: as it ended if `isFinal`, else as it was last read. `action` is the host's, and
 * `packsStart` the pack's own way to a new game, which then does the same.
 */
export function endedView(
  exit: ProcessExit,
  last: View | undefined,
  isFinal: boolean,
  action: string,
  packsStart?: string,
): View {
  const { sections = {}, match } = last ?? {};
  const isOld = !isFinal && Object.keys(sections).length > 0;
  const ended = section({
    how: `The game's program ${howItEnded(exit)}.${isOld ? ' The rest of this view is the last one read before that.' : ''}`,
    exit_code: exit.code === null ? undefined : { data: exit.code },
    stdout: exit.stdout || undefined,
    stderr: exit.stderr || undefined,
    next: `The action ${action} starts a new game.`,
  });
  return {
    status: 'over',
    basis: 'ended',
    sections: { ...sections, [sections.ended ? 'program_ended' : 'ended']: ended },
    legal: [action, ...(packsStart ? [packsStart] : [])].map((name) => ({ action: name, basis: null })),
    match: isFinal ? match : undefined,
    actions: { [action]: NEW_GAME },
    paused: `the game has ended. The action ${action} starts a new one.`,
  };
}

/**
 * For an action that the program ended on. A signal may come at any moment, so it does not tell whether the action
 * arrived. That matters only if the game may live on behind the program.
 */
export function verdictOf(exit: ProcessExit, endsWithProgram: boolean): Verdict {
  const message = `The game's program ${howItEnded(exit)} after it was sent this action`;
  if (exit.code === 0) return { outcome: 'done', message: `${message}.`, unverified: true, revealed: true };
  return exit.signal && !endsWithProgram
    ? { outcome: 'unknown', code: 'NO_VERDICT', message: `${message}, before the effect showed.` }
    : { outcome: 'partial', code: 'GAME_ENDED', message: `${message}, before the effect showed.` };
}

/** A prompt or a delimiter ends a line too, or it would join a reply to the one after it. */
function linesOf(text: string, { type, prompt = '', delimiter = '', midLine }: Partial<FramingSpec> = {}): string[] {
  const marks = anyOf([type === 'prompt' ? prompt : delimiter].flat());
  const start = type === 'prompt' && !midLine ? '^' : '';
  const broken = marks ? text.replace(new RegExp(`${start}(?:${marks})+`, 'gm'), '\n') : text;
  return broken.split(/\r?\n/).filter((line) => line.trim());
}

function asCanonical(line: string): string {
  try {
    return canonical(JSON.parse(line));
  } catch {
    return line;
  }
}
