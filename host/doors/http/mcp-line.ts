import { randomBytes } from 'node:crypto';
import type { Tool } from '@modelcontextprotocol/server';
import type { Reply } from '../../../core/protocol/reply.ts';
import type { Host } from '../../operations/host.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Client } from '../../seats/client.ts';
import { FIXED_TOOLS } from '../mcp/fixed-tools.ts';
import { operationOf, type ToolCall } from '../mcp/offer.ts';
import { createMcpHandler } from '../mcp/sdk.ts';
import { buildServer } from '../mcp/server.ts';
import { SessionLists } from '../mcp/session-lists.ts';
import type { Grant } from './access.ts';
import { McpCaller } from './mcp-caller.ts';
import type { Session, Sessions } from './sessions.ts';

export interface LineOptions {
  /** The same for all requests with one token and one address. */
  place: string;
  grant: Grant;
  host: Host;
  sessions: Sessions;
  newClient: () => Client;
  full: boolean;
  /** The address names its one caller. */
  caller?: string;
}

/** Only a value of the form that we give out counts: two models would make up the same word. */
const HANDLE = /^[\da-f]{8}$/;
/** These tools take no lease and show no view. */
const SAME_FOR_ALL = new Set(['games', 'guide', 'review']);

/**
 * The requests of revision 2026-07-28 that look alike: one token, one address, one program. That revision has no
 * sessions, so an agent is given a handle to pass as `_caller`. Calls without one are taken for one agent's only as
 * long as nothing says that there could be a second.
 */
export class McpLine implements Session {
  readonly grant: Grant;
  readonly #options: LineOptions;
  readonly #lists: SessionLists;
  readonly #handler: ReturnType<typeof createMcpHandler>;
  #calls = 0;
  #listeners = 0;
  #arrivals = 0;
  #isShared = false;
  /** The agent whom calls without a handle are taken to come from. */
  readonly #sole = { handle: newHandle(), isTold: false };
  usedAt = systemClock.now();

  constructor(options: LineOptions) {
    this.grant = options.grant;
    this.#options = options;
    const client = options.newClient();
    const lists = (this.#lists = new SessionLists(options.host, client, options.full, {
      tools: () => this.#handler.notify.toolsChanged(),
      resources: () => this.#handler.notify.resourcesChanged(),
    }));
    const tools = async () =>
      [...FIXED_TOOLS, ...lists.tools()].map((tool) =>
        options.caller || SAME_FOR_ALL.has(tool.name) ? tool : withHandle(tool),
      );
    this.#handler = createMcpHandler(
      ({ requestInfo }) =>
        buildServer({
          json: client.json,
          tools,
          lists: async () => lists,
          call: (call) => this.#call(call, requestInfo?.signal ?? call.options.signal),
        }),
      { legacy: 'reject' },
    );
  }

  get isBusy(): boolean {
    return this.#calls + this.#listeners > 0;
  }

  async handle(request: Request, parsedBody: unknown): Promise<Response> {
    this.usedAt = systemClock.now();
    const response = await this.#handler.fetch(request, { parsedBody });
    // The handler has checked this header against the body.
    const method = response.ok && request.headers.get('mcp-method');
    if (method === 'server/discover') this.#arrivals++;
    if (method === 'subscriptions/listen' && response.body) return this.#counted(response, response.body);
    return response;
  }

  close(): void {
    this.#lists.withdraw();
    void this.#handler.close();
  }

  #counted(response: Response, stream: ReadableStream): Response {
    const { readable, writable } = new TransformStream();
    const ended = () => {
      this.#listeners--;
      this.usedAt = systemClock.now();
    };
    this.#listeners++;
    stream.pipeTo(writable).then(ended, ended);
    return new Response(readable, response);
  }

  async #call(asked: ToolCall, gone: AbortSignal): Promise<Reply> {
    const { name, args = {}, meta, options } = asked;
    const { _caller: passed, ...rest } = args;
    const call = operationOf({ ...asked, args: rest });
    const { handle, isSpare = false, notice } = this.#identify(name, passed, meta);
    const caller = this.#callerWith(handle);
    caller.isSpare = isSpare;
    const sole = this.#sole;
    if (notice && handle === sole.handle) {
      sole.isTold = true;
      gone.addEventListener('abort', () => (sole.isTold = false));
    }
    this.#calls++;
    const reply = await caller.call(call, options.progress, gone).finally(() => this.#calls--);
    if (!notice) return reply;
    return { ...reply, body: { ...reply.body, _caller: handle }, text: `${reply.text}\n! ${notice}` };
  }

  #identify(
    tool: string,
    passed: unknown,
    { threadId }: ToolCall['meta'],
  ): { handle: string; notice?: string; isSpare?: boolean } {
    if (this.#options.caller) return { handle: 'named by the address' };
    // Codex says which conversation each call is from.
    if (typeof threadId === 'string') return { handle: `thread ${threadId.slice(0, 80)}` };
    if (typeof passed === 'string' && HANDLE.test(passed)) {
      this.#isShared = true;
      return { handle: passed };
    }
    if (SAME_FOR_ALL.has(tool)) return { handle: 'anyone' };
    // A program asks what the server is once, as it starts, and keeps one stream open for changes.
    this.#isShared ||= this.#arrivals > 1 || this.#listeners > 1;
    if (!this.#isShared) {
      const { handle, isTold } = this.#sole;
      const notice = `Pass _caller="${handle}" in every call. It tells you from other agents with this token.`;
      return isTold ? { handle } : { handle, notice };
    }
    const handle = newHandle();
    const notice = `This call had no _caller, so it counted as a new agent's. In every call pass the _caller that you were given before, or else "${handle}".`;
    return { handle, notice, isSpare: true };
  }

  #callerWith(handle: string): McpCaller {
    const { place, grant, host, sessions, newClient } = this.#options;
    return sessions.obtain(`caller ${place} ${handle}`, grant, () => new McpCaller(grant, host, newClient()));
  }
}

function newHandle(): string {
  return randomBytes(4).toString('hex');
}

function withHandle(tool: Tool): Tool {
  const properties = { ...tool.inputSchema.properties, _caller: { type: 'string' } };
  return { ...tool, inputSchema: { ...tool.inputSchema, properties } };
}
