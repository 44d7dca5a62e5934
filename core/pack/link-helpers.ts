import { GameError } from '../protocol/errors.ts';

interface Requester {
  request<Reply>(frame: unknown): Promise<Reply>;
}

/** The body of a GET on an HTTP link. A status other than 2xx throws, with the code `HTTP_404` or the like. */
export async function getBody<Body>(link: Requester, path: string, query?: Record<string, string>): Promise<Body> {
  const { status, body } = await link.request<{ status: number; body: Body }>({ path, query });
  if (status >= 200 && status < 300) return body;
  throw new GameError(`HTTP_${status}`, `The game answered ${path} with HTTP ${status}. Observe to try again.`);
}
