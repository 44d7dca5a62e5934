import type { Verdict } from '../pack/view.ts';
import { explain } from '../protocol/errors.ts';
import type { Report } from '../protocol/reply.ts';
import type { JsonObject } from '../util/json.ts';
import { counted } from '../util/text.ts';
import { seconds } from '../util/time.ts';
import type { Flow } from './flow.ts';

export interface Failure {
  flow: string;
  /** Counted from 1. Absent if the flow failed before, between or after its steps. */
  step?: number;
  /** The step in words, or `requires`, `provides`, `script` or `start`. */
  at: string;
  code: string;
  reason: string;
  outcome?: Verdict['outcome'];
  /** With GAME_FAULT. */
  stack?: string;
}

export interface Played extends Pick<Verdict, 'outcome' | 'code' | 'unverified'> {
  action: string;
  args: JsonObject;
}

/** What became of one flow of a chain. */
export interface FlowResult extends Pick<Flow, 'name' | 'kind'> {
  status: 'passed' | 'failed' | 'reused' | 'skipped';
  /** It met its `requires`, and its steps or script began. */
  began: boolean;
  steps: number;
  ms: number;
  /** The last actions that it took. */
  played: Played[];
  message?: string;
  data?: unknown;
}

export interface Coverage {
  ran: string[];
  reused: string[];
  skipped: string[];
  regressionRan: boolean;
}

/** Causes other than the flow's own steps and assertions keep their own code. */
const OWN_CODES = new Set(['STOPPED', 'TAKEN_OVER', 'HOST_RESTARTED', 'FLOW_UNAVAILABLE', 'HALTED', 'GAME_FAULT']);

export function failureText({ flow, step, at, code, reason }: Failure): string {
  if (code === 'FLOW_UNAVAILABLE') return `${flow} cannot run now. ${reason}`;
  return `${flow} failed at ${step === undefined ? at : `step ${step} (${at})`}: ${code}: ${reason}`;
}

function coverageOf(flows: FlowResult[]): Coverage {
  const names = (wanted: (flow: FlowResult) => boolean) => flows.filter(wanted).map(({ name }) => name);
  return {
    ran: names(({ began }) => began),
    reused: names(({ status }) => status === 'reused'),
    skipped: names(({ began, status }) => !began && status !== 'reused'),
    regressionRan: flows.some(({ kind, began }) => kind === 'regression' && began),
  };
}

function resultText({ name, kind, status, began, steps, ms, played, message }: FlowResult): string {
  const unverified = played.filter((action) => action.unverified).length;
  const figures = began
    ? `, ${counted(steps, 'step')}${unverified ? ` (${unverified} unverified)` : ''} in ${seconds(ms)}`
    : '';
  return `${name} (${kind}) ${status}${figures}${message ? `: ${message}` : ''}`;
}

/** `flows` is the chain in order, the target last. */
export function reportOn(flows: FlowResult[], acted: boolean, failure?: Failure): Report {
  const target = flows.at(-1) as FlowResult;
  const coverage = coverageOf(flows);
  const others = flows.slice(0, -1).map(resultText);
  const caveat = coverage.regressionRan ? [] : ['No regression ran.'];
  const fields = { flow: target.name, flows, coverage, failure, data: target.data };
  if (!failure)
    return { ok: true, outcome: 'done', message: resultText(target), lines: [...others, ...caveat], fields };

  const isUnknown = failure.outcome === 'unknown';
  const code = isUnknown ? 'NO_VERDICT' : OWN_CODES.has(failure.code) ? failure.code : 'FLOW_FAILED';
  const couldNotStart = failure.at === 'start' && code === 'FLOW_FAILED';
  return {
    ok: false,
    outcome: isUnknown ? 'unknown' : acted ? 'partial' : 'refused',
    code: couldNotStart ? failure.code : code,
    message: explain(
      couldNotStart ? { code: failure.code, message: failure.reason } : { code, message: failureText(failure) },
    ),
    lines: [...(failure.stack ? [failure.stack] : []), ...(others.length > 0 ? flows.map(resultText) : []), ...caveat],
    fields,
  };
}
