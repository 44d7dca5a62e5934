import type { Step, Verdict } from 'gamehost/pack';
import { choiceFor, targetOf } from './choices.ts';
import type { WireState } from './fields.ts';
import { appearanceOf } from './moment.ts';
import type { Reply, Types } from './wire.ts';

/** The game says `settled` the moment it has tapped, so an effect gets this long to show. */
const EFFECT_MS = 2_500;
const SPEECH_EFFECT_MS = 6_000;

function refusal(receipt: Reply): Verdict {
  const error = receipt.error ?? 'The game gave no reason.';
  const reason = /^action disabled: (\w+)$/.exec(error)?.[1];
  if (reason) return { outcome: 'refused', code: reason, message: 'The game has just disabled it.' };
  const isGone = error === 'unknown or unavailable action';
  return {
    outcome: 'refused',
    code: isGone ? 'UNAVAILABLE' : 'GAME_REFUSED',
    message: isGone ? 'It has just gone from the game.' : error,
  };
}

/** The path that the game really took: a real tap, or a call that passes the screen by. */
function done({ execution, execution_reason: reason, settled, settle_reason }: Reply): Verdict {
  const data = { execution, execution_reason: reason, settled, settle_reason };
  return {
    outcome: 'done',
    message: [execution, reason && `(${reason})`].filter(Boolean).join(' ') || undefined,
    data,
  };
}

function unsettled(receipt: Reply): Verdict {
  const { predicate, note, waited_sec: waited, deadline_sec: _deadline, ...readings } = receipt.settle_reason ?? {};
  const facts = Object.entries(readings).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  const why = [`${JSON.stringify(predicate)} unmet after ${JSON.stringify(waited)}s`, note, ...facts]
    .filter(Boolean)
    .join(', ');
  const verdict = done(receipt);
  return {
    ...verdict,
    outcome: 'partial',
    code: 'NOT_SETTLED',
    message: `${verdict.message}; ${why}. ${receipt.execution === 'tap' ? 'A tap can miss, so try again' : 'It may still go on'}.`,
  };
}

/** Done once the screen differs; after `ms` without a difference, done as far as anyone can tell. */
function onceVisible({ before, after }: Step<Types>, verdict: Verdict, ms: number): Verdict | undefined {
  if (!after) return undefined;
  if (appearanceOf(after) !== appearanceOf(before)) return verdict;
  const message = [verdict.message, 'nothing has changed yet'].filter(Boolean).join('; ');
  return after.at - before.at < ms ? undefined : { ...verdict, unverified: true, message };
}

function judgeSpeech(step: Step<Types>): Verdict | undefined {
  const { fed, pending = 0 } = step.receipt;
  if (!fed)
    return {
      outcome: 'refused',
      code: 'gate_closed',
      message: 'Nobody was listening. Wait a moment, then say it again.',
    };
  if (pending > 0)
    return { outcome: 'partial', code: 'OTHER_HEARD', message: 'The game heard an earlier sentence. Say it again.' };
  // In a conversation the game shows by itself that it is busy with the answer.
  return step.before.state.mic_open ? { outcome: 'done' } : onceVisible(step, { outcome: 'done' }, SPEECH_EFFECT_MS);
}

/** The game counts a talk as settled when anyone is selected, the last partner included. */
function judgeTalk({ call, before, receipt, after }: Step<Types>): Verdict | undefined {
  const wire = choiceFor(before, call)?.wire;
  const target = wire ? targetOf(wire) : '';
  const npc = before.state.npcs?.find(({ id, fairy }) => (target === 'player' ? fairy : target.endsWith(`:${id}`)));
  const reached = ({ selected, talk_pid }: WireState = {}) =>
    npc ? selected === npc.name : Boolean(selected || talk_pid);
  const verdict = done(receipt);
  if (reached(receipt.state ?? undefined) || reached(after?.state)) return verdict;
  if (!after || after.at - before.at < EFFECT_MS) return undefined;
  const message = `${verdict.message}; the partner is ${after.state.selected || 'nobody'}.`;
  return { ...verdict, outcome: 'partial', code: 'WRONG_PARTNER', message };
}

export function judge(step: Step<Types>): Verdict | undefined {
  const { call, receipt } = step;
  if (!receipt.ok) return refusal(receipt);
  if (call.action === 'say') return judgeSpeech(step);
  if (receipt.settled === false) return unsettled(receipt);
  if (call.action === 'talk') return judgeTalk(step);
  const settlesAtOnce = call.action === 'press' || call.action === 'confirm' || call.action === 'pickup';
  return settlesAtOnce ? onceVisible(step, done(receipt), EFFECT_MS) : done(receipt);
}
