import type { Manifest } from '../../schemas/types/manifest.js';
import type { PackFiles } from '../packaging/lock.ts';
import { filesIn } from '../packaging/manifest.ts';
import { Actions } from '../play/actions.ts';
import { fault, messageOf } from '../protocol/errors.ts';
import { findingText, type Finding } from '../schema/documents.ts';
import { noSuch } from '../util/suggest.ts';
import { argumentsFor, readFlow, type Flow, type FlowSource } from './flow.ts';
import { checkAction, formOf } from './steps.ts';

/** The flows of one game, by name. */
export type Library = Map<string, Flow>;

const FIX = 'docs/flows.md describes the format.';

export function packFlowSources(files: PackFiles, manifest: Pick<Manifest, 'flows'>): FlowSource[] {
  const found = filesIn(files, manifest.flows ?? 'flows', '.json');
  return [...found].map(([name, { path, bytes }]) => ({ name, origin: 'pack', file: path, bytes }));
}

/** Of two sources with one name, the later counts. A mistake costs only its own flow and those that depend on it. */
export function readLibrary(sources: FlowSource[]): Library {
  const library: Library = new Map(sources.map((source) => [source.name, readFlow(source)]));
  for (const flow of library.values()) {
    for (const [index, name] of flow.depends.entries()) {
      const mistake = mistakeInDependency(library, flow, name);
      if (mistake) flow.report(['depends', index], `depends: ${mistake}`);
    }
  }
  return library;
}

function mistakeInDependency(library: Library, flow: Flow, name: string): string | undefined {
  const dependency = library.get(name);
  if (!dependency)
    return noSuch(
      'flow',
      name,
      [...library.keys()].filter((other) => other !== flow.name),
    );
  const way = wayTo(library, name, flow.name, new Set());
  if (way) return `These form a cycle: ${[flow.name, ...way].join(' > ')}`;
  try {
    argumentsFor(dependency);
    return undefined;
  } catch (error) {
    return `A dependency runs with its defaults, which are not enough. ${messageOf(error)}`;
  }
}

function wayTo(library: Library, from: string, goal: string, visited: Set<string>): string[] | undefined {
  if (from === goal) return [goal];
  if (visited.has(from)) return undefined;
  visited.add(from);
  for (const next of library.get(from)?.depends ?? []) {
    const way = wayTo(library, next, goal, visited);
    if (way) return [from, ...way];
  }
  return undefined;
}

/** Everything that a flow depends on, depth first and each once, and then the flow itself. */
export function chainOf(library: Library, target: Flow, visited = new Set<string>()): Flow[] {
  if (visited.has(target.name)) return [];
  visited.add(target.name);
  const dependencies = target.depends.flatMap((name) => library.get(name) ?? []);
  return [...dependencies.flatMap((flow) => chainOf(library, flow, visited)), target];
}

export function findingsText(flows: Flow[]): string[] {
  return flows.flatMap(({ findings }) => findings.slice(0, 5).map(findingText));
}

/** The chain of a flow that is about to run. Throws if any part of it is missing or faulty. */
export function soundChain(library: Library, name: string): Flow[] {
  const target = library.get(name);
  if (!target) throw fault('NOT_FOUND', noSuch('flow', name, [...library.keys()]));
  const chain = chainOf(library, target);
  const mistakes = findingsText(chain);
  if (mistakes.length > 0) throw fault('BAD_FILE', mistakes.slice(0, 5).join(' '));
  return chain;
}

/** Every mistake in a pack's flow files. Runs none of its code, so it cannot tell whether a script exists. */
export function checkPackFlows(files: PackFiles, manifest: Manifest): Finding[] {
  const actions = new Actions(manifest.actions, undefined, () => true);
  const declaredAtRunTime = actions.listed().length === 0;
  const flows = [...readLibrary(packFlowSources(files, manifest)).values()];
  for (const flow of flows.filter(({ findings }) => findings.length === 0)) {
    for (const [index, written] of flow.steps.entries()) {
      try {
        checkAction(written, actions, declaredAtRunTime);
        refuseForeign(written);
      } catch (error) {
        flow.report(['steps', index], `Step ${index + 1}: ${messageOf(error)}`);
      }
    }
  }
  return flows.flatMap(({ findings }) => findings.map((finding) => ({ ...finding, fix: finding.fix ?? FIX })));
}

/** Only the pack's code could read another tool's step, and in its own flows such a step is a typing mistake. */
function refuseForeign(written: Record<string, unknown>): void {
  const planned = formOf(written);
  if ('step' in planned && 'asked' in planned.step && 'foreign' in planned.step.asked)
    throw new Error('A step is {action, args?, expect?}, {wait, timeout?, expect?} or {assert, message?}');
}
