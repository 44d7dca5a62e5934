import { GameError, isObject, type HttpReply, type HttpRequest, type Link, type Verdict } from 'gamehost/pack';
import { hasOldShape, mendGame } from './shape.ts';
import type { Game } from './state.ts';

export const STATE_PATH = '/api/v1/singleplayer';

const UPDATE = 'Ask the person for a build of the STS2MCP mod that fits their version of the game.';
const BROKEN_BINDING = /not found|Missing(Method|Field|Member)|TypeLoad/i;
const BAD_MOMENT =
  /No proceed button|is not open|No travelable|Not in (combat|play phase)|currently disabled|not ready/i;

function field(reply: HttpReply, name: string): string | undefined {
  const value = isObject(reply.body) ? reply.body[name] : undefined;
  return typeof value === 'string' ? value : undefined;
}

/** An exception's text can go on with a stack trace, which holds the paths of the player's machine. */
function complaint(reply: HttpReply): string {
  const [firstLine = ''] = (field(reply, 'error') ?? `HTTP ${reply.status}`).split('\n');
  return firstLine.trim().slice(0, 300).replace(/\.$/, '');
}

function mismatch(sign: string, detail?: Record<string, unknown>): GameError {
  return new GameError('MOD_MISMATCH', `The mod does not fit the game or this pack: ${sign}. ${UPDATE}`, detail);
}

/** Every build greets with the same version. The patch shows in that it drops the CORS header. */
export async function greet(link: Link): Promise<{ greeting: string; patched: boolean }> {
  const reply = await link.request<HttpReply>({ path: '/' });
  const greeting = field(reply, 'message');
  if (!greeting?.includes('STS2 MCP'))
    throw new GameError('NOT_THE_MOD', 'What answers there is not the STS2MCP mod. Ask the person to check the url.');
  return { greeting, patched: reply.headers['access-control-allow-origin'] === undefined };
}

function readFailure(reply: HttpReply): GameError {
  if (reply.status === 409) return new GameError('CO_OP', 'A co-op run is open, and this pack plays only alone.');
  const said = `it answered HTTP ${reply.status} (${complaint(reply)})`;
  if (reply.status !== 500 || BROKEN_BINDING.test(`${complaint(reply)} ${field(reply, 'exception_type')}`))
    return mismatch(said);
  return new GameError(
    'MOD_MISMATCH',
    `The mod could not read the game: ${said}. That can happen between scenes, so observe again. ` +
      `If it lasts, the mod does not fit the game. ${UPDATE}`,
  );
}

export async function readGame(link: Link): Promise<Game> {
  const reply = await link.request<HttpReply>({ path: STATE_PATH });
  if (reply.status !== 200) throw readFailure(reply);
  if (!isObject(reply.body)) throw mismatch('its state is not a JSON object');
  const game = reply.body as unknown as Game;
  if (hasOldShape(game)) throw mismatch('its state has the old shape of spring 2026');
  // For a moment a battle can hold nothing but an error, which is as good as no battle yet.
  if (isObject(game.battle) && 'error' in game.battle) delete game.battle;
  const { game: mended, odd } = mendGame(game);
  if (mended) return mended;
  const missing = odd.map(({ path }) => path);
  throw mismatch(`its state lacks ${missing.join(', ')}`, { missing });
}

/** The flags with which the mod says that it made no click. */
function flagVerdict(reply: HttpReply): Verdict | undefined {
  const { manual_action_required, retry, done } = isObject(reply.body) ? reply.body : {};
  const said = field(reply, 'message')?.replace(/\.$/, '') ?? complaint(reply);
  if (manual_action_required === true)
    return {
      outcome: 'refused',
      code: 'NEEDS_PERSON',
      message: `${said}. The mod is stuck here, so ask the person to do this in the game.`,
    };
  if (retry === true) return { outcome: 'no_effect', code: 'NOT_READY', message: `${said}.` };
  return done === true ? { outcome: 'no_effect', message: `${said}.` } : undefined;
}

export function isForFightsOnly(reply: HttpReply | undefined): boolean {
  return reply !== undefined && /only be used in combat/.test(complaint(reply));
}

/** What the answer to an action settles by itself. An `ok` settles nothing: the click was only made or queued. */
export function receiptVerdict(reply: HttpReply): Verdict | undefined {
  const status = field(reply, 'status');
  const flagged = flagVerdict(reply);
  if (flagged || (reply.status === 200 && status === 'ok')) return flagged;
  const said = complaint(reply);
  const refused = reply.status === 200 ? status === 'error' : reply.status >= 400 && reply.status < 500;
  if (!refused) return { outcome: 'unknown', code: 'MOD_ERROR', message: `The mod failed on the action: ${said}.` };
  if (reply.status === 200 && BAD_MOMENT.test(said))
    return { outcome: 'refused', code: 'NOT_READY', message: `${said}. If it is still legal, send it again.` };
  return { outcome: 'refused', code: 'MOD_REFUSED', message: `${said}. Choose something else.` };
}

export const RUN_REQUEST: HttpRequest = { path: '/api/v1/compendium' };

/** Only the id is passed on: the same reply holds the player's home folder and Steam id. */
export function runVerdict(reply: HttpReply): Verdict {
  const run = isObject(reply.body) ? reply.body.current_run : undefined;
  const id = isObject(run) ? run.run_id : undefined;
  if (typeof id === 'string') return { outcome: 'done', message: id, data: { run_id: id } };
  return { outcome: 'refused', code: 'NO_RUN', message: 'The mod names no run: none is open, or it is not saved yet.' };
}
