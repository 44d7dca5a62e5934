import { loadPack } from './load.ts';
import type { Message } from './rpc.ts';
import { servePack } from './serve.ts';

/** The runner: a child process in which one seat's pack code runs. */

/** What a runner has open itself: its output and its channel to the host. */
const OWN_RESOURCES = new Set(['PipeWrap', 'Immediate']);

const toHost = process.send?.bind(process);
const receive = servePack({
  send: (message) => void toHost?.(message),
  load: loadPack,
  isIdle: () => process.getActiveResourcesInfo().every((kind) => OWN_RESOURCES.has(kind)),
});
process.on('message', (message) => receive(message as Message));
process.on('disconnect', () => process.exit());
