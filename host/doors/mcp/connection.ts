import type { RequestId, Transport } from '@modelcontextprotocol/server';
import { fault } from '../../../core/protocol/errors.ts';
import type { Reply } from '../../../core/protocol/reply.ts';
import type { Reception } from '../../operations/host.ts';
import type { Client } from '../../seats/client.ts';
import { UNNAMED } from './about.ts';
import { FIXED_TOOLS } from './fixed-tools.ts';
import { operationOf, type Offer } from './offer.ts';
import { SdkLink } from './sdk-link.ts';
import type { SessionLists } from './session-lists.ts';

export interface McpOptions {
  /** Loading the host takes a moment, which the handshake and the fixed tools do not wait for. */
  host: () => Promise<Reception>;
  client: Client;
  /** A tool for each action, beside the fixed ones. */
  full: boolean;
  closed?: () => void;
}

const RETRACTIONS_KEPT = 16;

/** Serves one client for as long as its transport is open, in whichever revision it speaks. */
export function serveMcp(transport: Transport, { host, client, full, closed }: McpOptions): void {
  let isClosed = false;
  const announce = {
    tools: () => link.announce((server) => server.sendToolListChanged()),
    resources: () => link.announce((server) => server.sendResourceListChanged()),
  };
  let attached: Promise<SessionLists> | undefined;
  const attach = () =>
    // What is attached after the end would never be withdrawn.
    isClosed
      ? Promise.reject(fault('STOPPED', 'The client has gone.'))
      : (attached ??= Promise.all([host(), import('./session-lists.ts')]).then(
          ([loaded, { SessionLists }]) => new SessionLists(loaded, client, full, announce),
          (error: unknown) => {
            attached = undefined;
            throw error;
          },
        ));
  const retractions = new Map<RequestId, Reply['retract']>();
  const retract = (requestId: RequestId) => {
    retractions.get(requestId)?.();
    retractions.delete(requestId);
  };
  const offer: Offer = {
    json: client.json,
    lists: attach,
    tools: async () => [...FIXED_TOOLS, ...(full ? (await attach()).tools() : [])],
    async call(call) {
      const { requestId, clientName, options } = call;
      if (client.name === UNNAMED && clientName) client.name = clientName;
      const lists = await attach();
      const reply = await lists.host.call(client, ...operationOf(call), options);
      retractions.set(requestId, reply.retract);
      for (const [oldest] of retractions) if (retractions.size > RETRACTIONS_KEPT) retractions.delete(oldest);
      if (options.signal.aborted) retract(requestId);
      return reply;
    },
  };

  const link = new SdkLink(transport, offer);
  transport.onmessage = (message) => {
    // A cancellation can cross its reply on the way. The client then drops the reply, and the SDK the cancellation.
    if ('method' in message && message.method === 'notifications/cancelled')
      retract(message.params?.requestId as RequestId);
    link.deliver(message);
  };
  transport.onclose = () => {
    isClosed = true;
    link.close();
    attached?.then((lists) => lists.withdraw()).catch(() => {});
    closed?.();
  };
  void transport.start();
}
