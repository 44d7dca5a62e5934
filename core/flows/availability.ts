import type { Actions } from '../play/actions.ts';
import { messageOf } from '../protocol/errors.ts';
import type { JsonObject } from '../util/json.ts';
import { filled, unmet, type Claim } from './claims.ts';
import { defaultsOf, type Flow } from './flow.ts';
import { chainOf, findingsText, type Library } from './library.ts';
import { placeholdersIn } from './placeholders.ts';
import { checkAction } from './steps.ts';

export interface Situation {
  /** Absent if the game cannot be read. */
  facts?: JsonObject;
  actions: Actions;
  /** The game may yet declare further actions. */
  open: boolean;
}

export interface Availability {
  /** null: only the game could tell, and it cannot be read. */
  available: boolean | null;
  reasons: string[];
  /** A setup whose `provides` hold now, so that a run would reuse it. */
  holds: boolean;
}

export function alreadyHolds(flow: Flow, args: JsonObject, facts: JsonObject): boolean {
  return flow.kind === 'setup' && flow.provides.length > 0 && unmet(filled(flow.provides, args), facts).length === 0;
}

export function availabilityOf(library: Library, target: Flow, situation: Situation): Availability {
  const { facts } = situation;
  const chain = chainOf(library, target);
  const mistakes = findingsText(chain);
  const reasons = mistakes.length > 0 ? mistakes : chain.flatMap((flow) => unusableStep(flow, situation));
  if (reasons.length > 0) return { available: false, reasons, holds: false };
  if (!facts) return { available: null, reasons, holds: false };

  // What rests on an argument that only the caller knows is left to the run.
  const decidable = (flow: Flow, claim: Claim) =>
    placeholdersIn(claim.assert).every((name) => name in defaultsOf(flow));
  const holds = (flow: Flow) =>
    flow.provides.every((claim) => decidable(flow, claim)) && alreadyHolds(flow, defaultsOf(flow), facts);
  const promised = new Set<string>();
  const visited = new Set<string>();
  const visit = (flow: Flow | undefined) => {
    if (!flow || visited.has(flow.name) || holds(flow)) return;
    visited.add(flow.name);
    for (const name of flow.depends) visit(library.get(name));
    const known = (claims: Claim[]) =>
      filled(
        claims.filter((claim) => decidable(flow, claim)),
        defaultsOf(flow),
      );
    const needed = known(flow.requires).filter((claim) => !promised.has(spelling(claim)));
    reasons.push(...unmet(needed, facts).map((why) => (flow === target ? why : `${flow.name}: ${why}`)));
    for (const claim of known(flow.provides)) promised.add(spelling(claim));
  };
  visit(target);
  return { available: reasons.length === 0, reasons, holds: holds(target) };
}

function spelling({ assert }: Claim): string {
  return assert.replace(/\s/g, '').replaceAll("'", '"');
}

function unusableStep(flow: Flow, { actions, open }: Situation): string[] {
  for (const [index, step] of flow.steps.entries()) {
    try {
      checkAction(step, actions, open);
    } catch (error) {
      return [`${flow.name}, step ${index + 1}: ${messageOf(error)}`];
    }
  }
  return [];
}
