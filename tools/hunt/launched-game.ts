import { setTimeout as sleep } from 'node:timers/promises';
import type { LaunchStatus } from '../../host/operations/launch/status.ts';
import type { Channel } from '../client/channel.ts';
import type { Bench } from '../testkit/bench.ts';
import { isFatal, symptomOf, type Symptom } from './symptoms.ts';

/** A link is lost a moment before the end of its program is known. */
const ENDING = { looks: 20, ms: 50 };

/** A game that runs by itself, and that the hunt has launched. */
export class LaunchedGame {
  /** It has ended or hangs, so the next match needs a new process. */
  isDown = false;
  readonly #bench: Bench;
  readonly #json: Channel;

  constructor(bench: Bench, json: Channel) {
    this.#bench = bench;
    this.#json = json;
  }

  async launch(): Promise<void> {
    await this.#bench.launch();
    this.isDown = false;
  }

  /** Tells a lost link by how the program ended. One that quit with code 0 has no fault. */
  async explain(symptoms: Symptom[]): Promise<Symptom[]> {
    if (!symptoms.some(isFatal)) return symptoms;
    this.isDown = true;
    const { state, cause, longLog = [] } = (await this.#ending(symptoms.some(({ kind }) => kind === 'crash'))) ?? {};
    const others = symptoms.filter((symptom) => !isFatal(symptom));
    if (state === 'exited') return others;
    if (state !== 'crashed') return symptoms;
    const message = `${cause?.replace(/^it/, 'Its program')}.`;
    return [...others, symptomOf({ kind: 'crash', message, stack: longLog.join('\n') })];
  }

  async #ending(isExpected: boolean): Promise<LaunchStatus | undefined> {
    for (let looks = 1; ; looks++) {
      const { games } = (await this.#json.call('games', {})).body as { games?: { launched: LaunchStatus[] }[] };
      const status = games?.[0]?.launched[0];
      if (status?.state !== 'running' || !isExpected || looks === ENDING.looks) return status;
      await sleep(ENDING.ms);
    }
  }
}
