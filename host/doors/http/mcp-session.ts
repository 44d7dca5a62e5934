import type { RequestId } from '@modelcontextprotocol/server';
import { systemClock } from '../../processes/clock.ts';
import { serveMcp, type McpOptions } from '../mcp/connection.ts';
import { WebStandardStreamableHTTPServerTransport } from '../mcp/sdk.ts';
import type { Grant } from './access.ts';
import type { Session } from './sessions.ts';

const CANCELLED = 'notifications/cancelled';

/** One session of an MCP revision before 2026-07-28. An open stream for notifications does not keep it from being idle. */
export class McpSession implements Session {
  readonly grant: Grant;
  readonly #transport: WebStandardStreamableHTTPServerTransport;
  readonly #unanswered = new Set<RequestId>();
  usedAt = systemClock.now();

  constructor(id: string, grant: Grant) {
    this.grant = grant;
    this.#transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
  }

  get isBusy(): boolean {
    return this.#unanswered.size > 0;
  }

  get isInitialized(): boolean {
    return this.#transport.sessionId !== undefined;
  }

  start(options: McpOptions): void {
    const transport = this.#transport;
    serveMcp(transport, options);
    const [deliver, send] = [transport.onmessage, transport.send.bind(transport)];
    transport.onmessage = (message, extra) => {
      this.usedAt = systemClock.now();
      if ('method' in message && 'id' in message) this.#unanswered.add(message.id);
      deliver?.(message, extra);
      if (!('method' in message) || message.method !== CANCELLED) return;
      // A cancelled request gets no reply, so nothing else would end its stream.
      const requestId = message.params?.requestId as RequestId;
      if (this.#unanswered.delete(requestId)) transport.closeSSEStream(requestId);
    };
    transport.send = async (message, sendOptions) => {
      const requestId = 'method' in message ? undefined : message.id;
      if (requestId === undefined) return send(message, sendOptions);
      this.#unanswered.delete(requestId);
      this.usedAt = systemClock.now();
      // A reply whose connection has dropped was never read, just as if it had been cancelled.
      const lost = () => deliver?.({ jsonrpc: '2.0', method: CANCELLED, params: { requestId } });
      // The transport tells of that while it sends, and only to this listener.
      transport.onerror = lost;
      const sent = send(message, sendOptions);
      transport.onerror = undefined;
      await sent.catch(lost);
    };
  }

  handle(request: Request): Promise<Response> {
    return this.#transport.handleRequest(request);
  }

  close(): void {
    void this.#transport.close();
  }
}
