import type { Actions } from '../play/actions.ts';
import { entryFor } from '../play/freshness.ts';
import { lookUntil } from '../play/looking.ts';
import type { Run } from '../play/run.ts';
import { runStep, type Step } from '../play/sequence.ts';
import { asGameError } from '../protocol/errors.ts';
import type { Report } from '../protocol/reply.ts';
import { inFairShare } from '../util/fair-share.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { alreadyHolds } from './availability.ts';
import { filled, whyNot, type Claim } from './claims.ts';
import { argumentsFor, type Flow } from './flow.ts';
import { fillStep } from './placeholders.ts';
import { reportOn, type Failure } from './result.ts';
import { runScript, type ScriptRunner } from './script.ts';
import { FlowFailed, Stage } from './stage.ts';
import { planFlowStep, type FlowStep } from './steps.ts';

/** Runs the last flow of a sound chain, and before it whatever it needs of the others. */
export class ChainRun {
  readonly #run: Run;
  readonly #stages: Map<string, Stage>;
  readonly #scripts: ScriptRunner;
  readonly #plans = new Map<Stage, FlowStep[]>();
  /** Kept until a flow has run, so that a game that never rests is waited for once. */
  #facts?: JsonObject;

  /** Throws if the arguments do not fit. */
  constructor(run: Run, chain: Flow[], given: JsonObject | undefined, scripts: ScriptRunner) {
    this.#run = run;
    this.#scripts = scripts;
    const stageOf = (flow: Flow) => new Stage(run, flow, argumentsFor(flow, flow === chain.at(-1) ? given : {}));
    this.#stages = new Map(chain.map((flow) => [flow.name, stageOf(flow)]));
  }

  async report(): Promise<Report> {
    const stages = [...this.#stages.values()];
    const target = stages.at(-1) as Stage;
    let failure: Failure | undefined;
    try {
      await this.#start(target);
      await this.#ensure(target);
    } catch (error) {
      ({ failure } = target.asFailed(error));
    }
    const failed = failure && this.#stages.get(failure.flow);
    if (failed) failed.result.status = 'failed';
    const results = stages.map(({ result }) => result);
    return reportOn(
      results,
      stages.some(({ acted }) => acted),
      failure,
    );
  }

  /** Checks every step of the chain before any runs, so that a mistake in the last costs nothing. */
  async #start(target: Stage): Promise<void> {
    const run = this.#run;
    run.confirm();
    run.cursor.origin = undefined;
    this.#facts = await target.facts();
    for (const stage of this.#stages.values())
      this.#plans.set(
        stage,
        planOf(stage, run.actions(run.cursor.sight), run.cursor.sight?.view.actions !== undefined),
      );
  }

  async #ensure(stage: Stage): Promise<void> {
    const { flow, args, result } = stage;
    const { clock } = this.#run.parts;
    const facts = async () => (this.#facts ??= await stage.facts());
    const reuse = async () => {
      const holds = alreadyHolds(flow, args, await facts());
      if (holds) result.status = 'reused';
      return holds;
    };
    if (result.status !== 'skipped') return;
    let startedAt: number | undefined;
    try {
      stage.enter('requires');
      if (await reuse()) return;
      for (const name of flow.depends) await this.#ensure(this.#stages.get(name) as Stage);
      if (await reuse()) return;
      await demandAll(stage, filled(flow.requires, args), await facts(), 'FLOW_UNAVAILABLE');

      startedAt = clock.now();
      result.began = true;
      this.#facts = undefined;
      await this.#perform(stage);
      stage.demandNoFault();

      stage.enter('provides');
      if (flow.provides.length > 0) await demandAll(stage, filled(flow.provides, args), await facts(), 'EXPECT_FAILED');
      result.status = 'passed';
    } catch (error) {
      throw stage.asFailed(error);
    } finally {
      if (startedAt !== undefined) result.ms = clock.now() - startedAt;
    }
  }

  async #perform(stage: Stage): Promise<void> {
    const run = this.#run;
    // Steps were decided beforehand, whatever the state. A script decides from what it is shown.
    run.cursor.origin = run.cursor.sight;
    run.options.blind = !stage.flow.script;
    if (stage.flow.script) {
      stage.tell('started');
      return runScript(stage, this.#scripts);
    }
    for (const planned of this.#plans.get(stage) ?? []) {
      stage.beginStep(planned.label);
      run.signal.throwIfAborted();
      if ('claim' in planned) {
        await demandAll(stage, [planned.claim], await stage.facts(), 'EXPECT_FAILED');
        continue;
      }
      await untilLegal(stage, planned.step);
      const result = await runStep(run, planned.step);
      stage.note(result);
      stage.demand(result);
    }
  }
}

async function demandAll(stage: Stage, claims: Claim[], facts: JsonObject, code: string): Promise<void> {
  const { seenPaths } = stage.run.parts.reader;
  const shortfalls = [];
  for (const claim of claims) {
    const shortfall = await inFairShare(() => whyNot(claim, facts, seenPaths));
    if (shortfall) shortfalls.push(shortfall);
  }
  if (shortfalls.length === 0) return;
  // A later claim may rest on an earlier one, such as `has(view.fight)`, so the first decides.
  throw stage.failed(
    shortfalls[0]?.isMistake ? 'BAD_CONDITION' : code,
    shortfalls.map(({ reason }) => reason).join(' '),
  );
}

function planOf({ flow, args }: Stage, actions: Actions, open: boolean): FlowStep[] {
  return flow.steps.map((written, index) => {
    try {
      return planFlowStep(fillStep(written, args), actions, open);
    } catch (error) {
      const { code, message } = asGameError(error);
      throw new FlowFailed({ flow: flow.name, step: index + 1, at: 'checked before the run', code, reason: message });
    }
  });
}

/** Gives an action the flow's patience. If it is still not legal then, the transaction says so. */
async function untilLegal({ run, flow }: Stage, step: Step): Promise<void> {
  if (flow.patience === 0 || !('asked' in step) || !step.writes || 'foreign' in step.asked) return;
  const call = { action: step.asked.action, args: isObject(step.asked.args) ? step.asked.args : {} };
  await lookUntil(
    run,
    flow.patience * 1000,
    ({ view }, atRest) => (atRest && view.paused !== undefined) || entryFor(view.legal, call) !== undefined,
  );
}
