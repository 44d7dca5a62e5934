import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { testClock } from '../support/clock.ts';
import { openHome, scratch } from '../support/home.ts';
import { isObject, parseEnvelope } from './stardew/arguments.ts';
import { MS_PER_TICK } from './stardew/farmer.ts';
import { failed, Mod, PROTOCOL } from './stardew/mod.ts';

const DEFAULTS = { modVersion: '0.1.0', gameVersion: '1.6.15', singlePlayer: true, linkTimeoutSeconds: 5 };
const escapeNonAscii = (text) =>
  text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * A stand-in for the Stardew Agent Bridge mod, written from its protocol; no frame of it was recorded from the game.
 * Point the pack at it with the settings `port` and `data_dir` (SAB_HOME). `speed` is game ticks per real tick; leases,
 * timeouts and the 5 s rule keep the clock's time.
 */
export async function startStardew({ dataDir = join(scratch(), 'sab'), loaded = true, speed = 20, ...options } = {}) {
  const sockets = new WebSocketServer({ noServer: true });
  const server = createServer((_, response) => response.writeHead(400).end());
  const game = {
    dataDir,
    port: 0,
    mod: new Mod({ ...DEFAULTS, ...options }),
    requests: [],
    connections: 0,
    /** Connections that a malformed envelope killed. */
    killed: 0,
    /** The game thread stands still, as it does while saving. */
    stalled: false,
    drop: () => sockets.clients.forEach((socket) => socket.terminate()),
    /** As the mod aborts a socket on Linux: it goes dead with no visible close. */
    abort: () => game.mod.peers.forEach((peer) => (peer.closed = true)),
    relaunch() {
      game.drop();
      game.mod = new Mod(game.mod.options);
    },
  };
  if (loaded) game.mod.loadNow();

  function refusalOf({ headers }) {
    if (!headers.host.startsWith('127.0.0.1')) return 404;
    if (headers.origin) return 403;
    if ([...game.mod.peers].filter(({ closed }) => !closed).length >= 4) return 429;
    const token = tokenIn(dataDir);
    if (!token) return 503;
    return headers.authorization === `Bearer ${token}` && !headers['sec-websocket-protocol'] ? undefined : 401;
  }

  function serve(socket) {
    const { mod } = game;
    const peer = { greeted: false, closed: false };
    mod.peers.add(peer);
    game.connections++;
    socket.on('close', () => (peer.closed = true));
    socket.on('message', (data, isBinary) => {
      if (peer.closed) return;
      const arrived = (mod.heardAt = Date.now());
      const request = parseEnvelope(data, isBinary);
      if (!request) {
        peer.closed = true;
        game.killed++;
        return;
      }
      game.requests.push(request);
      const reply = (fields) => {
        const { requestId, actionId = null } = request;
        const blank = { op: 'response', requestId, status: null, result: null, error: null, actionId };
        const response = { ...blank, epoch: mod.epoch, elapsedMs: Date.now() - arrived, ...fields };
        if (!peer.closed) socket.send(escapeNonAscii(JSON.stringify(response)));
      };
      const refuse = (code) => reply({ ...failed(code), epoch: 0 });
      if ((request.protocol ?? PROTOCOL) !== PROTOCOL) refuse('PROTOCOL_MISMATCH');
      else if (!isObject(request.args) || request.timeoutMs < 100 || request.timeoutMs > 120_000)
        refuse('INVALID_ARGUMENT');
      else if (mod.queue.length >= 64) refuse('BUSY');
      else mod.queue.push({ request, peer, arrived, reply });
    });
  }

  server.on('upgrade', (request, socket, head) => {
    const status = refusalOf(request);
    if (status) socket.end(`HTTP/1.1 ${status} Refused\r\nContent-Length: 0\r\n\r\n`);
    else sockets.handleUpgrade(request, socket, head, serve);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  game.port = server.address().port;
  // After the sockets are read, so that a test process that was itself held up does not trip the 5 s rule.
  const frame = () => {
    for (let tick = 0; tick < speed && !game.stalled; tick++) game.mod.tick();
  };
  const loop = setInterval(() => setImmediate(frame), MS_PER_TICK);
  onTestFinished(() => {
    clearInterval(loop);
    game.drop();
    server.close();
  });
  return game;
}

function tokenIn(dataDir) {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(join(dataDir, 'credentials.json')))).modToken?.trim();
  } catch {
    return undefined;
  }
}

/**
 * A home whose stardew pack is pointed at a new stand-in, and away from any real game. Without `skipsCalls`, time is
 * skipped only where the test asks its `clock` to.
 */
export async function stardewHome({ game: options = {}, settings = {}, skipsCalls = false } = {}) {
  const clock = await testClock();
  const game = await startStardew(options);
  const config = { games: { stardew: { port: game.port, game_dir: join(game.dataDir, 'no game'), ...settings } } };
  const env = { SAB_HOME: game.dataDir, STARDEW_GAME_PATH: '' };
  return { game, clock, home: openHome({ config, env, clock: skipsCalls ? clock : undefined }) };
}

/** As `stardewHome`, with an MCP client whose replies are JSON. With `at`, the farmer starts there on the farm. */
export async function stardewAgent({ at, ...options } = {}) {
  const { game, home, clock } = await stardewHome(options);
  const { world } = game.mod;
  if (at) Object.assign(world, { map: world.maps.Farm, at });
  const agent = await home.mcp(['stardew', '--json']);
  const first = await agent.json('observe');
  const act = (action, args = {}, more = {}) => agent.json('act', { action, args, ...more });
  return { game, mod: game.mod, world, home, clock, agent, act, first };
}
