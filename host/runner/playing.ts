import { randomUUID } from 'node:crypto';
import type { Pack, Verdict, View } from '../../core/pack/index.ts';
import type { Attempt } from '../../core/play/ports.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';
import type { PackContext } from './context.ts';
import type { PackPrepared, PackRead, PrepareOrder, ReadOrder, SentView } from './protocol.ts';
import { describeFailure, type Failure } from './rpc.ts';
import { States } from './states.ts';
import { stepOf, verdictOn } from './step.ts';

/** All that the host checks a call against. */
function groundsOf({ status, basis, legal, actions }: View): string {
  return JSON.stringify([status, basis, legal, actions]);
}

/** Inside a runner: the hooks that read, prepare and judge, on states that stay here. */
export class Playing {
  readonly states = new States();
  readonly #pack: Pack;
  readonly #context: PackContext;
  readonly #viewPrefix = randomUUID();
  #views = 0;
  readonly #lastViews = new Map<string | undefined, { id: string; json: string }>();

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
    const last = this.#lastViews.get(order.seat);
    const known = last?.id === order.knownView ? last : undefined;
    const { upheavals } = this.#context;
    const read = await this.read(order);
    const isAsExpected = known && (!read.view || groundsOf(read.view) === groundsOf(JSON.parse(known.json) as View));
    if (!isAsExpected || upheavals !== this.#context.upheavals) return { read };
    // The view may share objects with what `prepare` goes on to change.
    read.view &&= JSON.parse(this.#lastViews.get(order.seat)?.json ?? '') as View;
    return this.prepare({ ...order, state: read.state }).then(
      (prepared) => ({ read, prepared }),
      (error: unknown) => ({ read, failure: describeFailure(error) }),
    );
  }

  async prepare({ seat, call, state, key, first, readsAfter }: PrepareOrder): Promise<PackPrepared> {
    const { states } = this;
    const json = states.jsonOf(state);
    states.hold(first);
    states.hold(state);
    const { result, ...changes } = await this.#context.preparing(async () => {
      const plan = await this.#pack.prepare(this.#context.ctxOf(seat), call, JSON.parse(json), key);
      if (!isObject(plan) || 'send' in plan) return { plan, checked: json };
      // A read that fails here is tried again, and reported, once the verdict is safe.
      const reads = readsAfter && plan.outcome !== 'refused';
      return { plan, after: reads ? await this.read({ seat }).catch(() => undefined) : undefined };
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

  /** A view that the host has already is not sent again. */
  #sent(view: View, { seat, knownView }: ReadOrder): SentView {
    const json = JSON.stringify(view);
    const last = this.#lastViews.get(seat);
    if (last && last.id === knownView && last.json === json) return { viewId: last.id };
    const id = `${this.#viewPrefix} ${++this.#views}`;
    this.#lastViews.set(seat, { id, json });
    return { viewId: id, view };
  }
}
