import type { CallToolResult, Transport } from '@modelcontextprotocol/server';
import { isOperation } from '../../../core/protocol/operations.ts';
import type { Reply } from '../../../core/protocol/reply.ts';
import { isObject, type JsonObject } from '../../../core/util/json.ts';
import { asName, jsonText, shorten } from '../../../core/util/text.ts';
import { SERVER_INFO, SERVER_TRAITS } from './about.ts';
import type { Offer } from './offer.ts';
import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError, Server, serveStdio } from './sdk.ts';

/** Serves a connection in the revision that its first messages speak. */
export function serveOver(transport: Transport, offer: Offer, made: (server: Server) => Server): void {
  serveStdio(() => made(buildServer(offer)), { transport });
}

export function buildServer(offer: Offer): Server {
  // No request of ours needs a schema checked, and the SDK's own validator is slow to start.
  const jsonSchemaValidator = {
    getValidator: () => () => ({ valid: false as const, data: undefined, errorMessage: 'not offered' }),
  };
  const server = new Server(SERVER_INFO, { ...SERVER_TRAITS, jsonSchemaValidator });
  server.setRequestHandler('tools/list', async () => ({ tools: await offer.tools() }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/list', async () => ({
    resources: (await offer.lists()).resources().map(({ text: _text, ...listed }) => listed),
  }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    const found = (await offer.lists()).resources().find((resource) => resource.uri === uri);
    if (!found) throw new ResourceNotFoundError(uri, `There is no resource ${uri}`);
    return { contents: [{ uri, mimeType: found.mimeType, text: found.text }] };
  });
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const { name } = params;
    const action = isOperation(name) ? undefined : (await offer.lists()).actionOf(name);
    if (!isOperation(name) && !action)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool ${name}; act reaches every action`);
    const { id: requestId, signal, envelope, _meta: meta = {} } = mcpReq;
    const { progressToken } = meta;
    let count = 0;
    const progress = (message: string) =>
      void mcpReq
        .notify({
          method: 'notifications/progress',
          params: { progressToken: progressToken ?? 0, progress: ++count, message },
        })
        .catch(() => {});
    const reply = await offer.call({
      requestId,
      name,
      action,
      args: params.arguments as JsonObject | undefined,
      meta,
      clientName: nameIn(envelope) ?? shownName(server.getClientVersion()),
      options: { signal, progress: progressToken === undefined ? undefined : progress },
    });
    return resultOf(reply, offer.json);
  });
  return server;
}

/** The client's name in the `_meta` of a request of revision 2026-07-28. */
export function nameIn(meta: unknown): string | undefined {
  return isObject(meta) ? shownName(meta['io.modelcontextprotocol/clientInfo']) : undefined;
}

function shownName(info: unknown): string | undefined {
  return isObject(info) && typeof info.name === 'string' ? asName(shorten(info.name, 40)) : undefined;
}

function resultOf({ body, text, image }: Reply, json: boolean | undefined): CallToolResult {
  const content: CallToolResult['content'] = [{ type: 'text', text: json ? jsonText(body) : text }];
  if (image) content.push({ type: 'image', data: image.base64, mimeType: image.mimeType });
  return !body.ok && body.outcome !== 'running' ? { content, isError: true } : { content };
}
