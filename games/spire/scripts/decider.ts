import { GameError } from 'gamehost/pack';
import type { Settings } from '../plugin.js';

export interface Answer {
  choice: string;
  confidence: number;
  tokens: number;
}

interface Reply {
  answers?: { next?: { choice?: unknown; confidence?: unknown } };
  usage?: { input_tokens?: unknown };
}

const TIMEOUT_MS = 8_000;
const CHARS_PER_TOKEN = 3;
const TYPESAFE = 'https://api.typesafe.ai';
const INSTRUCTIONS =
  'You play a fight of Slay the Spire 2. Choose the next action that wins the fight with the least loss of HP. ' +
  'Follow the strategy, if the state has one.';

const failed = (why: string) =>
  new GameError('DECIDER_FAILED', `The decider ${why}. Nothing was played for it; play this turn yourself.`);

export function deciderAddress({ decider_url }: Settings): URL {
  if (!decider_url) throw new GameError('NO_DECIDER', 'The owner has set no decider, so play the fight yourself.');
  if (!/^https?:\/\//i.test(decider_url) || !URL.canParse(decider_url))
    throw new GameError('BAD_SETTING', 'decider_url is not an HTTP address.');
  return new URL(decider_url);
}

async function post(settings: Settings, body: string): Promise<Reply | null> {
  const url = deciderAddress(settings);
  const key = settings.decider_key ?? (url.origin === TYPESAFE ? settings.typesafe_key : undefined);
  const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' }).catch(() => {
    throw failed(signal.aborted ? `did not answer within ${TIMEOUT_MS / 1000} s` : 'cannot be reached');
  });
  if (!response.ok) throw failed(`answered HTTP ${response.status}`);
  return response.json().catch(() => {
    throw failed('did not answer with JSON');
  }) as Promise<Reply | null>;
}

/** Asks once, with no retry: a second sample would only turn doubt into chance. */
export async function askDecider(settings: Settings, state: object, criteria: Record<string, string>): Promise<Answer> {
  const questions = { next: { type: 'choice', instructions: INSTRUCTIONS, criteria } };
  const body = JSON.stringify({ model: settings.decider_model, state, questions });
  const reply = await post(settings, body);
  const { choice, confidence } = reply?.answers?.next ?? {};
  if (typeof choice !== 'string' || !Object.hasOwn(criteria, choice)) throw failed('chose nothing that was offered');
  if (typeof confidence !== 'number' || confidence < 0 || confidence > 1)
    throw failed('gave no confidence from 0 to 1');
  const billed = reply?.usage?.input_tokens;
  return { choice, confidence, tokens: typeof billed === 'number' ? billed : Math.ceil(body.length / CHARS_PER_TOKEN) };
}
