import { expect, test } from 'vitest';
import { FIXED_TOOLS } from '../../host/doors/mcp/fixed-tools.ts';
import { openingAnswer } from '../../host/doors/mcp/opening.ts';
import { serveOver } from '../../host/doors/mcp/server.ts';

const KEY = 'io.modelcontextprotocol/';
const clientInfo = { name: 'agent', version: '1' };
const _meta = { [`${KEY}protocolVersion`]: '2026-07-28', [`${KEY}clientCapabilities`]: {} };
const tools = async () => FIXED_TOOLS;
const request = (id, method, params) => ({ jsonrpc: '2.0', id, method, ...(params && { params }) });
const initialize = (protocolVersion) => request(1, 'initialize', { protocolVersion, capabilities: {}, clientInfo });
const initialized = { jsonrpc: '2.0', method: 'notifications/initialized' };

async function sdkResults(messages) {
  const replies = [];
  const transport = { start: async () => {}, close: async () => {}, send: async (reply) => void replies.push(reply) };
  serveOver(transport, { tools }, (server) => server);
  for (const message of messages) transport.onmessage(message);
  await expect.poll(() => replies.length, { interval: 1 }).toBe(messages.filter(({ id }) => id).length);
  return JSON.parse(JSON.stringify(replies.toSorted((a, b) => a.id - b.id).map(({ result }) => result)));
}

test.each([
  ...['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'].map((version) => [
    version,
    [initialize(version), initialized, request(2, 'tools/list')],
  ]),
  ['2026-07-28', [request(1, 'server/discover', { _meta }), request(2, 'tools/list', { _meta })]],
  [
    '2026-07-28 with no discovery',
    [request(1, 'tools/list', { _meta: { ..._meta, [`${KEY}clientInfo`]: clientInfo } })],
  ],
])('the opening of %s is answered without the SDK just as the SDK answers it', async (_, messages) => {
  const results = messages.flatMap((message, at) => openingAnswer(message, messages.slice(0, at), tools).result ?? []);
  expect(await Promise.all(results)).toEqual(await sdkResults(messages));
});

test.each([
  ['an unknown version', initialize('2030-01-01')],
  ['no client', request(1, 'initialize', { protocolVersion: '2025-11-25', capabilities: {} })],
  ['a later revision', request(1, 'server/discover', { _meta: { ..._meta, [`${KEY}protocolVersion`]: '2030-01-01' } })],
  ['half an envelope', request(1, 'server/discover', { _meta: { [`${KEY}protocolVersion`]: '2026-07-28' } })],
  ['no envelope', request(1, 'server/discover')],
  ['an id that is no id', request({}, 'server/discover', { _meta })],
  ['parameters that are no object', request(1, 'initialize', 'text')],
  ['a call', request(1, 'tools/call', { name: 'games', _meta })],
])('an opening with %s is left to the SDK', (_, message) => {
  expect(openingAnswer(message, [], tools)).toBeUndefined();
});
