import type { JSONRPCMessage, Tool } from '@modelcontextprotocol/server';
import { isObject } from '../../../core/util/json.ts';
import { SERVER_INFO, SERVER_TRAITS } from './about.ts';

/**
 * Loading the SDK takes as long as all else in a start. So the messages that clients open with are answered here, when
 * they have their usual form. A test holds these answers to the SDK's own.
 */

const MODERN = '2026-07-28';
const LEGACY: unknown[] = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const KEY = 'io.modelcontextprotocol/';
const MODERN_FIELDS = {
  resultType: 'complete',
  ttlMs: 0,
  cacheScope: 'private',
  _meta: { [`${KEY}serverInfo`]: SERVER_INFO },
};

type Answer = { result?: Promise<Record<string, unknown>> };

/** What to do for `message`, which follows the `earlier` ones. Undefined leaves it, and all after it, to the SDK. */
export function openingAnswer(
  message: JSONRPCMessage,
  earlier: JSONRPCMessage[],
  tools: () => Promise<Tool[]>,
): Answer | undefined {
  if (message.jsonrpc !== '2.0' || !('method' in message)) return undefined;
  const { params = {} } = message;
  const path = [...earlier, message].map((each) => ('method' in each ? each.method : '')).join(' ');
  if (path === 'initialize notifications/initialized') return 'id' in message ? undefined : {};
  if (!('id' in message) || !isId(message.id) || !isObject(params)) return undefined;
  const answer = (result: Record<string, unknown>) => ({ result: Promise.resolve(result) });
  const meta: Record<string, unknown> = { ...(params._meta as object) };
  if (!(`${KEY}protocolVersion` in meta)) {
    const { protocolVersion, capabilities, clientInfo } = params;
    if (path === 'initialize' && LEGACY.includes(protocolVersion) && isObject(capabilities) && isInfo(clientInfo))
      return answer({ protocolVersion, serverInfo: SERVER_INFO, ...SERVER_TRAITS });
    if (path === 'initialize notifications/initialized tools/list' && params.cursor === undefined)
      return { result: tools().then((listed) => ({ tools: listed })) };
  } else if (isEnvelope(meta) && params.cursor === undefined) {
    if (path === 'server/discover') return answer({ supportedVersions: [MODERN], ...SERVER_TRAITS, ...MODERN_FIELDS });
    if (['tools/list', 'server/discover tools/list'].includes(path))
      return { result: tools().then((listed) => ({ tools: listed, ...MODERN_FIELDS })) };
  }
  return undefined;
}

function isId(id: unknown): boolean {
  return typeof id === 'string' || Number.isSafeInteger(id);
}

function isInfo(info: unknown): boolean {
  return isObject(info) && typeof info.name === 'string' && typeof info.version === 'string';
}

function isEnvelope(meta: Record<string, unknown>): boolean {
  const info = meta[`${KEY}clientInfo`];
  const hasCapabilities = isObject(meta[`${KEY}clientCapabilities`]);
  return meta[`${KEY}protocolVersion`] === MODERN && hasCapabilities && (info === undefined || isInfo(info));
}
