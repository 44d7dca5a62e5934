import type { Pack } from '../../core/pack/index.ts';
import type { StoredPack } from '../packs/store.ts';
import { loadPack } from './load.ts';
import { CHILD_PROCESS, type RunnerPlace } from './place.ts';
import { servePack } from './serve.ts';

/**
 * Runs packs in this very process, for tests and evaluations. Messages still pass as JSON and in order, so a pack
 * behaves as it does in a runner, but nothing contains it. `define` gives a pack's hooks without compiling its files.
 */
export function inProcess(define?: (pack: StoredPack) => Pack, load = loadPack): RunnerPlace {
  return {
    compile: async (pack) => (define ? { code: '', sourceMap: '', findings: [] } : CHILD_PROCESS.compile(pack)),
    open(events, { pack }) {
      let isKilled = false;
      const passTo =
        <Passed>(receiver: (message: Passed) => void) =>
        (message: Passed) => {
          const json = JSON.stringify(message);
          void Promise.resolve().then(() => isKilled || receiver(JSON.parse(json) as Passed));
        };
      const receive = servePack({
        send: passTo((message) => events.message(message)),
        load: (setup) => (define ? define(pack) : load(setup)),
        isIdle: () => false,
      });
      return { send: passTo(receive), kill: () => void (isKilled = true) };
    },
  };
}
