import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { CLEAN_ENV, CLI } from '../support/home.ts';
import { dialHome, tallyHome, testPack } from '../support/test-packs.ts';
import { bearer, issue, serve } from './http-support.ts';

/** A client that speaks revision 2026-07-28 and nothing older. */
async function agentOn(transport) {
  const versionNegotiation = { mode: { pin: '2026-07-28' } };
  const client = new Client({ name: 'modern-agent', version: '1.0.0' }, { versionNegotiation });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, args = {}, options = {}) =>
    (await client.callTool({ name, arguments: args }, options)).content[0].text;
  const heard = [];
  client.setNotificationHandler('notifications/tools/list_changed', (message) => void heard.push(message));
  return { client, call, heard };
}

const overStdio = (args, env) =>
  agentOn(new StdioClientTransport({ command: process.execPath, args: [CLI, ...args], env: { ...CLEAN_ENV, ...env } }));
const overHttp = (address, token) =>
  agentOn(new StreamableHTTPClientTransport(new URL(address), { requestInit: { headers: bearer(token) } }));
const add = (n, more) => ({ game: 'tally', action: 'add', args: { n }, ...more });
const handleIn = (reply) => /"([\da-f]{8})"/.exec(reply)[1];
const toolNames = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

test('on stdio a connection is one named client, whose subscription outlives the host', async () => {
  const { home } = await tallyHome();
  const agent = await overStdio(['mcp', '--tools', 'full'], home.env);
  await agent.client.listen({ toolsListChanged: true });
  expect(await toolNames(agent)).toContain('tally_add');
  await agent.call('observe', { game: 'tally' });
  expect(await agent.call('tally_add', { n: 2 })).toMatch(/^done[^]*since[^]*total: 2/);
  expect((await home.run(['act', 'tally', 'add', 'n=1'])).output).toContain('modern-agent is playing');

  const waiting = agent.call('wait', { game: 'tally', until: 'sheet.total > 9' });
  await agent.call('games');
  await home.killHost();
  expect(await waiting).toContain('HOST_RESTARTED');
  expect(await agent.call('observe', { game: 'tally' })).toContain('total: 2');
  await expect.poll(() => agent.heard.length).toBe(1);
  await home.install(testPack('dial'));
  await expect.poll(() => agent.heard.length).toBe(2);
  expect(await toolNames(agent)).toContain('dial_turn');
});

test('over HTTP a lone agent needs no handle, and two on one token share neither lease nor view', async () => {
  const { home } = await tallyHome();
  const [{ url }, token] = [await serve(home), await issue(home, 'agent')];
  const first = await overHttp(`${url}/mcp`, token);
  expect(Buffer.byteLength(JSON.stringify((await first.client.listTools()).tools))).toBeLessThan(4_000);
  const one = { _caller: handleIn(await first.call('observe', { game: 'tally' })) };
  expect(await first.call('act', add(1))).toMatch(/^done[^]*since[^]*total: 1/);

  const second = await overHttp(`${url}/mcp`, token);
  const seen = await second.call('observe', { game: 'tally' });
  expect(seen).toContain('you are watching');
  const two = { _caller: handleIn(seen) };
  expect(await second.call('act', add(10, two))).toContain('LEASE_HELD');
  // More calls without a handle than a token has sessions.
  for (let count = 0; count < 35; count++) expect(await second.call('act', add(10))).toContain('LEASE_HELD');
  expect(await first.call('act', add(2, one))).toMatch(/^done[^]*total: 3/);
  await first.call('control', { game: 'tally', op: 'release', ...one });
  expect(await second.call('act', add(10, two))).toMatch(/^refused STALE[^]*total: 3/);
  expect(await second.call('act', add(10, two))).toMatch(/^done[^]*total: 13/);

  const full = await overHttp(`${url}/mcp?tools=full`, token);
  await full.client.listen({ toolsListChanged: true });
  await home.install(testPack('dial'));
  await expect.poll(() => full.heard.length).toBe(1);
  expect(await full.call('tally_add', { n: 1 })).toContain('LEASE_HELD');

  const waiting = second.call('wait', { game: 'tally', until: 'sheet.total > 99', ...two }).catch(String);
  await home.run(['token', 'revoke', 'agent']);
  expect(await waiting).not.toContain('WAIT_TIMEOUT');
  await expect.poll(async () => (await home.run(['control', 'tally'])).output).not.toContain('agent');
});

test.each(['directly', 'through the bridge'])(
  'an act that is sent again %s after its stream broke is not taken twice',
  async (route) => {
    const { home, dial } = await dialHome();
    const [{ url }, token] = [await serve(home), await issue(home, 'agent')];
    const agent = await (route === 'directly'
      ? overHttp(`${url}/mcp?caller=script`, token)
      : overStdio(['bridge', `${url}/mcp`], { ...home.env, GAMEHOST_TOKEN: token }));
    expect(await agent.call('observe', { game: 'dial' })).not.toContain('_caller');
    const turn = { game: 'dial', action: 'turn', args: { by: 4 } };

    dial.onPost = () => (dial.frozen = true);
    const stream = new AbortController();
    const dropped = agent.call('act', turn, { signal: stream.signal }).catch(() => {});
    await expect.poll(() => dial.posts.length).toBe(1);
    stream.abort();
    await dropped;
    expect(await home.json(['control', 'dial'])).toMatchObject({ running: true });
    Object.assign(dial, { frozen: false, onPost: undefined });
    await expect.poll(async () => (await home.json(['control', 'dial'])).running).toBe(false);

    expect(await agent.call('act', turn)).toMatch(/^done[^]*position: 4/);
    expect(dial.posts).toHaveLength(1);
    expect(await agent.call('act', turn)).toMatch(/^done[^]*position: 8/);
  },
);
