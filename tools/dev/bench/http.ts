import type { ReplyBody } from '../../../core/protocol/reply.ts';
import { CSRF_HEADER } from '../../../host/doors/console/protocol.ts';
import type { Home } from './lab.ts';

export async function post(
  url: string,
  headers: Record<string, string>,
  body?: object,
): Promise<{ response: Response; text: string }> {
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok || /^\{"ok":false|"isError":true/.test(text)) throw new Error(`${url}: ${text.slice(0, 300)}`);
  return { response, text };
}

export async function served(home: Home, name: string): Promise<{ url: string; headers: Record<string, string> }> {
  const token = (await home.run('token', 'issue', name)).trim();
  const { url } = JSON.parse(await home.start('serve', '--port', '0', '--json')()) as { url: string };
  return { url, headers: { authorization: `Bearer ${token}` } };
}

export async function consoleSession(home: Home): Promise<{ url: string; headers: Record<string, string> }> {
  const { link } = JSON.parse(await home.start('console', '--no-open', '--json')()) as { link: string };
  const [url = '', code] = link.split('/#code=');
  const { response, text } = await post(`${url}/api/session`, {}, { code });
  const headers = {
    cookie: response.headers.get('set-cookie')?.split(';')[0] ?? '',
    [CSRF_HEADER]: String((JSON.parse(text) as ReplyBody).csrf),
  };
  return { url, headers };
}
