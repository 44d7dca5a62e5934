import { argumentsFor, type Flow } from '../../../core/flows/flow.ts';
import { packFlowSources, readLibrary, type Library } from '../../../core/flows/library.ts';
import type { Failure } from '../../../core/flows/result.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { noSuch } from '../../../core/util/suggest.ts';
import { withCodeFrame } from '../../author/dev-text.ts';
import type { Draft } from '../../author/lend.ts';
import { Client } from '../../client/client.ts';
import type { Bench } from '../bench.ts';
import { Player } from '../player.ts';
import { failed, passed, skipped, type CheckResult } from '../report.ts';
import type { PlayOptions } from './play.ts';

export interface FlowOptions extends Omit<PlayOptions, 'reloads'> {
  only?: string[];
  seconds: number;
  signal?: AbortSignal;
}

const caseName = ({ name }: Flow) => `flow ${name}`;

/**
 * Setups come first, as they make what the others need. One that others depend on is run for them in any case, so the
 * rest go before it: making a character, say, before entering the world with one.
 */
function runOrder(library: Library): string[] {
  const needed = new Set([...library.values()].flatMap(({ depends }) => depends));
  const rank = ({ name, kind, provides }: Flow) =>
    kind !== 'setup' || provides.length === 0 ? 2 : Number(needed.has(name));
  const flows = [...library.values()].toSorted((a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1));
  return flows.map(({ name }) => name);
}

/** A pack's flows, run as they become available. A failure ends its game, since its state is anyone's guess. */
export class FlowQueue {
  readonly #options: FlowOptions;
  readonly #pending: Flow[] = [];
  readonly #whyNot = new Map<string, string>();
  readonly #unrunnable: CheckResult[] = [];

  constructor({ files, manifest }: Draft, options: FlowOptions) {
    this.#options = options;
    const library = readLibrary(packFlowSources(files, manifest));
    for (const name of options.only ?? runOrder(library)) {
      const flow = library.get(name);
      if (!flow) throw fault('USAGE', noSuch('flow', name, [...library.keys()]));
      try {
        argumentsFor(flow);
        this.#pending.push(flow);
      } catch (error) {
        const verdict = options.only ? failed : skipped;
        this.#unrunnable.push(verdict(caseName(flow), `It needs arguments that have no default. ${messageOf(error)}`));
      }
    }
  }

  get isEmpty(): boolean {
    return this.#pending.length === 0;
  }

  /** Runs what it can in one game. Where games are cheap, that is one flow, so that none depends on another's leavings. */
  async runIn(bench: Bench): Promise<CheckResult[]> {
    const client = new Client(bench.jsonChannel(), bench.game);
    const results: CheckResult[] = [];
    try {
      for (let flow = await this.#next(bench, client); flow; flow = await this.#next(bench, client)) {
        const result = await this.#run(bench, client, flow);
        results.push(result);
        if (result.status === 'failed' || bench.target.isRenewable) break;
      }
      return results;
    } finally {
      await client.close();
    }
  }

  /** A regression that never ran has tested nothing, so it does not pass. */
  leftOver(): CheckResult[] {
    const never = this.#pending.map((flow) => {
      const verdict = flow.kind === 'regression' || this.#options.only ? failed : skipped;
      return verdict(caseName(flow), `It never became available. ${this.#whyNot.get(flow.name) ?? ''}`.trim());
    });
    return [...never, ...this.#unrunnable];
  }

  /** On a stand-in, plays at random until a flow's requirements hold. */
  async #next(bench: Bench, client: Client): Promise<Flow | undefined> {
    const player = new Player(bench, this.#options.seed);
    for (let moves = 0; !this.isEmpty; moves++) {
      const { flows } = await client.flows();
      for (const { name, reasons } of flows) this.#whyNot.set(name, [reasons].flat().join(' '));
      const at = this.#pending.findIndex((flow) =>
        flows.some(({ name, available }) => name === flow.name && available),
      );
      if (at >= 0) return this.#pending.splice(at, 1)[0];
      if (!bench.target.isRenewable || moves >= this.#options.moves) break;
      await player.look();
      if (!(await player.move())) break;
    }
    return undefined;
  }

  async #run(bench: Bench, client: Client, flow: Flow): Promise<CheckResult> {
    const { seconds, signal: interrupted } = this.#options;
    const overdue = AbortSignal.timeout(seconds * 1000);
    const signal = AbortSignal.any(interrupted ? [overdue, interrupted] : [overdue]);
    const startedAt = performance.now();
    const { ok, message = '', failure } = await client.call('flow', { op: 'run', name: flow.name, signal });
    const ms = Math.round(performance.now() - startedAt);
    if (ok) return { ...passed(caseName(flow), message), ms };
    // For the trace: the state that it failed in, and a picture if the pack takes them.
    const { text } = await bench.call('observe');
    await bench.call('observe', { screenshot: true });
    const cause = overdue.aborted ? `It did not end within ${seconds}s. ${message}` : message;
    const lines = [withCodeFrame(bench.draft.files, cause), (failure as Failure | undefined)?.stack, text];
    return { ...failed(caseName(flow), lines.filter(Boolean).join('\n')), ms };
  }
}
