import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const TOKEN = '5f1c0d9e7b3a48e6a2c4d8f0b1e3a597';
const TRIGGER = { attentionId: 'attn-1', state: 'open', severity: 'error', blocking: true, stateInvalidated: true };
const BASIC = ['session/hello', 'tools/list', 'tools/call', 'events/subscribe'];
const OPTIONAL = ['attention/current', 'attention/ack', 'resources/list', 'resources/read', 'state/get'];
const CHANNELS = ['colony/news', 'attention/opened', 'attention/cleared'];

const fail = (code, message) => {
  throw Object.assign(new Error(message), { code });
};

export function tool(name, run, { properties = {}, ...more } = {}) {
  const inputSchema = { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
  return {
    name,
    title: name,
    description: `Runs ${name}.`,
    inputSchema,
    outputSchema: {},
    parameters: [],
    run,
    ...more,
  };
}

/**
 * A stand-in for a mod, with the habits of Lib.GAB: both `result` and `error` in a response, header and body written
 * apart, and a socket left open after a wrong token. It is stricter: what a bridge must not do is kept in `breaches`.
 */
export class GabpMod {
  requests = [];
  breaches = [];
  sockets = new Set();
  colony = { huts: 0, wood: 100, name: 'Newhaven' };
  attention = null;
  /** Replaces the mod's own answer, when it gives one. */
  recorded = () => undefined;
  #seq = 4;
  #subscribed = new Set();
  #server = createServer((socket) => this.#serve(socket));

  tools = [
    tool('colony/status', () => this.colony, { tags: ['read-only'] }),
    tool('colony/build', () => this.#build()),
    tool('colony/rename', ({ name }) => ({ name: (this.colony.name = name) }), {
      properties: { name: { type: 'string', examples: ['Öland'] } },
    }),
    tool('inventory/add_gold', () => ({ gold: 1e6 })),
    tool('bridge/run_lua', () => ({ ran: true }), { tags: ['read-only'] }),
    tool('game/load_game', () => ({ loaded: true })),
  ];

  constructor({ token = TOKEN, basic = false } = {}) {
    this.token = token;
    this.methods = basic ? BASIC : [...BASIC, ...OPTIONAL];
  }

  get calls() {
    return this.requests.filter(({ method }) => method === 'tools/call').map(({ params }) => params.name);
  }

  async start(port = 0) {
    await once(this.#server.listen(port, '127.0.0.1'), 'listening');
    this.port = this.#server.address().port;
    return this;
  }

  stop() {
    this.#server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  write(message, sockets = this.sockets) {
    const body = Buffer.from(JSON.stringify(message));
    for (const socket of sockets) {
      socket.write(`Content-Length: ${body.length}\r\nContent-Type: application/json\r\n\r\n`);
      socket.write(body);
    }
  }

  emit(channel, payload, { lost = false } = {}) {
    const seq = channel === 'colony/news' ? ++this.#seq : 1;
    if (!lost && this.#subscribed.has(channel))
      this.write({
        type: 'event',
        channel,
        seq,
        payload,
        timestamp: new Date().toISOString(),
        v: 'gabp/1',
        id: randomUUID(),
      });
  }

  raise(summary) {
    this.attention = { ...TRIGGER, summary, sample: [{ level: 'error', message: 'NullReferenceException' }] };
    this.emit('attention/opened', this.attention);
  }

  #build() {
    this.colony.huts++;
    this.emit('colony/news', { built: 'hut' });
    return { success: true };
  }

  #serve(socket) {
    const session = { greeted: false };
    let text = '';
    this.sockets.add(socket);
    socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
    socket.setNoDelay().setEncoding('utf8');
    // Like the real reader, this counts characters where the header counts bytes.
    socket.on('data', (chunk) => {
      text += chunk;
      for (;;) {
        const [header, length] = /^Content-Length: (\d+)\r\nContent-Type: application\/json\r\n\r\n/.exec(text) ?? [];
        const end = header && header.length + Number(length);
        if (!header || text.length < end) return;
        void this.#respond(socket, session, JSON.parse(text.slice(header.length, end)));
        text = text.slice(end);
      }
    });
  }

  async #respond(socket, session, request) {
    this.requests.push(request);
    const { v, id, type, method, params, ...rest } = request;
    if (v !== 'gabp/1' || type !== 'request' || !/^[\da-f-]{36}$/.test(id) || Object.keys(rest).length > 0)
      this.breaches.push(['a bad envelope', request]);
    const response = { type: 'response', result: null, error: null, v: 'gabp/1', id };
    const recorded = this.recorded(request);
    if (recorded) return this.write({ ...recorded, id }, [socket]);
    try {
      response.result = await this.#answer(session, method, params);
    } catch ({ code = -32603, message }) {
      response.error = { code, message, data: null };
    }
    return this.write(response, [socket]);
  }

  #answer(session, method, params) {
    if (method === 'session/hello') {
      if (params.token !== this.token) fail(-31000, 'Invalid authentication token');
      session.greeted = true;
      const capabilities = { methods: this.methods, events: CHANNELS, resources: [] };
      return {
        agentId: 'colony',
        app: { name: 'ColonyBridge', version: '1.2.0.0' },
        capabilities,
        schemaVersion: '1.0',
      };
    }
    if (!session.greeted || !this.methods.includes(method))
      this.breaches.push(['a method that was not on offer', method]);
    if (method === 'tools/list') return { tools: this.tools };
    if (method === 'tools/call') return this.#call(params);
    if (method === 'state/get') return { state: { huts: this.colony.huts }, timestamp: 1 };
    if (method === 'attention/current') return { attention: this.attention };
    if (method === 'attention/ack') return this.#acknowledge(params);
    if (method === 'resources/list') return { resources: [{ uri: 'gabp://game/rules', name: 'The rules' }] };
    if (method === 'resources/read') {
      if (params.uri !== 'gabp://game/rules') fail(-32300, 'No such resource');
      return {
        content: Buffer.from('Build huts, café first.').toString('base64'),
        encoding: 'base64',
        mimeType: 'text/plain',
      };
    }
    this.#subscribed = new Set(params.channels.filter((channel) => CHANNELS.includes(channel)));
    return { subscribed: [...this.#subscribed] };
  }

  #call({ name, parameters, arguments: args }) {
    const called = this.tools.find((known) => known.name === name) ?? fail(-31002, `Tool '${name}' not found`);
    if (this.attention && !called.tags?.includes('read-only')) this.breaches.push(['a call past the gate', name]);
    return called.run(parameters ?? args);
  }

  #acknowledge({ attentionId }) {
    const acknowledged = attentionId === this.attention?.attentionId;
    if (acknowledged) {
      this.emit('attention/cleared', { ...this.attention, state: 'cleared' });
      this.attention = null;
    }
    return { acknowledged, attentionId, currentAttention: this.attention };
  }
}
