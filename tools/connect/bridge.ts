import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../core/protocol/errors.ts';

const PRIVATE_ID = 'gamehost-bridge';
const SESSION_GONE = 404;

/** Passes MCP between stdio and `gamehost serve`, for a client whose file cannot name a URL. */
export async function bridge(url: URL, token: string): Promise<void> {
  const local = new StdioServerTransport();
  let handshake: JSONRPCRequest | undefined;

  async function open(resumed?: JSONRPCRequest): Promise<StreamableHTTPClientTransport> {
    const transport = new StreamableHTTPClientTransport(url, {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    });
    transport.onmessage = (message) => void (('id' in message && message.id === PRIVATE_ID) || local.send(message));
    await transport.start();
    if (resumed) {
      await transport.send({ ...resumed, id: PRIVATE_ID });
      await transport.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    }
    return transport;
  }

  let remote = open();

  /** The server closes idle sessions. It has then not seen the message, so that one is safe to send again. */
  async function forward(message: JSONRPCMessage): Promise<void> {
    const used = remote;
    const transport = await used;
    try {
      await transport.send(message);
    } catch (error) {
      if (!(error instanceof StreamableHTTPError && error.code === SESSION_GONE && transport.sessionId)) throw error;
      if (remote === used) remote = renewed(transport);
      await (await remote).send(message);
    }
  }

  /** If no new session can be had, the old one stays, and the next message tries again. */
  function renewed(old: StreamableHTTPClientTransport): Promise<StreamableHTTPClientTransport> {
    return open(handshake).catch(() => old);
  }

  local.onmessage = (message) => {
    const request = isJSONRPCRequest(message) ? message : undefined;
    if (request?.method === 'initialize') handshake = request;
    forward(message).catch((error: unknown) => {
      const failure = { code: ErrorCode.InternalError, message: `gamehost at ${url.origin}: ${messageOf(error)}` };
      if (request) void local.send({ jsonrpc: '2.0', id: request.id, error: failure });
    });
  };
  // Ending the session gives back its leases.
  const leave = () => remote.then((transport) => transport.terminateSession()).finally(() => process.exit());
  process.stdin.on('end', () => void leave());
  await local.start();
}
