import { readdirSync, readFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { LIMITS } from '../../core/protocol/limits.ts';
import { OPERATIONS } from '../../core/protocol/operations.ts';
import { SESSIONS_PER_TOKEN } from '../../host/doors/http/sessions.ts';
import { testClock } from '../support/clock.ts';
import { openHome, writeFiles } from '../support/home.ts';
import { dialHome, tallyHome, testPack } from '../support/test-packs.ts';
import { api, bearer, foreground, issue, mcp, send, serve } from './http-support.ts';

const MCP_HEADERS = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
const rpc = (id, method, params = {}) => ({ jsonrpc: '2.0', id, method, params });
const INITIALIZE = rpc(0, 'initialize', {
  protocolVersion: '2025-11-25',
  capabilities: {},
  clientInfo: { name: 'plain', version: '1' },
});
const add = (n) => ({ game: 'tally', action: 'add', args: { n } });
const holderOf = async (home, game) => (await home.json(['control', game])).holder;

function everythingIn(dir) {
  const files = readdirSync(dir, { recursive: true }).map((file) => join(dir, file));
  return files
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, 'latin1'))
    .join('\n');
}

async function openSession(url, token) {
  const headers = { ...MCP_HEADERS, ...bearer(token) };
  const id = (await send(`${url}/mcp`, { headers, body: INITIALIZE })).headers['mcp-session-id'];
  const ping = async (as = token) =>
    (await send(`${url}/mcp`, { headers: { ...headers, ...bearer(as), 'mcp-session-id': id }, body: rpc(1, 'ping') }))
      .status;
  return { headers: { ...headers, 'mcp-session-id': id }, ping };
}

test('an MCP client and a script play over HTTP, and neither has the rights of the owner', async () => {
  const { home } = await tallyHome();
  const { url } = await serve(home);
  const [agentToken, scriptToken] = [await issue(home, 'agent'), await issue(home, 'script')];
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);

  const agent = await mcp(`${url}/mcp`, bearer(agentToken));
  expect((await agent.client.listTools()).tools.map(({ name }) => name)).toEqual(Object.keys(OPERATIONS));
  expect(await agent.call('observe', { game: 'tally' })).toContain('total: 0');
  expect(await agent.call('act', add(2))).toMatch(/^done[^]*total: 2/);
  await expect(agent.call('takeover', { game: 'tally' })).rejects.toThrow('There is no tool takeover');

  const script = api(url, scriptToken);
  expect(await script('observe', { game: 'tally' })).toMatchObject({ view: { sheet: { total: 2 } } });
  expect(await script('act', add(1))).toMatchObject({ code: 'LEASE_HELD', message: expect.stringContaining('agent') });
  await agent.transport.terminateSession();
  await expect.poll(() => holderOf(home, 'tally')).toBeUndefined();
  expect(await script('act', add(1))).toMatchObject({ outcome: 'done', view: { sheet: { total: 3 } } });
  const asText = { headers: { ...bearer(scriptToken), accept: 'text/plain' }, body: { game: 'tally' } };
  expect((await send(`${url}/api/observe`, asText)).text).toMatch(/^tally rev \d+: your turn/);
  for (const op of ['takeover', 'resume', 'reload', 'serve', 'console'])
    expect(await script(op, { game: 'tally' })).toMatchObject({ code: 'NOT_FOUND' });
  for (const setting of [{ set: { allow: 'cheat' } }, { env: {} }, { trace: 'dir' }, { record: 'file' }])
    expect(await script('observe', { game: 'tally', ...setting })).toMatchObject({ code: 'USAGE' });

  expect(await script('flow', { game: 'tally', op: 'list', shell: { file: 'mine.json' } })).toMatchObject({
    code: 'USAGE',
  });

  const full = await mcp(`${url}/mcp?game=tally&json`, bearer(agentToken));
  expect((await full.client.listTools()).tools.map(({ name }) => name)).toContain('tally_add');
  expect(JSON.parse(await full.call('observe'))).toMatchObject({ view: { sheet: { total: 3 } } });
  await expect(mcp(`${url}/mcp?set=allow=cheat`, bearer(agentToken))).rejects.toThrow('no parameter');

  const all = await mcp(`${url}/mcp?tools=full`, bearer(agentToken));
  let announced = false;
  all.client.setNotificationHandler(ToolListChangedNotificationSchema, () => void (announced = true));
  await all.client.listTools();
  await home.install(testPack('nim'));
  await expect.poll(() => announced).toBe(true);
  expect(everythingIn(home.dir)).not.toContain(agentToken.split('.')[2]);
});

test('a request needs a token, a known host name, no foreign origin and a body within the limit', async () => {
  const home = openHome();
  const { url, port } = await serve(home, ['--allow-host', 'games.example']);
  const token = await issue(home, 'agent');
  const status = async (headers, body = {}, path = '/api/games') =>
    (await send(url + path, { headers: { ...bearer(token), ...headers }, body })).status;

  for (const path of ['/', '/mcp', '/api', '/api/games', '/nothing']) {
    const { status: code, headers, body } = await send(url + path);
    expect([code, body.code, headers['www-authenticate']]).toEqual([401, 'UNAUTHORIZED', 'Bearer realm="gamehost"']);
  }
  for (const wrong of [`${token}x`, 'gamehost.agent.', 'gamehost.nobody.x', 'x'])
    expect(await status(bearer(wrong))).toBe(401);
  expect(await status({ authorization: `Basic ${btoa(':')}` })).toBe(401);
  expect(await status({ authorization: `Basic ${btoa(`anyone:${token}`)}` })).toBe(200);

  for (const host of [`localhost:${port}`, `[::1]:${port}`, 'Games.Example']) expect(await status({ host })).toBe(200);
  for (const host of ['other.example', 'localhost.other.example']) expect(await status({ host })).toBe(403);
  expect(await status({ origin: url })).toBe(200);
  expect(await status({ host: 'games.example', origin: 'https://games.example' })).toBe(200);
  for (const origin of ['https://other.example', 'null', 'http://127.0.0.1:1'])
    expect(await status({ origin })).toBe(403);

  for (const body of ['{', '[]', 'null']) expect(await status({}, body)).toBe(400);
  const large = JSON.stringify({ text: 'x'.repeat(LIMITS.requestBytes) });
  for (const path of ['/api/control', '/mcp']) {
    expect(await status({ 'content-length': large.length }, '', path)).toBe(413);
    expect(await status({ 'transfer-encoding': 'chunked' }, large, path)).toBe(413);
  }
  expect(await status({ 'transfer-encoding': 'chunked' })).toBe(200);

  const [first, second] = [await openSession(url, token), await openSession(url, token)];
  expect(await first.ping(await issue(home, 'other'))).toBe(404);
  expect(await first.ping()).toBe(200);
  for (let count = 2; count <= SESSIONS_PER_TOKEN; count++) await openSession(url, token);
  expect([await first.ping(), await second.ping()]).toEqual([200, 404]);

  writeFiles(home.dir, { 'tokens/client-agent.json': '{"format": 1' });
  expect(await status({})).toBe(401);
  expect((await home.run(['token', 'list'])).stdout).toMatch(
    /^agent: refused.*client-agent.json is damaged.*\nother: plays all/,
  );
});

test('limits, rotation and revocation reach open sessions without a restart', async () => {
  const { home } = await tallyHome();
  await home.install(testPack('nim'));
  const { url } = await serve(home);
  const watcher = api(url, await issue(home, 'watcher', '--watch-only', '--game', 'tally'));
  expect((await watcher('games')).games.map(({ id }) => id)).toEqual(['tally']);
  expect(await watcher('observe')).toMatchObject({ ok: true, game: 'tally' });
  expect(await watcher('observe', { game: 'nim' })).toMatchObject({ code: 'UNKNOWN_GAME' });
  expect(await watcher('observe', { game: 'tally:2' })).toMatchObject({ code: 'NOT_ALLOWED' });
  expect(await watcher('act', add(1))).toMatchObject({ code: 'NOT_ALLOWED' });
  for (const op of OPERATIONS.control.properties.op.enum.filter((name) => name !== 'status'))
    expect(await watcher('control', { op, text: 'x' })).toMatchObject({ code: 'NOT_ALLOWED' });

  for (const op of ['run', 'save'])
    expect(await watcher('flow', { op, name: 'x' })).toMatchObject({ code: 'NOT_ALLOWED' });

  const token = await issue(home, 'agent', '--game', 'tally');
  await expect(mcp(`${url}/mcp?game=nim`, bearer(token))).rejects.toThrow('not for');
  const playing = async (as) => {
    const agent = await mcp(`${url}/mcp`, bearer(as));
    await agent.call('observe');
    return { agent, reply: await agent.call('act', add(1)) };
  };
  const before = await playing(token);
  expect(await holderOf(home, 'tally')).toBe('agent');
  const { token: rotated } = await home.json(['token', 'rotate', 'agent']);
  await expect(before.agent.call('observe')).rejects.toThrow('UNAUTHORIZED');
  await expect.poll(() => holderOf(home, 'tally')).toBeUndefined();

  const after = await playing(rotated);
  expect(after.reply).toMatch(/^done/);
  await home.run(['token', 'limit', 'agent', '--watch-only', '--game', 'tally']);
  await expect(after.agent.call('act', add(1))).rejects.toThrow('Session not found');
  expect((await playing(rotated)).reply).toMatch(/^refused NOT_ALLOWED/);

  const waiting = api(url, rotated)('wait', { until: 'sheet.total > 100' });
  await home.run(['token', 'revoke', 'agent']);
  expect((await waiting).code).toMatch(/^(STOPPED|UNAUTHORIZED)$/);
  expect(await api(url, rotated)('games')).toMatchObject({ code: 'UNAUTHORIZED' });
});

test('a reply that was lost with its connection is given again, and the action is not repeated', async () => {
  const { home, dial } = await dialHome();
  const { url } = await serve(home);
  const { headers } = await openSession(url, await issue(home, 'agent'));
  const toolCall = (id, name, args) => rpc(id, 'tools/call', { name, arguments: { game: 'dial', ...args } });
  await send(`${url}/mcp`, { headers, body: toolCall(1, 'observe') });

  dial.onPost = () => (dial.frozen = true);
  const dropped = request(`${url}/mcp`, { method: 'POST', headers, agent: false }).on('error', () => {});
  dropped.end(JSON.stringify(toolCall(2, 'act', { action: 'turn', args: { by: 4 } })));
  await expect.poll(() => dial.posts.length).toBe(1);
  dropped.destroy();
  expect(await home.json(['control', 'dial'])).toMatchObject({ running: true });
  dial.frozen = false;
  await expect.poll(async () => (await home.json(['control', 'dial'])).running).toBe(false);

  expect((await send(`${url}/mcp`, { headers, body: toolCall(3, 'wait') })).text).toMatch(/"done[^]*position: 4/);
  expect(dial.posts).toHaveLength(1);
});

test('the MCP_HTTP variables give the address, a Basic login and the idle time', async () => {
  const clock = await testClock();
  const { home } = await tallyHome();
  const password = 'pässword:with a colon';
  const env = { MCP_HTTP_HOST: 'localhost', MCP_HTTP_PORT: '0', MCP_HTTP_IDLE_SECONDS: '3' };
  const { url } = await foreground(home, ['serve'], { ...env, MCP_HTTP_USER: 'ann', MCP_HTTP_PASSWORD: password });
  const basic = (pair) => ({ authorization: `Basic ${Buffer.from(pair).toString('base64')}` });
  expect(url).toMatch(/^http:\/\/localhost:(?!17650)/);
  const refused = await send(`${url}/mcp`, { headers: basic('ann:guess') });
  expect([refused.status, refused.headers['www-authenticate']]).toEqual([401, expect.stringContaining('Basic realm')]);

  const agent = await mcp(`${url}/mcp/`, basic(`ann:${password}`));
  expect(await agent.call('control', { game: 'tally', op: 'acquire' })).toContain('The lease is yours');
  const outlastsIdleness = { game: 'tally', until: 'sheet.total > 0', timeout: 5 };
  expect(await clock.skipWhile(agent.call('wait', outlastsIdleness))).toContain('WAIT_TIMEOUT');
  await clock.pass(3_000);
  await clock.poll(() => holderOf(home, 'tally')).toBeUndefined();
  await expect(agent.call('games')).rejects.toThrow('Session not found');
  expect(everythingIn(home.dir)).not.toContain('with a colon');
});

test("serve passes on the owner's settings, outlives a host, and closes its port when it ends", async () => {
  const { home } = await tallyHome();
  const served = await serve(home, ['--set', 'tally.deny=add']);
  const call = api(served.url, await issue(home, 'script'));
  expect(await call('act', add(1))).toMatchObject({ code: 'NOT_ALLOWED' });
  for (const [flags, env, cause] of [
    [['--port', String(served.port)], {}, 'in use'],
    [['--port', '70000'], {}, '--port is a port'],
    [['--port', '0'], { MCP_HTTP_IDLE_SECONDS: 'soon' }, 'MCP_HTTP_IDLE_SECONDS is a number'],
    [['--port', '0'], { MCP_HTTP_USER: 'ann' }, 'Set both'],
  ])
    expect(await home.run(['serve'].concat(flags), { env })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });

  await home.killHost();
  await expect.poll(() => served.lines().length).toBe(2);
  expect(await call('observe', { game: 'tally' })).toMatchObject({ ok: true, legal: [] });
  await served.end();
  await expect.poll(() => call('games').catch(({ code }) => code)).toBe('ECONNREFUSED');
});
