import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished } from 'vitest';
import { CLEAN_ENV, CLI } from '../support/home.ts';

/** Starts a command that stays in the foreground, and waits for its first JSON line. It ends with the test. */
export async function foreground(home, args, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args, '--json'], { env: { ...CLEAN_ENV, ...home.env, ...env } });
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const end = () => (child.kill(), exited);
  onTestFinished(end);
  const lines = () =>
    output
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  await expect.poll(() => output).toContain('\n');
  expect(lines()[0], output).toMatchObject({ ok: true });
  return { ...lines()[0], lines, end, child };
}

export const serve = (home, args = [], env = {}) => foreground(home, ['serve', '--port', '0', ...args], env);

export async function issue(home, name, ...limits) {
  return (await home.json(['token', 'issue', name, ...limits])).token;
}

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

/** Unlike fetch, this sends any Host header. */
export async function send(url, { method = 'POST', headers = {}, body } = {}) {
  const outgoing = request(url, { method, headers, agent: false });
  outgoing.end(typeof body === 'object' ? JSON.stringify(body) : body);
  const [response] = await once(outgoing, 'response');
  outgoing.on('error', () => {});
  const answer = await text(response);
  const isJson = response.headers['content-type']?.includes('json');
  return { status: response.statusCode, headers: response.headers, text: answer, body: isJson && JSON.parse(answer) };
}

/** Calls the JSON API with one token. */
export function api(url, token) {
  return async (op, args = {}) => (await send(`${url}/api/${op}`, { headers: bearer(token), body: args })).body;
}

/** A real MCP client over Streamable HTTP. */
export async function mcp(address, headers) {
  const client = new Client({ name: 'remote-agent', version: '1.0.0' });
  const transport = new StreamableHTTPClientTransport(new URL(address), { requestInit: { headers } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, args = {}, options = {}) =>
    (await client.callTool({ name, arguments: args }, undefined, options)).content[0].text;
  return { client, transport, call };
}
