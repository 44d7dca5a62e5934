import process from 'node:process';
import type { Pack } from '../../core/pack/index.ts';
import type { Setup } from './protocol.ts';
import type { Message } from './rpc.ts';
import { servePack } from './serve.ts';

/** What a runner has open itself: its output and its channel to the host. */
const OWN_RESOURCES = new Set(['PipeWrap', 'Immediate']);

/** Makes this process a runner: a child of the host in which one seat's pack code runs. */
export function serveHost(load: (setup: Setup) => Pack): void {
  const toHost = process.send?.bind(process);
  const receive = servePack({
    send: (message) => void toHost?.(message),
    load,
    isIdle: () => process.getActiveResourcesInfo().every((kind) => OWN_RESOURCES.has(kind)),
  });
  process.on('message', (message) => receive(message as Message));
  process.on('disconnect', () => process.exit());
}
