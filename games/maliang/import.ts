import { GameError } from 'gamehost/pack';
import { waitStepOf, type PilotWait } from './conds.ts';
import type { WireState } from './fields.ts';
import { callOf, type PilotStep } from './foreign.ts';
import { readable } from './shapes.ts';
import { captioned, type Reply, type World } from './wire.ts';

/** Reads game-pilot's registry of flows, or one of its traces. */

interface Registered {
  name?: unknown;
  desc?: string;
  kind?: string;
  tags?: string[];
  depends?: string[];
  requires?: string[];
  provides?: string[];
  args_schema?: Record<string, string>;
  script?: string;
  steps?: Command[];
}

type Command = PilotStep & PilotWait;
type Listing = Pick<World, 'state' | 'actions'>;

/** `say` prepares the recogniser by itself, so `inject` goes with the reads. */
const NO_STEP: unknown[] = ['state', 'access', 'actions', 'ui', 'observe', 'screencap', 'inject'];
/** Spelled as the shipped setups provide them. */
const CONDITIONS = new Map([
  ['in_world', ["state.world_id != ''"]],
  ['online', ['state.ws_open']],
  ['villagers_ready', ['game.ready']],
  ['vc_ready', []],
]);
/** Their files leave out the pauses between commands. */
const PATIENCE_SECONDS = 60;

function badFile(why: string): GameError {
  return new GameError('BAD_FILE', why);
}

/** `${` would begin a placeholder in a flow, and in theirs it is only text. */
function literally(steps: object[]): object[] {
  return JSON.parse(JSON.stringify(steps).replaceAll('${', () => '$${')) as object[];
}

/** An id that only the running game can explain stays as it is, and is read when the step runs. */
function stepsOf(command: Command, listing: Listing): object[] {
  if (NO_STEP.includes(command.op)) return [];
  if (command.op === 'wait') return [waitStepOf(command)];
  return [callOf(command, listing) ?? { op: 'do', action: command.action }];
}

function conditionsOf(names: string[] = []): string[] {
  return names.flatMap((name) => {
    const conditions = CONDITIONS.get(name);
    if (!conditions) throw badFile(`There is no condition ${JSON.stringify(name)}.`);
    return conditions;
  });
}

function flowOf({
  desc,
  kind,
  tags,
  depends,
  requires,
  provides,
  args_schema: args = {},
  script,
  steps = [],
}: Registered): object {
  const properties = Object.entries(args).map(([name, description]) => [name, { description }]);
  const converted = steps.flatMap((step) => stepsOf(step, { state: {}, actions: [] }));
  return {
    description: desc,
    kind,
    tags,
    depends,
    requires: conditionsOf(requires),
    provides: conditionsOf(provides),
    ...(properties.length > 0 && { input: { type: 'object', properties: Object.fromEntries(properties) as object } }),
    ...(script ? { script: true } : { patience: PATIENCE_SECONDS, steps: literally(converted) }),
  };
}

/** Says where in the file a mistake is, whatever kind it is. */
function at<Value>(where: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw badFile(`${where}: ${error instanceof Error ? error.message : String(error)}`);
  }
}

function fromRegistry(entries: Registered[]): Record<string, object> {
  const flows = new Map<string, object>();
  for (const [index, entry] of entries.entries()) {
    at(`Flow ${index + 1}`, () => {
      if (typeof entry.name !== 'string' || flows.has(entry.name)) throw badFile('It needs a name of its own.');
      flows.set(entry.name, flowOf(entry));
    });
  }
  return Object.fromEntries(flows);
}

function worked({ ok, fed, settled, matched }: Reply & { matched?: boolean }): boolean {
  return ok && fed !== false && settled !== false && matched !== false;
}

/** Its replies say what each id was labelled and which commands failed. */
function fromTrace(text: string): Record<string, object> {
  const listing: Listing = { state: {}, actions: [] };
  let elements: Reply['elements'];
  const steps = text.split('\n').flatMap((line, index) =>
    at(`Neither a registry nor a trace that can be imported; line ${index + 1}`, () => {
      const { cmd, reply } = JSON.parse(line.trim() || '{}') as { cmd?: Command; reply?: Reply };
      if (!cmd) return [];
      // A back door spoils the trace even if the game refused it; any other failed command is only left out.
      const succeeded = !reply || worked(reply);
      const converted = succeeded || cmd.op !== 'wait' ? stepsOf(cmd, listing) : [];
      listing.state = reply?.state ?? (reply?.op === 'state' ? (reply as WireState) : listing.state);
      elements = reply?.elements ?? elements;
      const known = readable({ state: listing.state, actions: reply?.actions ?? listing.actions, elements });
      listing.actions = captioned(known.actions, known.elements ?? []);
      return succeeded ? converted : [];
    }),
  );
  if (steps.length === 0) throw badFile('It holds no flows, and no command that worked.');
  return { recorded: { kind: 'regression', tags: ['recorded'], patience: PATIENCE_SECONDS, steps: literally(steps) } };
}

function registryIn(text: string): Registered[] | undefined {
  try {
    const { flows } = JSON.parse(text) as { flows?: unknown };
    return Array.isArray(flows) ? (flows as Registered[]) : undefined;
  } catch {
    return undefined;
  }
}

export function importFlows(text: string): Record<string, object> {
  const registry = registryIn(text);
  return registry ? fromRegistry(registry) : fromTrace(text);
}
