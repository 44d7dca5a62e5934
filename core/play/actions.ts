import type { ActionSpec } from '../../schemas/types/manifest.js';
import type { DeclaredAction, Legal } from '../pack/view.ts';
import { fault } from '../protocol/errors.ts';
import { checkArguments } from '../schema/arguments.ts';
import { own, type JsonObject } from '../util/json.ts';
import { noSuch } from '../util/suggest.ts';
import { notAllowed, type Kind, type Permits } from './permissions.ts';

export type ActionSpecs = Record<string, ActionSpec>;

export interface CheckedCall {
  action: string;
  args: JsonObject;
}

const NO_INPUT = {};

/** The actions of one game as one client may use them: the manifest's, and any that the game declared. */
export class Actions {
  readonly #declared: ActionSpecs;
  readonly #atRunTime?: Record<string, DeclaredAction>;
  readonly #permits: Permits;

  constructor(declared: ActionSpecs | undefined, atRunTime: ActionSpecs | undefined, permits: Permits) {
    this.#declared = declared ?? {};
    this.#atRunTime = atRunTime;
    this.#permits = permits;
  }

  spec(action: string): ActionSpec | undefined {
    return own(this.#declared, action) ?? own(this.#atRunTime, action);
  }

  /** Only the manifest's actions keep their schema from one state to the next. */
  isFixed(action: string): boolean {
    return own(this.#declared, action) !== undefined;
  }

  listed(): [string, ActionSpec][] {
    const all = Object.entries({ ...this.#atRunTime, ...this.#declared });
    return all.filter(([action, spec]) => this.#mayUse(action, spec.kind));
  }

  allows({ action, kind }: Legal): boolean {
    const spec = this.spec(action);
    return spec !== undefined && this.#mayUse(action, spec.kind) && (!kind || this.#mayUse(action, kind));
  }

  check(action: string, args: unknown): CheckedCall {
    const spec = this.spec(action);
    if (!spec)
      throw fault(
        'UNKNOWN_ACTION',
        noSuch(
          'action',
          action,
          this.listed().map(([name]) => name),
        ),
      );
    this.require(action, spec.kind);
    return { action, args: checkArguments(action, spec.input ?? NO_INPUT, args) };
  }

  require(action: string, kind: Kind): void {
    if (!this.#mayUse(action, kind)) throw notAllowed(action, kind);
  }

  /** The last check of permission, with the actions of a view just read. `kind` is the legal entry's. */
  confirm(action: string, kind?: Kind): void {
    const kinds = [this.spec(action)?.kind, kind].filter((each) => each !== undefined);
    if (kind) this.require(action, kind);
    this.#permits.confirm?.({ action, kinds, atRunTime: this.#atRunTime });
  }

  #mayUse(action: string, kind: Kind): boolean {
    return this.#permits(action, kind, own(this.#atRunTime, action));
  }
}
