import { GameError } from '../protocol/errors.ts';
import { quote } from '../util/text.ts';
import type { GameFault } from './player.ts';
import type { TerminalReply, TerminalRequest, TerminalScreen } from './terminal.ts';
import type { Verdict } from './view.ts';

interface Requester {
  request<Reply>(frame: unknown): Promise<Reply>;
}

/** What the player's own Ctrl-C or Ctrl-\ sends, or the owner's kill. */
const ASKED_TO_END = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'];

/** The screen of a `terminal` link, after a request that is no decision of the player's. Default: a look. */
export async function terminalScreen(
  link: Requester,
  request: TerminalRequest = { look: true },
): Promise<TerminalScreen> {
  const reply = await link.request<TerminalReply>(request);
  if (reply.error) throw new GameError(reply.error.code, reply.error.message);
  // The host learns from a look that the game is over.
  return reply.exit && !('look' in request) ? terminalScreen(link) : reply;
}

/** What a `terminal` link's receipt says of an action: whether its keys were typed. */
export function terminalVerdict(receipt: TerminalReply): Verdict {
  if (receipt.error)
    return { outcome: receipt.error.code === 'BAD_ARGUMENTS' ? 'refused' : 'unknown', ...receipt.error };
  const { keys = 0, left = 0, stoppedAt } = receipt.typed ?? {};
  if (left === 0) return { outcome: 'done' };
  const [code, why] = receipt.exit
    ? ['GAME_ENDED', 'The game ended']
    : stoppedAt
      ? ['INTERRUPTED', `Typing stopped at ${quote(stoppedAt)}`]
      : ['LINK_TIMEOUT', 'The time was up'];
  return { outcome: keys > 0 ? 'partial' : 'refused', code, message: `${why} after ${keys} of ${keys + left} keys.` };
}

/** For `ctx.fault`, if the program has crashed or ended with an error code. */
export function terminalFault({ exit, lines, rows }: TerminalScreen): GameFault | undefined {
  if (!exit || exit.code === 0 || exit.code === 130 || ASKED_TO_END.includes(exit.signal ?? '')) return undefined;
  return {
    kind: exit.signal ? 'crash' : 'error',
    message: `The game's program ${exit.signal ? `was killed by ${exit.signal}` : `exited with code ${exit.code}`}.`,
    stack: (lines.length > 0 ? lines : rows).filter(Boolean).slice(-30).join('\n'),
  };
}
