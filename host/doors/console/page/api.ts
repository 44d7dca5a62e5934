import type { ReplyBody } from '../../../../core/protocol/reply.ts';
import type { CommandName } from '../commands.ts';
import { CSRF_HEADER } from '../protocol.ts';

const STORED_CSRF = 'csrf';
const DOWNLOAD_MS = 60_000;
const UNANSWERED: ReplyBody = {
  ok: false,
  code: 'HOST_UNAVAILABLE',
  message: 'The host did not answer. The timeline shows whether anything was done.',
};

export class SignedOut extends Error {}

async function request(path: string, body?: object): Promise<Response> {
  const response = await fetch(`/api/${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { [CSRF_HEADER]: localStorage.getItem(STORED_CSRF) ?? '', 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  if (response.status === 401) throw new SignedOut();
  return response;
}

/** Trades the link's code for a session. If that fails, the session that the browser has, if any, stays. */
export async function signIn(): Promise<void> {
  const code = /^#code=(.+)/.exec(location.hash)?.[1];
  if (!code) return;
  history.replaceState(null, '', '/');
  const response = await request('session', { code }).catch(() => undefined);
  if (response?.ok) localStorage.setItem(STORED_CSRF, ((await response.json()) as { csrf: string }).csrf);
}

async function fetched(path: string, query: Record<string, string>): Promise<Response> {
  const response = await request(`${path}?${new URLSearchParams(query)}`);
  if (!response.ok) throw new Error(((await response.json()) as ReplyBody).message);
  return response;
}

export async function get<Value>(path: string, query: Record<string, string> = {}): Promise<Value> {
  return (await (await fetched(path, query)).json()) as Value;
}

/** A plain link could not carry the CSRF token. */
export async function download(path: string, query: Record<string, string>, name: string): Promise<void> {
  const href = URL.createObjectURL(await (await fetched(path, query)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** Never rejects. */
export function command(name: CommandName, game: string, args: object = {}): Promise<ReplyBody> {
  return request(name, { ...args, game })
    .then((response) => response.json() as Promise<ReplyBody>)
    .catch(() => UNANSWERED);
}
