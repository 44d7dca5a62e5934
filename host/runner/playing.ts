import { randomUUID } from 'node:crypto';
import type { Pack, Verdict, View } from '../../core/pack/index.ts';
import type { Attempt } from '../../core/play/ports.ts';
import { changesBetween, isSameJson, withChanges, type Changes } from '../../core/util/json-changes.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';
import type { PackContext } from './context.ts';
import type { PackPrepared, PackRead, PrepareOrder, ReadOrder, SentView } from './protocol.ts';
import { describeFailure, type Failure } from './rpc.ts';
import { States } from './states.ts';
import { stepOf, verdictOn } from './step.ts';

/** All that the host checks a call against. */
const GROUNDS = ['status', 'basis', 'legal', 'actions'] as const;

/** Inside a runner: the hooks that read, prepare and judge, on states that stay here. */
export class Playing {
  readonly states = new States();
  readonly #pack: Pack;
  readonly #context: PackContext;
  readonly #viewPrefix = randomUUID();
  #views = 0;
  /** Copies, which no hook can change. */
  readonly #lastViews = new Map<string | undefined, { id: string; view?: View }>();

  constructor(pack: Pack, context: PackContext) {
    this.#pack = pack;
    this.#context = context;
  }

  async read(order: ReadOrder): Promise<PackRead> {
    const { attempt, ahead } = order;
    const ctx = this.#context.ctxOf(order.seat);
    const { result, ...asked } = await this.#context.reading(ahead, () => this.#pack.read(ctx));
    const state = result ?? null;
    const view = this.#pack.view(state, ctx);
    const verdict = attempt && view?.status !== 'busy' ? this.judge(attempt, state) : undefined;
    return { ...asked, ...this.#sent(view, order), state: this.states.add(state), verdict };
  }

  async readAndPrepare(
    order: ReadOrder & Omit<PrepareOrder, 'state'>,
  ): Promise<{ read: PackRead; prepared?: PackPrepared; failure?: Failure }> {
    const known = this.#known(order);
    const { upheavals } = this.#context;
    const read = await this.read(order);
    const now = this.#lastViews.get(order.seat);
    const isAsExpected = known && GROUNDS.every((field) => isSameJson(known.view?.[field], now?.view?.[field]));
    if (!isAsExpected || now?.id !== read.viewId || upheavals !== this.#context.upheavals) return { read };
    return this.prepare({ ...order, state: read.state, knownView: read.viewId }).then(
      (prepared) => ({ read, prepared }),
      (error: unknown) => ({ read, failure: describeFailure(error) }),
    );
  }

  async prepare({ seat, knownView, call, state, key, first, readsAfter }: PrepareOrder): Promise<PackPrepared> {
    const { states } = this;
    const json = states.jsonOf(state);
    states.hold(first);
    states.hold(state);
    const { result, ...changes } = await this.#context.preparing(async () => {
      const plan = await this.#pack.prepare(this.#context.ctxOf(seat), call, JSON.parse(json), key);
      if (!isObject(plan) || 'send' in plan) return { plan, checked: json };
      // A read that fails here is tried again, and reported, once the verdict is safe.
      const reads = readsAfter && plan.outcome !== 'refused';
      return { plan, after: reads ? await this.read({ seat, knownView }).catch(() => undefined) : undefined };
    });
    return { ...result, ...changes };
  }

  translate(step: JsonObject, state: string, first: string, seat?: string) {
    const { states } = this;
    return this.#pack.translateStep?.(step, states.get(state), this.#context.ctxOf(seat), states.get(first));
  }

  judge(attempt: Attempt, after?: unknown): Verdict | undefined {
    return verdictOn(this.#pack, stepOf(attempt, this.states.get(attempt.before), after));
  }

  conclude(attempt: Attempt, verdict: Verdict, after: string, order: ReadOrder): SentView {
    const ctx = this.#context.ctxOf(order.seat);
    const state = this.states.get(after);
    this.#pack.concluded?.(ctx, stepOf(attempt, this.states.get(attempt.before), state), verdict);
    return this.#sent(this.#pack.view(state, ctx), order);
  }

  #known({ seat, knownView }: ReadOrder): { id: string; view?: View } | undefined {
    const last = this.#lastViews.get(seat);
    return last?.id === knownView ? last : undefined;
  }

  #sent(view: View, order: ReadOrder): SentView {
    const known = this.#known(order);
    const found = known ? changesBetween(known.view, view) : [view];
    if (known && !found) return { viewId: known.id };
    // The view may share objects with what the pack goes on to change.
    const changes = JSON.parse(JSON.stringify(found)) as Changes;
    const id = `${this.#viewPrefix} ${++this.#views}`;
    this.#lastViews.set(order.seat, { id, view: withChanges(known?.view, changes) as View });
    return { viewId: id, changes };
  }
}
