import { setTimeout as sleep } from 'node:timers/promises';
import { givesUp } from '../../../core/play/giving-up.ts';
import type { ReplyBody } from '../../../core/protocol/reply.ts';
import { isObject, own } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import { LATE, unlessAborted } from '../../../core/util/time.ts';
import type { ActionSpec } from '../../../schemas/types/manifest.js';
import type { Chair } from '../match/chair.ts';

const WAIT_SECONDS = 5;
const IDLE_MS = 20;

export function specOf({ umpire, seat }: Chair, action: string): ActionSpec | undefined {
  const { pack, host } = umpire.arena;
  return (
    own(pack.manifest.actions, action) ?? own(host.services.seats.find(seat)?.seat.reader.last?.view.actions, action)
  );
}

/** Out of turn a player is asked only in a game of its own, and only if it could do more than give up. */
function hasChoice({ status, legal = [], outcome }: ReplyBody, chair: Chair): boolean {
  if (outcome === 'running') return false;
  if (status === 'turn') return legal.length > 0;
  return !chair.umpire.isVersus && legal.some(({ action }) => !givesUp(action, specOf(chair, action)));
}

/** Plays for a player that only turns a reply into `{action, args}`. It is asked when there is something to decide. */
export async function playScripted(chair: Chair, decide: (reply: ReplyBody) => unknown): Promise<void> {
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
    if (!hasChoice(seen, chair) || seen.status === 'busy') {
      await ask('wait', { timeout: WAIT_SECONDS });
      if (!hasChoice(seen, chair)) {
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
