import type http from 'node:http';
import type { ClientRequest, IncomingMessage } from 'node:http';
import type { HttpReply, HttpRequest, OpenOptions } from '../../core/pack/index.ts';
import { undeliverable, unsent } from '../../core/play/delivery.ts';
import type { Delivery } from '../../core/play/ports.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { isObject } from '../../core/util/json.ts';
import type { LinkSpec } from '../../schemas/types/manifest.js';
import { parseFrame } from './json-frame.ts';
import { shownAddress, type HostLink, type LinkEvents, type Outgoing } from './link.ts';
import { keepFromOwnDoors } from './own-doors.ts';
import { Pacer, type Ticket } from './pacer.ts';
import { unreachable } from './transports.ts';

/** Requests that were given up on stay open for their late reply, but not without bound. */
const OPEN_REQUESTS = 32;

/** A link to a game that serves HTTP. It uses node:http: no proxy gets in the way, and it is faster than fetch. */
export class HttpLink implements HostLink {
  readonly pairs = true;
  mayBeAnother = false;
  readonly #events: LinkEvents;
  readonly #pacer: Pacer;
  readonly #maxBytes: number;
  readonly #requests = new Map<ClientRequest, Outgoing>();
  #target?: { base: URL; headers?: Record<string, string>; client: Pick<typeof http, 'request'>; agent: http.Agent };

  constructor(spec: LinkSpec, events: LinkEvents) {
    this.#events = events;
    this.#pacer = new Pacer(spec);
    this.#maxBytes = spec.maxFrameBytes ?? LIMITS.frameBytes;
  }

  get isOpen(): boolean {
    return this.#target !== undefined;
  }

  async open({ address = '', headers }: OpenOptions): Promise<void> {
    const base = URL.canParse(address) ? new URL(address) : undefined;
    if (!base || !/^https?:$/.test(base.protocol))
      throw fault('BAD_SETTING', `${JSON.stringify(shownAddress(address))} is not an HTTP address.`);
    const client = base.protocol === 'https:' ? await import('node:https') : await import('node:http');
    const agent =
      this.#target?.base.origin === base.origin ? this.#target.agent : new client.Agent({ keepAlive: true });
    this.#target = { base, headers, client, agent };
  }

  exchange(outgoing: Outgoing): Delivery {
    if (!isObject(outgoing.frame))
      return undeliverable(new Error('an HTTP frame must be an object such as {path, json}'));
    return this.#pacer.enqueue(true, (ticket) => this.#request(outgoing, ticket));
  }

  close(reason: string): void {
    this.#pacer.dropAll(fault('LINK_LOST', `The link was lost: ${reason}.`));
    this.#target?.agent.destroy();
    if (!this.#target) return;
    this.#target = undefined;
    this.#events.closed(reason);
  }

  #request(outgoing: Outgoing, ticket: Ticket): void {
    if (!this.#target) throw fault('NOT_CONNECTED', 'The link to the game is closed.');
    const { base, client, agent } = this.#target;
    const {
      path = '',
      query = {},
      json,
      form,
      headers,
      method = json === undefined && !form ? 'GET' : 'POST',
    } = outgoing.frame as HttpRequest;
    const url = new URL(path, base);
    if (url.origin !== base.origin) throw new Error(`the path ${path} leaves ${base.origin}`);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const body = form ? new URLSearchParams(form).toString() : (JSON.stringify(json) as string | undefined);
    const type = body !== undefined && {
      'content-type': form ? 'application/x-www-form-urlencoded' : 'application/json',
    };
    if (!ticket.commit()) return;
    const request = client.request(url, { method, agent, headers: { ...type, ...this.#target.headers, ...headers } });

    let connected = false;
    request.once('socket', (socket) => {
      connected = !socket.connecting;
      keepFromOwnDoors(socket);
      if (!connected) socket.once('connect', () => (connected = this.mayBeAnother = !socket.destroyed));
    });
    let answered = false;
    request.once('response', (response) => {
      answered = true;
      this.#read(response).then(ticket.resolve, ticket.reject);
    });
    request.on('error', (error) => {
      if (answered) return;
      if (!connected) {
        ticket.reject(unsent(unreachable(base.href, error)));
        return this.#events.closed('the game does not answer');
      }
      // A kept-alive socket may have been closed just as it was reused. Only a plain read is safe to repeat.
      const repeatable = request.reusedSocket && method === 'GET' && !outgoing.action && this.#requests.has(request);
      if (repeatable && this.#target) this.#request(outgoing, ticket);
      else ticket.reject(fault('LINK_LOST', `The link was lost: ${error.message}.`));
    });
    request.once('close', () => this.#requests.delete(request));
    this.#requests.set(request, outgoing);
    request.end(body);
    if (this.#requests.size > OPEN_REQUESTS) this.#dropOldest();
  }

  #dropOldest(): void {
    const [oldest] =
      [...this.#requests].find(([, { action }]) => !action) ?? this.#requests.entries().next().value ?? [];
    if (oldest) this.#requests.delete(oldest);
    oldest?.destroy(new Error('the game has stopped answering'));
  }

  async #read(response: IncomingMessage): Promise<HttpReply> {
    const chunks: Buffer[] = [];
    await new Promise((resolve, reject) => {
      let size = 0;
      response.on('data', (chunk: Buffer) => {
        if ((size += chunk.length) <= this.#maxBytes) chunks.push(chunk);
        else response.destroy(new Error(`a reply is larger than ${this.#maxBytes} bytes`));
      });
      response
        .on('end', resolve)
        .on('error', (error) => reject(fault('LINK_LOST', `The link was lost: ${error.message}.`)));
    });
    const { statusCode: status = 0, headers } = response;
    try {
      const text = textOf(Buffer.concat(chunks), headers['content-type']);
      return {
        status,
        headers,
        body: text && /\bjson\b/.test(headers['content-type'] ?? '') ? parseFrame(text) : text,
      };
    } catch (error) {
      throw fault('BAD_FRAME', `The game's reply (HTTP ${status}) cannot be read: ${messageOf(error)}`);
    }
  }
}

/** In the charset that the reply declares, and else in UTF-8. */
function textOf(body: Buffer, contentType = ''): string {
  const declared = /;\s*charset="?([^\s";]+)/i.exec(contentType)?.[1] ?? 'utf-8';
  // This name leaves the byte order to a mark.
  const charset = /^utf-16$/i.test(declared) && body[0] === 0xfe && body[1] === 0xff ? 'utf-16be' : declared;
  const decoder = new TextDecoder(charset, { fatal: true });
  // Unless it streams, Node 20 reads windows-1252 as ISO 8859-1, and loses its quotes and dashes.
  return decoder.decode(body, { stream: true }) + decoder.decode();
}
