import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { WebSocketServer } from 'ws';
import { routesFor } from '../../../../games/stronghold/server-plugin/stronghold-agent/server.js';
import { checkShape, demand, HEAVY, Refusal } from './messages.ts';
import { Room } from './room.ts';
import { isLoggedIn, serveSite, writeInstall } from './site.ts';

const DEFAULTS = {
  port: 0,
  version: '0.3.1',
  content: 'c'.repeat(64),
  data: true,
  plugin: true,
  /** With `server`, battles take no time, so that nothing changes but by a player's action. */
  combatMode: 'client',
  /** Game seconds per real second. The game's is 2. */
  speed: 20,
  /** How long a silent client is waited for. The game waits a minute or two. */
  takeoverMs: 500,
  /** `{user, password}` puts the site behind a login. */
  login: undefined,
  training: false,
  modded: false,
  /** Further cards for the draft. */
  cards: undefined,
};

function bucket(size, perSecond) {
  let [tokens, countedAt] = [size, Date.now()];
  return () => {
    [tokens, countedAt] = [Math.min(size, tokens + ((Date.now() - countedAt) / 1000) * perSecond), Date.now()];
    return tokens >= 1 && tokens-- > 0;
  };
}

export class Session {
  playerId = `p_${randomBytes(5).toString('hex')}`;
  token = randomBytes(16).toString('hex');
  lastSent = new Map();

  send(frame) {
    this.socket?.send(JSON.stringify(frame));
  }

  sendIfChanged(frame, stamped = (same) => same) {
    const text = JSON.stringify(frame);
    if (this.resyncing || this.lastSent.get(frame.t) === text) return;
    this.lastSent.set(frame.t, text);
    this.send(stamped(frame));
  }

  tellClosed(reason) {
    if (this.socket) this.send({ t: 'room.closed', reason });
    else this.closedBecause = reason;
  }
}

/** A strict stand-in for a Stronghold Protocol 0.3.1 server. It was written from notes on the game, and is not the game. */
class StandIn {
  sessions = new Map();
  rooms = new Map();
  cookies = new Set();
  /** What clients sent, and what they were refused. */
  received = [];
  requests = [];
  refusals = [];
  results = [];
  takeovers = [];
  closeCodes = [];
  /** `m.public`, `resync`, or a message type that is not handled until `release`. */
  holding = new Set();
  /** Plugin routes that answer only when their promise resolves. */
  gates = new Map();
  /** Message types that are dropped once. */
  losing = new Set();
  #held = [];
  #http = createServer((request, response) => void serveSite(this, request, response));
  #sockets = new WebSocketServer({ noServer: true, maxPayload: 65_536 });

  async start(options) {
    this.options = { ...DEFAULTS, ...options };
    this.root = writeInstall(mkdtempSync(join(tmpdir(), 'stronghold-')), this.options);
    if (this.options.plugin) this.routes = routesFor(this.root);
    this.#http.on('upgrade', (request, socket, head) => {
      const status = request.url !== '/ws' ? 404 : isLoggedIn(this, request) ? undefined : 401;
      if (status) socket.end(`HTTP/1.1 ${status} No\r\nContent-Length: 0\r\n\r\n`);
      else this.#sockets.handleUpgrade(request, socket, head, (client) => this.#accept(client));
    });
    await once(this.#http.listen(this.options.port, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${this.#http.address().port}`;
    this.url = `${this.origin.replace('http', 'ws')}/ws`;
    return this;
  }

  get room() {
    return [...this.rooms.values()].at(-1);
  }

  sent(type) {
    return this.received.filter(({ t }) => t === type);
  }

  /** Changes a player of the latest room, as the game's own effects would, and tells the clients. */
  change(seat, edit) {
    const changed = edit(this.room.match.players[seat]);
    this.room.flush();
    return changed;
  }

  release() {
    this.holding.clear();
    for (const task of this.#held.splice(0)) task();
    for (const room of this.rooms.values()) room.flush();
  }

  drop(code?) {
    for (const client of this.#sockets.clients) {
      if (code) client.close(code);
      else client.terminate();
    }
  }

  async close() {
    this.drop();
    this.#http.closeAllConnections();
    await new Promise((resolve) => this.#http.close(resolve));
    rmSync(this.root, { recursive: true, force: true });
  }

  #unlessHeld(what, task) {
    if (this.holding.has(what)) this.#held.push(task);
    else task();
  }

  #accept(socket) {
    const link = { socket, session: undefined, takeAny: bucket(40, 40), takeHeavy: bucket(6, 2) };
    socket.on('error', () => {});
    socket.on('message', (data) => {
      const message = JSON.parse(data.toString());
      this.received.push(message);
      if (!this.losing.delete(message.t)) this.#unlessHeld(message.t, () => this.#answer(link, message));
    });
    socket.on('close', (code) => {
      this.closeCodes.push(code);
      const { session } = link;
      if (session?.socket !== socket) return;
      session.socket = undefined;
      const player = session.room?.match?.playerOf(session);
      if (player) session.room.match.disconnected(player);
      session.room?.flush();
    });
  }

  #answer(link, message) {
    const { t, rid } = message;
    const reply = (frame) => link.socket.send(JSON.stringify({ ...frame, rid }));
    try {
      demand(link.takeAny(), 'RATE');
      checkShape(message);
      if (t === 'ping') return reply({ t: 'pong', c: message.c, s: Date.now() });
      if (t === 'hello') return this.#greet(link, message, reply);
      demand(link.session, 'BAD_MSG', 'hello required');
      demand(!HEAVY.test(t) || link.takeHeavy(), 'RATE');
      this.#carryOut(link.session, message);
      link.session.room?.flush();
      if (rid !== undefined) reply({ t: 'ok' });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.refusals.push({ t, code: error.code, detail: error.detail });
      reply({ t: 'error', code: error.code, msg: '操作失败', detail: error.detail });
    }
  }

  #greet(link, { name, token }, reply) {
    const resumed = !link.session && this.sessions.has(token);
    const session = (link.session ??= this.sessions.get(token) ?? new Session());
    if (session.socket !== link.socket) session.socket?.close(4001);
    Object.assign(session, { socket: link.socket, name, resyncing: true });
    this.sessions.set(session.token, session);
    const { playerId } = session;
    reply({
      t: 'welcome',
      playerId,
      token: session.token,
      name,
      version: 1,
      resumed,
      content: { vanilla: this.options.content },
    });
    this.#unlessHeld('resync', () => {
      session.resyncing = false;
      if (session.closedBecause) session.tellClosed(session.closedBecause);
      session.closedBecause = undefined;
      session.room?.resync(session);
      session.room?.flush();
    });
  }

  #carryOut(session, message) {
    const { t, code, testAck } = message;
    if (!['room.create', 'room.join', 'room.spectate'].includes(t)) {
      demand(session.room, 'NOT_IN_ROOM');
      return session.room.handle(session, message);
    }
    demand(!session.room?.match, 'ROOM_STARTED');
    const room = t === 'room.create' ? this.#newRoom(message) : this.rooms.get(code.toUpperCase());
    demand(room, 'ROOM_NOT_FOUND');
    if (t !== 'room.create') demand(room.mode === 'coop', 'ROOM_FULL');
    if (t !== 'room.create') demand(!room.test || testAck, 'TEST_CONFIRM');
    if (t === 'room.join') demand(!room.match, 'ROOM_STARTED');
    if (t === 'room.join') demand(room.seats.includes(null), 'ROOM_FULL');
    session.room?.remove(session);
    if (t !== 'room.spectate') return room.seat(session);
    session.room = room;
    return room.spectators.push(session);
  }

  #newRoom(message) {
    const code = this.rooms.size
      .toString(26)
      .padStart(4, '0')
      .replace(/./g, (digit) => String.fromCharCode(65 + parseInt(digit, 26)));
    return this.rooms.set(code, new Room(this, code, message)).get(code);
  }
}

/** Point the pack at it with `url: server.url`, and let it simulate with `trusted_servers: [server.origin]`. */
export function startStronghold(options = {}) {
  return new StandIn().start(options);
}
