import flowSchema from '../../schemas/flow.schema.json' with { type: 'json' };
import type { FlowFile } from '../../schemas/types/flow.js';
import { compileCondition } from '../observation/conditions.ts';
import { messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { checkArguments } from '../schema/arguments.ts';
import { checker } from '../schema/checker.ts';
import { readDocument, type Finding } from '../schema/documents.ts';
import { propertiesOf } from '../schema/tool-schema.ts';
import { deeperThan, isObject, type JsonObject } from '../util/json.ts';
import { noSuch } from '../util/suggest.ts';
import type { Claim } from './claims.ts';
import { fillCondition, placeholdersIn } from './placeholders.ts';
import { formOf } from './steps.ts';

export type Origin = 'pack' | 'home' | 'file';

export interface FlowSource {
  name: string;
  origin: Origin;
  /** As findings name it. */
  file: string;
  bytes: Uint8Array;
}

export interface Flow extends Omit<FlowSource, 'bytes'> {
  description: string;
  kind: 'setup' | 'regression';
  tags: string[];
  depends: string[];
  requires: Claim[];
  provides: Claim[];
  input: JsonObject;
  patience: number;
  script: boolean;
  steps: JsonObject[];
  /** A flow with findings is listed, but never runs. */
  findings: Finding[];
  report(path: (string | number)[], message: string, fix?: string): void;
}

export const MAX_FLOW_BYTES = LIMITS.requestBytes;
export const MAX_FLOW_STEPS = flowSchema.properties.steps.maxItems;

const NO_INPUT = { type: 'object', properties: {} };
const checkFile = checker(flowSchema);

/** Reads one flow, with every mistake that shows without its game or its neighbours. Never throws. */
export function readFlow({ bytes, ...source }: FlowSource): Flow {
  const { file } = source;
  const { value, findings, lineOf } =
    bytes.length > MAX_FLOW_BYTES
      ? { value: {}, findings: [{ file, message: `It is larger than ${MAX_FLOW_BYTES} bytes` }], lineOf: () => 1 }
      : readDocument<FlowFile>(file, bytes, checkFile);
  if (deeperThan(value, LIMITS.argumentDepth))
    findings.push({ file, message: `It is nested deeper than ${LIMITS.argumentDepth} levels` });
  const written: FlowFile | undefined = findings.length === 0 ? value : undefined;
  const claims = (listed: FlowFile['requires'] = []) =>
    listed.map((claim) => (typeof claim === 'string' ? { assert: claim } : claim));
  const flow: Flow = {
    ...source,
    description: written?.description ?? '',
    kind: written?.kind ?? 'regression',
    tags: written?.tags ?? [],
    depends: written?.depends ?? [],
    requires: claims(written?.requires),
    provides: claims(written?.provides),
    input: written?.input ?? NO_INPUT,
    patience: written?.patience ?? 0,
    script: written?.script ?? false,
    steps: written?.steps ?? [],
    findings,
    report: (path, message, fix) => void findings.push({ file, line: lineOf(path), message, fix }),
  };
  if (!written) return flow;
  checkBody(flow, written);
  checkParts(flow);
  return flow;
}

function checkBody(flow: Flow, { steps }: FlowFile): void {
  if (flow.script && steps) flow.report(['script'], 'It has both steps and a script', 'Keep one.');
  else if (flow.script && flow.origin !== 'pack')
    flow.report(['script'], 'A script runs only inside a locked pack', 'Write it as steps.');
  else if (!flow.script && flow.steps.length + flow.depends.length + flow.provides.length === 0)
    flow.report(['steps'], 'It does and checks nothing', 'Give it steps.');
}

function checkParts(flow: Flow): void {
  const attempt = (path: (string | number)[], label: string, check: () => unknown) => {
    try {
      check();
    } catch (error) {
      flow.report(path, `${label}: ${messageOf(error)}`);
    }
  };
  if (flow.input !== NO_INPUT)
    attempt(['input'], 'input', () => checkArguments(flow.name, { ...flow.input, required: [] }, defaultsOf(flow)));
  const declared = Object.keys(propertiesOf(flow.input, flow.input));
  const blanks = Object.fromEntries(declared.map((name) => [name, '']));
  const refuseUndeclared = (part: unknown) => {
    const unknown = placeholdersIn(part).find((name) => !declared.includes(name));
    if (unknown) throw new Error(`${noSuch('argument', unknown, declared)} Declare it in input, or write $\${.`);
  };
  for (const field of ['requires', 'provides'] as const) {
    for (const [index, { assert }] of flow[field].entries()) {
      attempt([field, index], field, () => {
        refuseUndeclared(assert);
        compileCondition(fillCondition(assert, blanks));
      });
    }
  }
  for (const [index, step] of flow.steps.entries()) {
    attempt(['steps', index], `Step ${index + 1}`, () => {
      refuseUndeclared(step);
      formOf(step);
    });
  }
}

export function defaultsOf({ input }: Flow): JsonObject {
  const defaults = Object.entries(propertiesOf(input, input)).flatMap(([name, schema]) =>
    isObject(schema) && schema.default !== undefined ? [[name, schema.default] as const] : [],
  );
  return Object.fromEntries(defaults);
}

/** The caller's arguments over the defaults, repaired and checked by the flow's schema. */
export function argumentsFor(flow: Flow, given: JsonObject = {}): JsonObject {
  const meant = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  const defaults = defaultsOf(flow);
  // The repair drops an empty argument, which then has its default too.
  return { ...defaults, ...checkArguments(flow.name, flow.input, { ...defaults, ...Object.fromEntries(meant) }) };
}
