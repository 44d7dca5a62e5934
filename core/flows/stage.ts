import { factsOf } from '../observation/conditions.ts';
import { faultLine } from '../observation/faults.ts';
import { lookUntil, REST_PATIENCE_MS } from '../play/looking.ts';
import type { Run } from '../play/run.ts';
import type { StepResult } from '../play/sequence.ts';
import { observed } from '../play/waiting.ts';
import { asGameError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { JsonObject } from '../util/json.ts';
import type { Flow } from './flow.ts';
import type { Failure, FlowResult } from './result.ts';

export class FlowFailed extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.reason);
    this.failure = failure;
  }
}

/** One flow at work: where it stands, and what it has come to so far. */
export class Stage {
  readonly run: Run;
  readonly flow: Flow;
  readonly args: JsonObject;
  readonly result: FlowResult;
  /** Something happened in the game. */
  acted = false;
  #place: Pick<Failure, 'step' | 'at'> = { at: 'start' };
  readonly #eventsFrom: number;

  constructor(run: Run, flow: Flow, args: JsonObject) {
    this.run = run;
    this.flow = flow;
    this.args = args;
    this.#eventsFrom = run.parts.events.end;
    this.result = { name: flow.name, kind: flow.kind, status: 'skipped', began: false, steps: 0, ms: 0, played: [] };
  }

  enter(part: 'requires' | 'provides' | 'script'): void {
    this.#place = { at: part };
  }

  beginStep(label: string): void {
    const step = ++this.result.steps;
    this.#place = { step, at: label };
    if (!this.flow.script) this.tell(`step ${step} of ${this.flow.steps.length}, ${label}`);
  }

  tell(progress: string): void {
    this.run.progress.tell(`${this.flow.name}: ${progress}`);
  }

  /** The variables of a condition, at rest if the game comes to it, with the events since the flow began. */
  async facts(): Promise<JsonObject> {
    const { run } = this;
    const sight = await lookUntil(run, REST_PATIENCE_MS, (_, atRest) => atRest);
    this.demandNoFault();
    return factsOf(observed(run, sight, (run.cursor.origin ?? sight).eventsEnd));
  }

  note({ call, outcome, code, unverified }: StepResult): void {
    if (!call) return;
    const writes = this.run.actions().spec(call.action)?.kind !== 'read';
    this.acted ||= writes && (outcome === 'done' || outcome === 'partial');
    if (this.result.played.push({ ...call, outcome, code, unverified }) > LIMITS.steps) this.result.played.shift();
  }

  /** Throws unless the step was done, met its `expect` and left the game at rest. */
  demand({ outcome, code, message, stop, unsettled }: StepResult): void {
    this.demandNoFault(outcome);
    if (outcome !== 'done')
      throw this.failed(code ?? outcome.toUpperCase(), message ?? `Its outcome is ${outcome}.`, outcome);
    if (unsettled) this.run.signal.throwIfAborted();
    if (unsettled) throw this.failed('UNSETTLED', 'It happened, but the game did not come to rest in time.', outcome);
    if (stop) throw this.failed(stop.code, stop.message, outcome);
  }

  demandNoFault(outcome?: Failure['outcome']): void {
    const failed = this.#gameFault(outcome);
    if (failed) throw failed;
  }

  /** A fault of the game is the likelier cause of whatever else went wrong, so it is named instead. */
  failed(code: string, reason: string, outcome?: Failure['outcome']): FlowFailed {
    return this.#gameFault(outcome) ?? new FlowFailed({ flow: this.flow.name, ...this.#place, code, reason, outcome });
  }

  #gameFault(outcome: Failure['outcome']): FlowFailed | undefined {
    const [found] = this.run.parts.events.faultsBetween(this.#eventsFrom, Infinity);
    if (!found) return undefined;
    const cause = { code: 'GAME_FAULT', reason: faultLine({ ...found, stack: '' }), stack: found.stack };
    return new FlowFailed({ flow: this.flow.name, ...this.#place, ...cause, outcome });
  }

  asFailed(error: unknown): FlowFailed {
    if (error instanceof FlowFailed) return error;
    const { code, message } = asGameError(error);
    return this.failed(code, message);
  }
}
