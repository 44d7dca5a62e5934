import { compileCondition } from '../observation/conditions.ts';
import { Actions } from '../play/actions.ts';
import { callText } from '../play/journal.ts';
import { planSteps, type Step } from '../play/sequence.ts';
import { fault } from '../protocol/errors.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { noSuch } from '../util/suggest.ts';
import { shorten } from '../util/text.ts';
import type { Claim } from './claims.ts';
import { fillStep, placeholdersIn } from './placeholders.ts';

export type FlowStep = { label: string } & ({ step: Step } | { claim: Claim });

/** A step of `act`, or an assertion. Its arguments are already filled in. */
export function planFlowStep(written: JsonObject, actions: Actions, open: boolean): FlowStep {
  if ('assert' in written) {
    const { assert, message, ...rest } = written;
    const fits = typeof assert === 'string' && (message === undefined || typeof message === 'string');
    if (!fits || Object.keys(rest).length > 0)
      throw fault('BAD_ARGUMENTS', 'A step that checks is {assert, message?}, both as text.');
    compileCondition(assert);
    return { label: 'assert', claim: { assert, message } };
  }
  const [step] = planSteps([written], actions, open) as [Step];
  return { label: labelOf(step), step };
}

export function labelOf(step: Step): string {
  if (!('asked' in step)) return 'wait';
  if ('foreign' in step.asked) return shorten(JSON.stringify(step.asked.foreign), 160);
  const { action, args } = step.asked;
  return callText({ action, args: isObject(args) ? args : {} });
}

/** Checks a step's form, before the game's actions or the flow's arguments are known. */
export function formOf(written: JsonObject): FlowStep {
  return planFlowStep(withoutArguments(written), new Actions({}, {}, () => true), true);
}

function withoutArguments(step: JsonObject): JsonObject {
  const blanks = Object.fromEntries(placeholdersIn(step).map((name) => [name, '']));
  return fillStep(step, blanks);
}

/** Throws if the game has no such action, the owner forbids it, or its fixed arguments do not fit. */
export function checkAction(written: JsonObject, actions: Actions, open: boolean): void {
  const { action } = written;
  if (placeholdersIn(action).length > 0) return;
  if (placeholdersIn(written.args).length === 0) return void planFlowStep(withoutArguments(written), actions, open);
  if (typeof action !== 'string') return;
  const spec = actions.spec(action);
  const names = actions.listed().map(([name]) => name);
  if (spec) actions.require(action, spec.kind);
  else if (!open) throw fault('UNKNOWN_ACTION', noSuch('action', action, names));
}
