import { randomUUID } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context } from 'hono';
import { accepts } from 'hono/accepts';
import { fault } from '../../../core/protocol/errors.ts';
import { isOperation, OPERATIONS } from '../../../core/protocol/operations.ts';
import { plainReply, type Reply } from '../../../core/protocol/reply.ts';
import { packIdOf } from '../../../core/protocol/seat-name.ts';
import { isObject, type JsonObject } from '../../../core/util/json.ts';
import { noSuch } from '../../../core/util/suggest.ts';
import type { Host } from '../../operations/host.ts';
import type { Request as Call } from '../../operations/request.ts';
import { sessionClient, type Client } from '../../seats/client.ts';
import { FIXED_TOOLS } from '../mcp/fixed-tools.ts';
import { isLegacyRequest } from '../mcp/sdk.ts';
import { nameIn } from '../mcp/server.ts';
import { Access, loginFrom, type Grant } from './access.ts';
import { ApiSession } from './api-session.ts';
import { bodyOf, checkHostAndOrigin, limitBody, refuseWithJson } from './guards.ts';
import { listenFor, type Address } from './listen.ts';
import { McpLine } from './mcp-line.ts';
import { McpSession } from './mcp-session.ts';
import { Sessions } from './sessions.ts';

export type ServeArgs = Address & { idleSeconds: number; allowHosts: string[] };

type Granted = { Bindings: HttpBindings; Variables: { grant: Grant } };

const SESSION_HEADER = 'mcp-session-id';
const MCP_PARAMETERS = ['game', 'tools', 'json', 'caller'];

/** `gamehost serve`: MCP at /mcp and the operations under /api, for the holders of tokens. */
export async function openHttpDoor(host: Host, call: Call, args: JsonObject): Promise<Reply> {
  const { idleSeconds, allowHosts, ...address } = args as unknown as ServeArgs;
  const { home, log } = host.services;
  const { env: ownerEnv = {}, set } = call.client;
  // A game that a client launches inherits the client's variables.
  const { MCP_HTTP_PASSWORD: _password, ...env } = ownerEnv;
  const access = new Access(home, log, loginFrom(ownerEnv));
  const sessions = new Sessions(access, idleSeconds * 1000);
  // Settings are those of the command that serves. Nothing in a request becomes one.
  const clientFor = ({ name, watchOnly, games }: Grant): Client => ({
    ...sessionClient({ env, set, games }, name),
    watchOnly,
    identity: `token:${name}`,
    limitedTo: games,
  });

  const app = new Hono<Granted>({ strict: false });
  app.onError(refuseWithJson(log));
  app.use(checkHostAndOrigin([address.host, ...allowHosts]));
  app.use(async (context, next) => {
    const grant = await access.admit(context.req.header('authorization'), {
      socket: context.env.incoming.socket,
      signal: context.req.raw.signal,
      isInSessionOf: (login) => sessions.find(context.req.header(SESSION_HEADER) ?? '', login) instanceof McpSession,
    });
    if (!grant) {
      context.header('www-authenticate', access.challenge);
      throw fault('UNAUTHORIZED', 'Every request needs a valid token, sent as "Authorization: Bearer TOKEN".');
    }
    context.set('grant', grant);
    context.header('cache-control', 'no-store');
    context.header('x-content-type-options', 'nosniff');
    return next();
  }, limitBody);

  app.all('/mcp', async (context) => {
    const { grant } = context.var;
    const named = context.req.header(SESSION_HEADER);
    const request = context.req.raw;
    const known = sessions.find(named ?? '', grant);
    if (known instanceof McpSession) return known.handle(request);
    const choices = mcpChoices(context, grant);
    const { games, full, json, caller } = choices;
    const newClient = () => ({ ...clientFor(grant), games, json });
    // What is not JSON counts as an older revision's, whose transport refuses it.
    const body: unknown = await request
      .clone()
      .json()
      .catch(() => undefined);
    if (!(await isLegacyRequest(request, body))) {
      const place = JSON.stringify([grant.key, choices]);
      const program = isObject(body) && isObject(body.params) ? nameIn(body.params._meta) : undefined;
      const open = () => new McpLine({ place, grant, host, sessions, newClient, full, caller });
      return sessions.obtain(`line ${place} ${program}`, grant, open).handle(request, body);
    }
    if (named !== undefined)
      return context.json({ jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Session not found' } }, 404);
    const id = randomUUID();
    const session = new McpSession(id, grant);
    session.start({ host: async () => host, client: newClient(), full, closed: () => sessions.end(id) });
    const response = await session.handle(request);
    if (session.isInitialized) sessions.add(id, session);
    else session.close();
    return response;
  });

  app.get('/api', (context) => context.json({ ok: true, operations: FIXED_TOOLS }));
  app.post('/api/:op', async (context) => {
    const { grant } = context.var;
    const op = context.req.param('op');
    if (!isOperation(op)) throw fault('NOT_FOUND', noSuch('operation', op, Object.keys(OPERATIONS)));
    const body = await bodyOf(context);
    const session = sessions.obtain(`api ${grant.key}`, grant, () => new ApiSession(grant, host, clientFor(grant)));
    const supports = ['application/json', 'text/plain'];
    const json = accepts(context, { header: 'Accept', supports, default: 'application/json' }) !== 'text/plain';
    const reply = await session.call(op, body, json, context.req.raw.signal);
    return json ? context.json({ ...reply.body, image: reply.image }) : context.text(`${reply.text}\n`);
  });
  app.all('*', () => {
    throw fault('NOT_FOUND', 'This server has /mcp, GET /api and POST /api/<operation>.');
  });

  const listening = await listenFor(call, address, { fetch: app.fetch, close: () => sessions.close() });
  return plainReply({ ok: true, fields: listening });
}

/** What an address asks for, as the arguments of `gamehost mcp` do. */
function mcpChoices(context: Context, grant: Grant) {
  const query = context.req.queries();
  const unknown = Object.keys(query).find((name) => !MCP_PARAMETERS.includes(name));
  if (unknown !== undefined) throw fault('USAGE', noSuch('parameter', unknown, MCP_PARAMETERS));
  const named = (query.game ?? []).filter(Boolean);
  const barred = named.find((game) => grant.games && !grant.games.some((limit) => packIdOf(limit) === packIdOf(game)));
  if (barred !== undefined) throw fault('NOT_ALLOWED', `This token is not for ${JSON.stringify(barred)}.`);
  const [tools = named.length > 0 ? 'full' : 'compact'] = query.tools ?? [];
  if (tools !== 'full' && tools !== 'compact') throw fault('USAGE', 'tools is compact or full.');
  const json = query.json !== undefined && !['0', 'false'].includes(query.json[0] ?? '');
  return { games: named.length > 0 ? named : grant.games, full: tools === 'full', json, caller: query.caller?.[0] };
}
