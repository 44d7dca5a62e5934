import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { DATA } from './data.ts';

/** Writes an install of the made-up game: its simulator and data in the real one's layout. */
export function writeInstall(root, { version = '0.3.1' } = {}) {
  cpSync(fileURLToPath(new URL('../install', import.meta.url)), root, { recursive: true });
  mkdirSync(join(root, 'data'), { recursive: true });
  for (const [name, file] of Object.entries(DATA))
    writeFileSync(join(root, 'data', `${name}.json`), JSON.stringify(file));
  writeFileSync(join(root, 'package.json'), JSON.stringify({ name: 'made-up', version, type: 'module' }));
  return root;
}

export function isLoggedIn(server, request) {
  return !server.options.login || server.cookies.has(request.headers.cookie);
}

export async function serveSite(server, request, response) {
  const { options } = server;
  const { pathname, searchParams } = new URL(request.url, 'http://stand-in');
  server.requests.push(`${request.method} ${pathname}`);
  const end = (status, headers = {}, body = '') => response.writeHead(status, headers).end(body);
  const json = (value) => (value ? end(200, { 'content-type': 'application/json' }, JSON.stringify(value)) : end(404));
  if (request.method === 'POST' && pathname === '/login' && options.login) {
    const form = new URLSearchParams(await text(request));
    if (form.get('username') !== options.login.user || form.get('password') !== options.login.password) return end(401);
    const cookie = `gate=${randomBytes(12).toString('hex')}`;
    server.cookies.add(cookie);
    return end(303, { location: '/', 'set-cookie': `${cookie}; HttpOnly; Path=/` });
  }
  if (request.method !== 'GET') return end(405);
  if (pathname === '/healthz')
    return json({ ok: true, version: 1, app: options.version, content: { vanilla: options.content } });
  if (!isLoggedIn(server, request)) return end(302, { location: '/login' });
  const [, file] = /^\/data\/(\w+)\.json$/.exec(pathname) ?? [];
  if (file) return options.data ? json(DATA[file]) : end(503);
  const [, route] = /^\/x\/stronghold-agent\/(\w+)$/.exec(pathname) ?? [];
  await server.gates.get(route);
  return json(server.routes?.[route]?.(searchParams));
}
