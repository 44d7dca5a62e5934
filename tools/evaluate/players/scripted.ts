import { setTimeout as sleep } from 'node:timers/promises';
import type { ReplyBody } from '../../../core/protocol/reply.ts';
import { isObject } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import { LATE, unlessAborted } from '../../../core/util/time.ts';
import type { Chair } from '../match/chair.ts';

const WAIT_SECONDS = 5;
const IDLE_MS = 20;

export const GIVES_UP = /^(resign|forfeit|concede|surrender|give_?up|quit|abandon)(_|$)/i;

/** Out of turn a player is asked only in a game of its own, and only if it could do more than give up. */
function hasChoice({ status, legal = [], outcome }: ReplyBody, isVersus: boolean): boolean {
  if (outcome === 'running') return false;
  return status === 'turn' ? legal.length > 0 : !isVersus && legal.some(({ action }) => !GIVES_UP.test(action));
}

/** Plays for a player that only turns a reply into `{action, args}`. It is asked when there is something to decide. */
export async function playScripted(chair: Chair, decide: (reply: ReplyBody) => unknown): Promise<void> {
  const { isVersus } = chair.umpire;
  let seen = (await chair.call('observe', {})).body;
  // A refusal that does not concern the state of the game comes without it.
  const ask = async (op: string, args: object) => {
    const { body } = await chair.call(op, args);
    const { rev, status, over, view, legal } = seen;
    const told = op === 'wait' ? [...(seen.events ?? []), ...(body.events ?? [])] : body.events;
    const definitions = op === 'wait' ? { ...seen.definitions, ...body.definitions } : body.definitions;
    seen = { ...(body.view ? {} : { rev, status, over, view, legal }), ...body, events: told ?? [], definitions };
  };
  while (!chair.ended.aborted) {
    if (!hasChoice(seen, isVersus) || seen.status === 'busy') {
      await ask('wait', { timeout: WAIT_SECONDS });
      if (!hasChoice(seen, isVersus)) {
        await sleep(IDLE_MS);
        continue;
      }
    }
    if (chair.ended.aborted) return;
    const choice = await unlessAborted(Promise.resolve(decide(seen)), chair.ended);
    if (choice === LATE) return;
    if (!isObject(choice) || typeof choice.action !== 'string')
      throw new Error(`It answered ${shorten(JSON.stringify(choice) ?? 'nothing', 100)}, not {action, args}.`);
    await ask('act', { action: choice.action, args: choice.args ?? {} });
  }
}
