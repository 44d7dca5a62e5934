import type { GameError } from '../../core/protocol/errors.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { ScriptEnd } from '../runner/protocol.ts';
import type { Supervisor } from '../runner/supervisor.ts';
import type { Redactor } from '../storage/redactor.ts';
import type { PlayerHandler } from './host-api.ts';

/** The flow scripts that are running in a pack. */
export class FlowScripts {
  /** By the number of their run. */
  readonly players = new Map<number, PlayerHandler>();
  readonly #parts: { readonly supervisor: Supervisor; readonly redactor: Redactor };
  #runs = 0;

  constructor(parts: { readonly supervisor: Supervisor; readonly redactor: Redactor }) {
    this.#parts = parts;
  }

  /** Every call that the script makes on its player goes to `play`. A script that throws ends with `error`. */
  async run(
    name: string,
    args: JsonObject,
    memory: JsonObject,
    play: PlayerHandler,
  ): Promise<Omit<ScriptEnd, 'failure'> & { error?: GameError }> {
    const { supervisor, redactor } = this.#parts;
    const run = ++this.#runs;
    this.players.set(run, (method, given) => play(method, method === 'progress' ? redactor.value(given) : given));
    try {
      const { runner, failure, ...end } = await supervisor.script(run, name, args, memory);
      return { ...end, result: redactor.value(end.result), error: failure && runner.errorOf(failure) };
    } finally {
      this.players.delete(run);
    }
  }
}
