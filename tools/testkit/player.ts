import type { CheckedCall } from '../../core/play/actions.ts';
import { entryFor } from '../../core/play/freshness.ts';
import { canonical } from '../../core/util/json.ts';
import type { Inspection } from '../../host/operations/dev/handlers.ts';
import type { RecordingLine } from '../../schemas/types/recording.js';
import type { Result } from '../cli/commands/command.ts';
import { demandOk, recordedLines, type Bench } from './bench.ts';
import { Chance } from './chance.ts';

export interface Move {
  call: CheckedCall;
  id: string;
  reply: Result;
  /** Some arguments were made up, so the game may rightly refuse them. */
  guessed: boolean;
  /** By the time of the reply, the game no longer offered the action. */
  withdrawn: boolean;
}

type Choice = Pick<Move, 'call' | 'guessed'>;

const WAIT_SECONDS = 20;
/** An action with many legal entries is chosen more often than `forfeit`, but does not crowd it out. */
const MOST_WEIGHT = 6;

/** Plays as an agent does, through text replies. It chooses at random, or on a recording as was recorded. */
export class Player {
  readonly #bench: Bench;
  readonly #chance: Chance;
  readonly #recorded?: RecordingLine[];
  #calls = 0;
  /** The state of the last reply that had one. */
  seen!: Inspection;
  onSeen: (reply: Result, seen: Inspection) => void = () => {};
  /** Runs just before each action that changes the game. */
  beforeWrite: () => Promise<unknown> = async () => {};

  constructor(bench: Bench, seed: number) {
    this.#bench = bench;
    this.#chance = new Chance(seed);
    const replay = bench.hello.set?.replay;
    if (typeof replay === 'string')
      this.#recorded = recordedLines(replay).filter(({ action, continues }) => action && !continues);
  }

  async look(): Promise<Inspection> {
    demandOk(await this.#ask('observe'));
    return this.seen;
  }

  /** Takes one action. Undefined if there is none, even after a wait. */
  async move(): Promise<Move | undefined> {
    if (this.#recorded?.length === 0) return undefined;
    const { status } = this.seen;
    if (status === 'busy' || (status === 'idle' && this.#writes().length === 0))
      await this.#ask('wait', { timeout: WAIT_SECONDS });
    if (this.#recorded) return this.#asRecorded(this.#recorded);
    const choice = this.#atRandom();
    return choice && this.#act(choice);
  }

  #writes(): Inspection['legal'] {
    return this.seen.legal.filter(({ action }) => this.seen.actions[action]?.kind !== 'read');
  }

  #atRandom(): Choice | undefined {
    const writes = this.#writes();
    const entriesOf = (name: string | undefined) => writes.filter(({ action }) => action === name);
    const names = [...new Set(writes.map(({ action }) => action))];
    const weighted = names.flatMap((name) =>
      entriesOf(name)
        .slice(0, MOST_WEIGHT)
        .map(() => name),
    );
    const entry = this.#chance.pick(entriesOf(this.#chance.pick(weighted)));
    return entry && this.#completed(entry);
  }

  #completed({ action, args }: CheckedCall): Choice {
    const free = this.#chance.freeArguments(this.seen.actions[action]?.input, args);
    return { call: { action, args: { ...free, ...args } }, guessed: Object.keys(free).length > 0 };
  }

  /** A recording that was converted from another tool's has only frames, so each legal action is tried for a match. */
  async #asRecorded(recorded: RecordingLine[]): Promise<Move | undefined> {
    const { call } = recorded[0] ?? {};
    const isListed = this.seen.legal.some((entry) => canonical(entry) === canonical(call));
    const choices = call ? [{ call, guessed: !isListed }] : this.#writes().map((entry) => this.#completed(entry));
    let move: Move | undefined;
    for (const choice of choices) {
      move = await this.#act(choice);
      if (move.reply.body.code !== 'REPLAY_DIFFERS') break;
    }
    if (move?.reply.body.code !== 'STALE') recorded.shift();
    return move;
  }

  async #act(choice: Choice): Promise<Move> {
    const id = `move-${++this.#calls}`;
    if (this.seen.actions[choice.call.action]?.kind !== 'read') await this.beforeWrite();
    let reply = await this.#ask('act', { ...choice.call, id });
    while (reply.body.outcome === 'running') reply = await this.#ask('wait');
    return { ...choice, id, reply, withdrawn: !entryFor(this.seen.legal, choice.call) };
  }

  async #ask(op: string, args: object = {}): Promise<Result> {
    const reply = await this.#bench.call(op, args);
    if (reply.body.rev === undefined) return reply;
    this.seen = await this.#bench.inspect();
    this.onSeen(reply, this.seen);
    return reply;
  }
}
