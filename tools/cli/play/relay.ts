import { asGameError, explain } from '../../../core/protocol/errors.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import { isOperation, OPERATIONS } from '../../../core/protocol/operations.ts';
import type { Hello } from '../../../core/protocol/wire.ts';
import { isObject } from '../../../core/util/json.ts';
import { lineSplitter } from '../../../core/util/lines.ts';
import { lostAnswer, tooLarge } from '../../client/channel.ts';
import type { Wire } from '../../client/dial.ts';
import { reachHost } from '../../client/reach.ts';
import { watchForStop } from '../../client/stopped.ts';

interface Message {
  jsonrpc?: string;
  id?: string | number;
  method?: string;
  params?: {
    name?: string;
    requestId?: string | number;
    cursor?: string;
    notifications?: { toolsListChanged?: boolean };
    _meta?: Record<string, unknown>;
  };
  result?: object;
}

const PRIVATE_ID = 'gamehost-relay';
/** Only requests of revision 2026-07-28 and later have this key in their `_meta`. */
const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const SUBSCRIPTION_KEY = 'io.modelcontextprotocol/subscriptionId';
/** Past the host's limit a call is refused by its id; past this, finding the id is not worth the memory. */
const LINE_BYTES = 64 * 1024 * 1024;
/** After stdin ends, replies that are on their way still get out. */
const LAST_REPLIES_MS = 5_000;
const [PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR] = [-32700, -32600, -32603];
const EXAMPLE = '{"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {}}';

/** `gamehost mcp`: passes MCP between stdio and the host. If the host dies, the next message starts another. */
export function relay(home: string, hello: Hello): void {
  const inFlight = new Map<string | number, Message>();
  let wire: Promise<Wire> | undefined;
  let handshake: Message | undefined;
  /** A subscription is never answered, and like the handshake it carries over to the next host. */
  const subscriptions = new Map<unknown, Message>();
  let inputEnded = false;
  let wasStopped = () => false;
  /** The last answer to each request for a list. Clients ask for these by themselves. */
  const lists = new Map<string, object>();

  const toClient = (message: object) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const exit = () => process.stdout.write('', () => process.exit());
  const settled = (id: string | number) => {
    inFlight.delete(id);
    subscriptions.delete(id);
    if (inputEnded && inFlight.size === 0) exit();
  };
  const fail = ({ id, method, params }: Message, { body, text }: ReturnType<typeof lostAnswer>) => {
    if (id === undefined || method === undefined) return;
    if (method !== 'tools/call') toClient({ id, error: { code: INTERNAL_ERROR, message: text } });
    else
      toClient({
        id,
        result: {
          ...(params?._meta?.[VERSION_KEY] !== undefined && { resultType: 'complete' }),
          isError: true,
          content: [{ type: 'text', text: hello.json ? JSON.stringify(body) : text }],
        },
      });
    settled(id);
  };
  const refuse = (message: Message, error: unknown) => {
    const cause = asGameError(error);
    fail(message, {
      body: { ok: false, code: cause.code, message: explain(cause) },
      text: `error ${cause.code}: ${explain(cause)}`,
    });
  };

  const answerAsBefore = (message: Message) => {
    const result = lists.get(listAskedFor(message) ?? '');
    if (!result || message.id === undefined || !wasStopped()) return false;
    toClient({ id: message.id, result });
    settled(message.id);
    return true;
  };

  async function connect(): Promise<Wire> {
    const resumed = handshake;
    const renewed = new Map(subscriptions);
    const opened = await reachHost(home, hello);
    wasStopped = watchForStop(home);
    opened.onLine = (line) => {
      const { id, method, params, result } = JSON.parse(line.toString()) as Message;
      if (id === PRIVATE_ID) return void toClient({ method: 'notifications/tools/list_changed' });
      // The client has had its acknowledgement. What it needs to hear is that this host may have other tools.
      if (method === 'notifications/subscriptions/acknowledged' && renewed.delete(params?._meta?.[SUBSCRIPTION_KEY])) {
        if (params?.notifications?.toolsListChanged)
          toClient({ method: 'notifications/tools/list_changed', params: { _meta: params._meta } });
        return;
      }
      process.stdout.write(`${line.toString()}\n`);
      if (id === undefined || method !== undefined) return;
      const list = listAskedFor(inFlight.get(id));
      if (list && result) lists.set(list, result);
      settled(id);
    };
    void opened.closed.then(() => {
      wire = undefined;
      for (const message of inFlight.values()) if (!answerAsBefore(message)) fail(message, lostAnswer(mayAct(message)));
    });
    if (resumed) {
      opened.send({ ...resumed, id: PRIVATE_ID });
      opened.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
    }
    for (const subscription of renewed.values()) opened.send(subscription);
    return opened;
  }

  function connected(): Promise<Wire> {
    if (!wire) {
      wire = connect();
      wire.catch(() => (wire = undefined));
    }
    return wire;
  }

  function fromClient(line: Buffer): void {
    const text = line.toString().trim();
    let message: Message;
    try {
      if (!text) return;
      message = { ...(JSON.parse(text) as Message) };
    } catch {
      return void toClient({ id: null, error: { code: PARSE_ERROR, message: 'The line is not JSON' } });
    }
    if (line.length > LIMITS.requestBytes) return refuse(message, tooLarge());
    const { id, method, params } = message;
    // The SDK would drop it without a word.
    if (!isJsonRpc(message)) {
      const error = { code: INVALID_REQUEST, message: `A line is one object such as ${EXAMPLE}` };
      return void toClient({ id: isId(id) ? id : null, error });
    }
    if (method === 'notifications/cancelled' && params?.requestId !== undefined) settled(params.requestId);
    // None of these is a reason to start a host that was stopped on purpose.
    if (!wire && id === undefined) return;
    if (!wire && method === 'ping') return void toClient({ id, result: {} });
    if (!wire && answerAsBefore(message)) return;
    const isSubscription = method === 'subscriptions/listen';
    if (id !== undefined && method !== undefined && !isSubscription)
      inFlight.set(id, { id, method, params: { name: params?.name, cursor: params?.cursor, _meta: params?._meta } });
    connected().then(
      ({ socket }) => socket.write(`${text}\n`),
      (error: unknown) => refuse(message, error),
    );
    if (method === 'initialize') handshake = message;
    if (isSubscription) subscriptions.set(id, message);
  }

  void connected().catch(() => {});
  const push = lineSplitter(LINE_BYTES, fromClient);
  process.stdout.on('error', () => process.exit());
  process.stdin.on('data', (chunk: Buffer) => {
    if (push(chunk)) return;
    process.stderr.write(`${tooLarge().message}\n`, () => process.exit(1));
    process.stdin.destroy();
  });
  process.stdin.on('end', () => {
    // The last line may lack its end.
    push(Buffer.from('\n'));
    inputEnded = true;
    if (inFlight.size === 0) exit();
    setTimeout(exit, LAST_REPLIES_MS);
  });
}

function isId(id: unknown): boolean {
  return typeof id === 'string' || Number.isInteger(id);
}

function isJsonRpc({ jsonrpc, id, method, params, ...rest }: Message): boolean {
  if (jsonrpc !== '2.0') return false;
  if (method === undefined) return 'result' in rest || 'error' in rest;
  const isCall = typeof method === 'string' && (params === undefined || isObject(params));
  return isCall && (id === undefined || isId(id)) && Object.keys(rest).length === 0;
}

function listAskedFor({ method, params }: Message = {}): string | undefined {
  return method?.endsWith('/list') ? `${method} ${params?.cursor ?? ''}` : undefined;
}

function mayAct({ method, params: { name = '' } = {} }: Message): boolean {
  return method === 'tools/call' && (!isOperation(name) || (OPERATIONS[name].kind === 'write' && name !== 'control'));
}
