import { randomUUID } from 'node:crypto';
import {
  isJSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '../../core/protocol/errors.ts';

const PRIVATE_ID = 'gamehost-bridge';
const SESSION_GONE = 404;

/** Passes MCP between stdio and `gamehost serve`, for a client whose file cannot name a URL. */
export async function bridge(url: URL, token: string): Promise<void> {
  const local = new StdioServerTransport();
  let handshake: JSONRPCRequest | undefined;

  /** Requests of revision 2026-07-28 that are not answered yet. Each is cancelled by dropping its stream. */
  const streams = new Map<unknown, AbortController>();

  async function open(address: URL, resumed?: JSONRPCRequest): Promise<StreamableHTTPClientTransport> {
    const transport = new StreamableHTTPClientTransport(address, {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    });
    transport.onmessage = (message) => {
      const id = 'id' in message ? message.id : undefined;
      streams.delete(id);
      if (id !== PRIVATE_ID) void local.send(message);
    };
    await transport.start();
    if (resumed) {
      await transport.send({ ...resumed, id: PRIVATE_ID });
      await transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    }
    return transport;
  }

  let remote = open(url);
  // Without a session, the address says that all these requests are one agent's.
  const named = new URL(url);
  named.searchParams.set('caller', randomUUID());
  const sessionless = open(named);

  async function forwardAlone(request: JSONRPCRequest): Promise<void> {
    const stream = new AbortController();
    streams.set(request.id, stream);
    const transport = await sessionless;
    await new Promise<void>((resolve, reject) => {
      transport
        .send(request, { requestSignal: stream.signal, onRequestStreamEnd: resolve })
        .then(() => streams.has(request.id) || resolve(), reject);
    }).catch((error: unknown) => {
      if (streams.delete(request.id)) throw error;
    });
    if (streams.delete(request.id)) throw new Error('the connection broke before the reply');
  }

  /** The server closes idle sessions. It has then not seen the message, so that one is safe to send again. */
  async function forward(message: JSONRPCMessage): Promise<void> {
    const used = remote;
    const transport = await used;
    try {
      await transport.send(message);
    } catch (error) {
      if (!(error instanceof SdkHttpError && error.status === SESSION_GONE && transport.sessionId)) throw error;
      if (remote === used) remote = renewed(transport);
      await (await remote).send(message);
    }
  }

  /** If no new session can be had, the old one stays, and the next message tries again. */
  function renewed(old: StreamableHTTPClientTransport): Promise<StreamableHTTPClientTransport> {
    return open(url, handshake).catch(() => old);
  }

  local.onmessage = (message) => {
    const request = isJSONRPCRequest(message) ? message : undefined;
    if (request?.method === 'initialize') handshake = request;
    const cancelled = 'method' in message && message.method === 'notifications/cancelled' && message.params?.requestId;
    const stream = streams.get(cancelled);
    if (streams.delete(cancelled)) return stream?.abort();
    const sent = request?.params?._meta?.[PROTOCOL_VERSION_META_KEY] ? forwardAlone(request) : forward(message);
    sent.catch((error: unknown) => {
      const failure = {
        code: ProtocolErrorCode.InternalError,
        message: `gamehost at ${url.origin}: ${messageOf(error)}`,
      };
      if (request) void local.send({ jsonrpc: '2.0', id: request.id, error: failure });
    });
  };
  // Ending the session gives back its leases.
  const leave = () => remote.then((transport) => transport.terminateSession()).finally(() => process.exit());
  process.stdin.on('end', () => void leave());
  await local.start();
}
