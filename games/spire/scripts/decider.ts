import { GameError, type HttpReply, type HttpRequest } from 'gamehost/pack';
import type { Settings } from '../plugin.js';
import type { SpirePlayer } from './seen.ts';

export interface Answer {
  choice: string;
  confidence: number;
  tokens: number;
}

interface Reply {
  answers?: { next?: { choice?: unknown; confidence?: unknown } };
  usage?: { input_tokens?: unknown };
}

const CHARS_PER_TOKEN = 3;
const TYPESAFE = /^https:\/\/api\.typesafe\.ai(:443)?(\/|$)/i;
const NOT_JSON = 'did not answer with JSON';
const LINK_FAILURES = new Map([
  ['LINK_TIMEOUT', 'did not answer in time'],
  ['NOT_CONNECTED', 'cannot be reached'],
  ['LINK_LOST', 'hung up'],
  ['BAD_FRAME', NOT_JSON],
]);
const INSTRUCTIONS =
  'You play a fight of Slay the Spire 2. Choose the next action that wins the fight with the least loss of HP. ' +
  'Follow the strategy, if the state has one.';

const failed = (why: string) =>
  new GameError('DECIDER_FAILED', `The decider ${why}. Nothing was played for it; play this turn yourself.`);

export function demandDecider({ decider_url }: Settings): void {
  if (!decider_url) throw new GameError('NO_DECIDER', 'The owner has set no decider, so play the fight yourself.');
  if (!/^https?:\/\//i.test(decider_url)) throw new GameError('BAD_SETTING', 'decider_url is not an HTTP address.');
}

async function post(player: SpirePlayer, json: object): Promise<Reply | null> {
  const { decider_url = '', decider_key, typesafe_key } = player.settings;
  const key = decider_key ?? (TYPESAFE.test(decider_url) ? typesafe_key : undefined);
  const request: HttpRequest = { json, ...(key && { headers: { authorization: `Bearer ${key}` } }) };
  const { status, body } = await player.request<HttpReply>('decider', request).catch((error: GameError) => {
    const why = LINK_FAILURES.get(error.code);
    throw why ? failed(why) : error;
  });
  if (status < 200 || status >= 300) throw failed(`answered HTTP ${status}`);
  try {
    return (typeof body === 'string' ? JSON.parse(body) : body) as Reply | null;
  } catch {
    throw failed(NOT_JSON);
  }
}

/** Asks once, with no retry: a second sample would only turn doubt into chance. */
export async function askDecider(
  player: SpirePlayer,
  state: object,
  criteria: Record<string, string>,
): Promise<Answer> {
  const questions = { next: { type: 'choice', instructions: INSTRUCTIONS, criteria } };
  const body = { model: player.settings.decider_model, state, questions };
  const reply = await post(player, body);
  const { choice, confidence } = reply?.answers?.next ?? {};
  if (typeof choice !== 'string' || !Object.hasOwn(criteria, choice)) throw failed('chose nothing that was offered');
  if (typeof confidence !== 'number' || confidence < 0 || confidence > 1)
    throw failed('gave no confidence from 0 to 1');
  const billed = reply?.usage?.input_tokens;
  return {
    choice,
    confidence,
    tokens: typeof billed === 'number' ? billed : Math.ceil(JSON.stringify(body).length / CHARS_PER_TOKEN),
  };
}
