import type { Screenshot } from '../../core/pack/index.ts';
import type { Observation } from '../../core/pack/player.ts';
import type { CheckedCall } from '../../core/play/actions.ts';
import { fault, GameError } from '../../core/protocol/errors.ts';
import type { Reply, ReplyBody } from '../../core/protocol/reply.ts';
import { requiredOf } from '../../core/schema/tool-schema.ts';
import type { Inspection } from '../../host/operations/dev/handlers.ts';
import type { ActionSpec, Manifest } from '../../schemas/types/manifest.js';
import type { Invariant } from './invariants.ts';
import type { LaunchedGame } from './launched-game.ts';
import { symptomOf, symptomsIn, symptomsOf, type Symptom } from './symptoms.ts';
import { sketchOf, type Sketch } from './views.ts';

/** One call of the host, about the game that is hunted in, with a JSON reply. */
export type Ask = (op: string, args?: object) => Promise<Pick<Reply, 'body' | 'image'>>;

export interface Step {
  call: CheckedCall;
  /** The same without the optional arguments that were made up. */
  plain: CheckedCall;
  /** The choices that the game listed beside it. */
  others: CheckedCall[];
  /** The view that it was taken in. */
  from: Pick<Sketch, 'exact' | 'rough'>;
}

/** The way to a view. */
export interface Trail {
  /** Absent if the pack names no `start`, so that a new game is a new seat. */
  start?: CheckedCall;
  steps: Step[];
}

export const REST_SECONDS = 20;
const OTHERS_KEPT = 24;
/** The game is not at fault, and play cannot go on. */
const HOST_TROUBLE = new Set(['STOPPED', 'TAKEN_OVER', 'HOST_RESTARTED', 'LEDGER_FAILED', 'INTERNAL', 'LEASE_HELD']);

/** The game in play: what it shows, how it came there, and what went wrong at each step. */
export class Session {
  seen: Observation = { status: 'idle', over: false, view: {}, legal: [] };
  sketch = sketchOf(this.seen);
  /** The match's first view. */
  first = this.sketch;
  trail: Trail = { steps: [] };
  /** Whether the game took the last call. */
  wasTaken = false;
  actionsTaken = 0;
  matches = 0;
  /** The game has been seen to move by itself. */
  movesByItself = false;
  readonly manifest: Manifest;
  readonly #ask: Ask;
  readonly #invariants: Invariant[];
  readonly #launched?: LaunchedGame;
  readonly #specs = new Map<string, ActionSpec | undefined>();
  #isHalted = false;

  constructor(ask: Ask, manifest: Manifest, invariants: Invariant[], launched?: LaunchedGame) {
    this.#ask = ask;
    this.manifest = manifest;
    this.#invariants = invariants;
    this.#launched = launched;
  }

  /** The legal entries that play the match on. */
  get choices(): CheckedCall[] {
    const isMove = (action: string) => action !== this.manifest.start?.action && this.spec(action)?.kind !== 'read';
    return this.seen.over ? [] : this.seen.legal.filter(({ action }) => isMove(action));
  }

  spec(action: string): ActionSpec | undefined {
    return this.#specs.get(action);
  }

  /** Begins a new match. Throws if the game will not. */
  async begin(start: CheckedCall | undefined): Promise<Symptom[]> {
    let body = start && !this.#launched?.isDown ? await this.#start(start) : undefined;
    if (!body || body.outcome === 'refused') {
      // Some packs offer their start only between matches. This home is the hunt's own, so nothing of value goes.
      for (const op of ['release', 'reset', 'close']) await this.#call('control', { op });
      await this.#launched?.launch();
      body = start ? await this.#start(start) : await this.#call('observe');
    }
    const hasFaults = (body.faults ?? []).length > 0;
    if (!body.ok && !hasFaults && (body.outcome === 'refused' || body.code !== 'GAME_ENDED'))
      throw new GameError(body.code ?? 'NOT_CONNECTED', `A new match did not begin. ${body.message ?? ''}`);
    this.matches++;
    this.trail = { start, steps: [] };
    for (const invariant of this.#invariants) invariant.beginMatch();
    const symptoms = await this.#atRest(body);
    this.first = this.sketch;
    return symptoms;
  }

  async take(call: CheckedCall): Promise<Symptom[]> {
    const { exact, rough } = this.sketch;
    const plain = this.#plain(call);
    const others = this.choices.filter(({ args }) => Object.keys(args).length > 0).slice(0, OTHERS_KEPT);
    const body = await this.#act(call);
    this.wasTaken = body.outcome !== 'refused' && body.outcome !== 'no_effect';
    const symptoms = await this.#atRest(body);
    if (body.outcome !== 'refused') this.actionsTaken++;
    const hasFailed = symptoms.some(({ kind }) => kind !== 'invariant');
    if (this.wasTaken || hasFailed) this.trail.steps.push({ call, plain, others, from: { exact, rough } });
    return symptoms;
  }

  async picture(): Promise<Screenshot | undefined> {
    return (await this.#ask('observe', { screenshot: true })).image;
  }

  #plain({ action, args }: CheckedCall): CheckedCall {
    const listed = this.seen.legal.flatMap((entry) => (entry.action === action ? Object.keys(entry.args) : []));
    const needed = [...listed, ...requiredOf(this.spec(action)?.input)];
    const kept = Object.entries(args).filter(([name]) => needed.includes(name));
    return { action, args: kept.length > 0 ? Object.fromEntries(kept) : args };
  }

  async #start(start: CheckedCall): Promise<ReplyBody> {
    const last = await this.#call('observe');
    if (this.#isHalted) await this.#resolve();
    const isOffered = (action: string) => last.legal?.some((entry) => entry.action === action);
    if (last.view?.ended && !isOffered(start.action) && isOffered('new_game'))
      await this.#act({ action: 'new_game', args: {} });
    return this.#act(start);
  }

  async #act(call: CheckedCall): Promise<ReplyBody> {
    let body = await this.#call('act', call);
    const faults = body.faults ?? [];
    while (body.outcome === 'running') {
      body = await this.#call('wait');
      faults.push(...(body.faults ?? []));
    }
    this.#isHalted = body.outcome === 'unknown' || body.code === 'HALTED';
    return { ...body, faults };
  }

  async #resolve(): Promise<void> {
    const { ok } = await this.#call('control', { op: 'resolve', text: 'The hunt goes on from what the game shows.' });
    // While the game is gone it cannot be observed, which a resolve needs.
    this.#isHalted = !ok;
  }

  async #atRest(first: ReplyBody): Promise<Symptom[]> {
    const bodies = [first];
    if (!first.view || this.#isHalted) bodies.push(await this.#call('observe'));
    if (this.#isHalted) await this.#resolve();
    await this.#learnActions();
    const isMoving = () => this.seen.status === 'busy' || (this.seen.status === 'idle' && this.choices.length === 0);
    if (isMoving() && bodies.at(-1)?.view) {
      this.movesByItself = true;
      bodies.push(await this.#call('wait', { timeout: REST_SECONDS }));
      await this.#learnActions();
    }
    const faults = bodies.flatMap((body) => body.faults ?? []);
    const shown = faults.length > 0 ? symptomsOf(faults) : bodies.flatMap(symptomsIn).slice(0, 1);
    const symptoms = (await this.#launched?.explain(shown)) ?? shown;
    if (this.#launched?.isDown) {
      this.seen = { ...this.seen, status: 'over', over: true };
      return symptoms;
    }
    if (this.seen.status !== 'busy')
      return [...symptoms, ...this.#invariants.flatMap((invariant) => invariant.brokenIn(this.seen))];
    const restless = symptomOf({ kind: 'hang', message: `It did not come to rest within ${REST_SECONDS}s.` });
    return [...symptoms, { ...restless, check: { wait: "status != 'busy'", timeout: REST_SECONDS } }];
  }

  async #learnActions(): Promise<void> {
    const unknown = this.seen.legal.filter(({ action }) => !this.#specs.has(action));
    if (unknown.length === 0) return;
    const inspection = (await this.#ask('inspect')).body.inspection as Inspection | undefined;
    for (const { action } of unknown) this.#specs.set(action, inspection?.actions[action]);
  }

  async #call(op: string, args: object = {}): Promise<ReplyBody> {
    const { body } = await this.#ask(op, args);
    if (HOST_TROUBLE.has(body.code ?? '')) throw fault(body.code as 'STOPPED', body.message ?? '');
    const { status, over = false, view, legal = [], events } = body;
    if (status && view) {
      this.seen = { status, over, view, legal, events };
      this.sketch = sketchOf(this.seen);
    }
    return body;
  }
}
