import { createHash } from 'node:crypto';
import { compileCondition, factsOf, type Condition } from '../observation/conditions.ts';
import { asGameError, explain, fault, NEXT_STEP } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { headline, type Report } from '../protocol/reply.ts';
import { inFairShare } from '../util/fair-share.ts';
import { canonical, isObject, own, type JsonObject } from '../util/json.ts';
import { counted } from '../util/text.ts';
import type { Actions, ActionSpecs, CheckedCall } from './actions.ts';
import type { Result } from './following.ts';
import { callText } from './journal.ts';
import type { Entry } from './ports.ts';
import type { Run } from './run.ts';
import { notAStep } from './step-shape.ts';
import { callOf, transact, type Asked } from './transaction.ts';
import { DEFAULT_WAIT_SECONDS, observed, waitUntil } from './waiting.ts';

export type Step = { expect?: Condition } & ({ asked: Asked; writes: boolean } | { until?: Condition; ms: number });

export interface StepResult extends Result {
  /** Why the sequence ends here although this step is done. */
  stop?: { code: string; message: string };
}

const MAX_WAIT_SECONDS = 3_600;

/**
 * Checks every step that can be checked before any runs, so that a typing mistake in the last costs nothing.
 * With `open`, the game declares actions of its own. Those may change, so each is checked when its step comes.
 */
export function planSteps(raw: unknown[], actions: Actions, open: boolean): Step[] {
  if (raw.length === 0) throw fault('USAGE', 'steps is empty.');
  if (raw.length > LIMITS.steps)
    throw fault('TOO_LARGE', `A call takes at most ${LIMITS.steps} steps, not ${raw.length}.`);
  return raw.map((step, index) => {
    try {
      if (!isObject(step)) throw notAStep(step);
      return planStep(step, actions, open);
    } catch (error) {
      const { code, message } = asGameError(error);
      throw raw.length > 1 ? Object.assign(fault('USAGE', `Step ${index + 1}: ${message}`), { code }) : error;
    }
  });
}

function planStep({ expect: expected, ...step }: JsonObject, actions: Actions, open: boolean): Step {
  const condition = (source: unknown, field: string) => {
    if (typeof source !== 'string') throw fault('BAD_ARGUMENTS', `${field} must be a condition, as text.`);
    return compileCondition(source);
  };
  const expect = expected === undefined ? undefined : condition(expected, 'expect');
  const hasOnly = (...keys: string[]) => Object.keys(step).every((key) => keys.includes(key));
  if ('wait' in step) {
    const timeout = Number(step.timeout ?? DEFAULT_WAIT_SECONDS);
    if (!hasOnly('wait', 'timeout') || !(timeout >= 0 && timeout <= MAX_WAIT_SECONDS)) {
      throw fault(
        'BAD_ARGUMENTS',
        `A step that waits is {wait, timeout?, expect?}, with 0 to ${MAX_WAIT_SECONDS} seconds.`,
      );
    }
    const forDecision = step.wait === true || step.wait === 'true' || step.wait === '';
    return { expect, until: forDecision ? undefined : condition(step.wait, 'wait'), ms: timeout * 1000 };
  }
  if (typeof step.action !== 'string' || !hasOnly('action', 'args'))
    return { expect, asked: { foreign: step }, writes: true };
  const spec = actions.spec(step.action);
  const asked =
    actions.isFixed(step.action) || !open
      ? actions.check(step.action, step.args)
      : { action: step.action, args: step.args ?? {} };
  return { expect, asked, writes: spec?.kind !== 'read' };
}

/** The first action among steps as they were sent, checked or not. */
export function firstCallOf(raw: unknown[]): CheckedCall | undefined {
  const step = raw.find((each): each is JsonObject => isObject(each) && !('wait' in each));
  return step && callOf(typeof step.action === 'string' ? { action: step.action, args: step.args } : { foreign: step });
}

export function writes(step: Step): boolean {
  return 'writes' in step && step.writes;
}

export function isUndeclared(step: Step, declared: ActionSpecs | undefined): boolean {
  return 'asked' in step && 'action' in step.asked && !own(declared, step.asked.action);
}

export function digestOf(steps: Step[]): string {
  const asked = steps.map((step) => ['asked' in step ? step.asked : [step.until?.source], step.expect?.source]);
  return createHash('sha256').update(canonical(asked)).digest('base64url').slice(0, 22);
}

/** Runs one step, with its `expect`. */
export async function runStep(run: Run, step: Step): Promise<StepResult> {
  const eventsFrom = run.parts.events.end;
  const result: StepResult =
    'asked' in step ? await transact(run, step.asked) : await waitStep(run, step.until, step.ms);
  const { expect } = step;
  if (result.outcome !== 'done' || !expect) return result;
  try {
    if (!run.cursor.sight)
      throw fault('EXPECT_FAILED', `${expect.source} could not be checked: the game cannot be read.`);
    const facts = factsOf(observed(run, run.cursor.sight, eventsFrom));
    if (await inFairShare(() => expect.holds(facts, run.parts.reader.seenPaths))) return result;
    throw fault('EXPECT_FAILED', expect.disappointment(facts));
  } catch (error) {
    const { code, message } = asGameError(error);
    return { ...result, stop: { code, message } };
  }
}

async function waitStep(run: Run, until: Condition | undefined, ms: number): Promise<Result> {
  run.step++;
  try {
    await waitUntil(run, until, ms);
    return { outcome: 'done' };
  } catch (error) {
    const { code, message } = asGameError(error);
    return { outcome: 'refused', code, message };
  }
}

export async function runSteps(run: Run, steps: Step[]): Promise<Report> {
  const results: StepResult[] = [];
  for (const [index, step] of steps.entries()) {
    if (steps.length > 1) run.progress.tell(`step ${index + 1} of ${steps.length}`);
    const result = await runStep(run, step);
    results.push(result);
    const next = steps[index + 1];
    if (result.outcome === 'done' && next && writes(next) && !run.options.blind && !run.signal.aborted) {
      if (run.cursor.revealed) result.stop ??= { code: 'REVEALED', message: 'Something new came to light.' };
      if (result.unsettled) result.stop ??= { code: 'SKIPPED', message: 'The game has not come to rest.' };
    }
    if (result.outcome !== 'done' || result.stop) break;
  }
  const report = reportOn(results, steps.length);
  if (results.some(({ screenshot }) => screenshot)) report.fields = { ...report.fields, screenshot: true };
  const entriesSuffice = steps.length === 1 && !results[0]?.stop;
  if (run.options.id !== undefined && run.lastEntry !== undefined && !entriesSuffice && report.outcome !== 'unknown') {
    run.parts.journal.annotate(run.lastEntry, { report: { ...report } });
  }
  return report;
}

/** One result as a report. Whatever the game's own code, an unknown outcome says how to get going again. */
export function resultReport({ outcome, code, message, unverified, data, stop }: StepResult): Report {
  const words =
    code === undefined || outcome === 'done' ? message : explain({ code, message: message ?? 'The game said no more' });
  const next = outcome === 'unknown' && code !== 'NO_VERDICT' ? NEXT_STEP.NO_VERDICT : undefined;
  const said = [words, next, stop && explain(stop)].filter(Boolean).join(' ') || undefined;
  return {
    ok: outcome === 'done' && !stop,
    outcome,
    code: stop?.code ?? code,
    message: said,
    unverified,
    fields: { data },
  };
}

function reportOn(results: StepResult[], total: number): Report {
  const last = results.at(-1) ?? { outcome: 'refused' };
  if (total === 1) return resultReport(last);
  const done = results.filter(({ outcome }) => outcome === 'done').length;
  const steps = results.map(({ call, outcome, code, message, unverified, data }) => ({
    ...call,
    outcome,
    code,
    message,
    unverified,
    data,
  }));
  const told = results.flatMap((result, index) => {
    const report = resultReport(result);
    const label = `${index + 1}. ${result.call ? `${callText(result.call)} ` : ''}`;
    return report.ok && !report.message && !report.unverified ? [] : [label + headline(report)];
  });
  const { code, message, ok } = resultReport(last);
  if (ok && done === total)
    return { ok, outcome: 'done', message: counted(total, 'step'), lines: told, fields: { steps } };
  const outcome = done === total ? 'done' : done === 0 || last.outcome === 'unknown' ? last.outcome : 'partial';
  const count = `${done} of ${total} steps done`;
  const fields = { steps, message: [`${count}.`, message].filter(Boolean).join(' ') };
  return { ok: false, outcome, code, message: count, lines: told, fields };
}

/** The answer to a call whose id the ledger already holds. Steps that never ran are not run now. */
export function storedReport(entries: Entry[], steps: Step[]): Report {
  const stored = entries.at(-1)?.report as Report | undefined;
  const byStep = new Map(entries.map((entry) => [entry.step, entry]));
  const results = steps.slice(0, (entries.at(-1)?.step ?? 0) + 1).map((_, index): StepResult => {
    const entry = byStep.get(index);
    if (!entry) return { outcome: 'done' };
    return { call: { action: entry.action, args: entry.args }, ...(entry.verdict ?? { outcome: 'unknown' }) };
  });
  const report = stored ?? reportOn(results, steps.length);
  const lines = [
    ...(report.lines ?? []),
    'This id was seen before: that is its stored outcome, and nothing was sent now.',
  ];
  return { ...report, lines, fields: { ...report.fields, repeated: true } };
}
