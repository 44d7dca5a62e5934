import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type CallToolResult,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { INSTRUCTIONS, isOperation } from '../../../core/protocol/operations.ts';
import type { Reply } from '../../../core/protocol/reply.ts';
import { BUILD } from '../../../core/protocol/wire.ts';
import { asName, jsonText, shorten } from '../../../core/util/text.ts';
import type { Host } from '../../operations/host.ts';
import type { Client } from '../../seats/client.ts';
import { FIXED_TOOLS } from './fixed-tools.ts';
import type { SessionLists } from './session-lists.ts';

/** The only file that knows the SDK's server. */

export interface McpOptions {
  /** Loading the host takes a moment, which the handshake and the fixed tools do not wait for. */
  host: () => Promise<Host>;
  client: Client;
  /** Default: full when the client names its games. */
  tools?: 'compact' | 'full';
  closed?: () => void;
}

/** A client with this name takes the one that it gives in the handshake. */
export const UNNAMED = 'an MCP client';

const RESOURCE_NOT_FOUND = -32002;
const RETRACTIONS_KEPT = 16;

function resultOf({ body, text, image }: Reply, json: boolean | undefined): CallToolResult {
  const content: CallToolResult['content'] = [{ type: 'text', text: json ? jsonText(body) : text }];
  if (image) content.push({ type: 'image', data: image.base64, mimeType: image.mimeType });
  return !body.ok && body.outcome !== 'running' ? { content, isError: true } : { content };
}

export async function serveMcp(transport: Transport, { host, client, tools, closed }: McpOptions): Promise<void> {
  const full = tools ? tools === 'full' : Boolean(client.games?.length);
  const capabilities = { tools: { listChanged: true }, resources: { listChanged: true } };
  // No request of ours needs a schema checked, and the SDK's own validator is slow to start.
  const jsonSchemaValidator = {
    getValidator: () => () => ({ valid: false as const, data: undefined, errorMessage: 'not offered' }),
  };
  const server = new Server(
    { name: 'gamehost', version: BUILD.version },
    { capabilities, instructions: INSTRUCTIONS, jsonSchemaValidator },
  );
  const retractions = new Map<RequestId, Reply['retract']>();
  const announce = {
    tools: () => void server.sendToolListChanged().catch(() => {}),
    resources: () => void server.sendResourceListChanged().catch(() => {}),
  };
  let attached: Promise<SessionLists> | undefined;
  const attach = () =>
    (attached ??= Promise.all([host(), import('./session-lists.ts')]).then(
      ([loaded, { SessionLists }]) => new SessionLists(loaded, client, full, announce),
      (error: unknown) => {
        attached = undefined;
        throw error;
      },
    ));

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: [...FIXED_TOOLS, ...(full ? (await attach()).tools() : [])],
  }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ListResourcesRequestSchema, async () => ({
    resources: (await attach()).resources().map(({ text: _text, ...listed }) => listed),
  }));
  server.setRequestHandler(ReadResourceRequestSchema, async ({ params: { uri } }) => {
    const found = (await attach()).resources().find((resource) => resource.uri === uri);
    if (!found) throw new McpError(RESOURCE_NOT_FOUND, `There is no resource ${uri}`);
    return { contents: [{ uri, mimeType: found.mimeType, text: found.text }] };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId, sendNotification }) => {
    const lists = await attach();
    const named = isOperation(params.name) ? undefined : lists.actionOf(params.name);
    if (!isOperation(params.name) && !named)
      throw new McpError(ErrorCode.InvalidParams, `There is no tool ${params.name}; act reaches every action`);
    const progressToken = params._meta?.progressToken;
    let count = 0;
    const progress = (message: string) =>
      void sendNotification({
        method: 'notifications/progress',
        params: { progressToken: progressToken ?? 0, progress: ++count, message },
      }).catch(() => {});
    const options = { signal, progress: progressToken === undefined ? undefined : progress };
    const reply = await lists.host.call(
      client,
      named ? 'act' : params.name,
      named ? { ...named, args: params.arguments } : params.arguments,
      options,
    );
    retractions.set(requestId, reply.retract);
    for (const [oldest] of retractions) if (retractions.size > RETRACTIONS_KEPT) retractions.delete(oldest);
    if (signal.aborted) retract(requestId);
    return resultOf(reply, client.json);
  });
  const retract = (requestId: RequestId) => {
    retractions.get(requestId)?.();
    retractions.delete(requestId);
  };

  server.oninitialized = () => {
    if (client.name === UNNAMED) client.name = asName(shorten(server.getClientVersion()?.name ?? UNNAMED, 40));
  };
  server.onclose = () => {
    attached?.then((lists) => lists.withdraw()).catch(() => {});
    closed?.();
  };
  await server.connect(transport);
  // A cancellation can cross its reply on the way. The client then drops the reply, and the SDK the cancellation.
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if ('method' in message && message.method === 'notifications/cancelled')
      retract(message.params?.requestId as RequestId);
    deliver?.(message, extra);
  };
}
