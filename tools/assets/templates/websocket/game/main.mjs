// Stones over a WebSocket: it pushes {state}, and answers each {id, op}. Run it with: node game/main.mjs PORT
import { newGame, play, VERSION } from './rules.mjs';
import { serveWebSocket } from './websocket.mjs';

let game = newGame();

serveWebSocket(Number(process.argv[2]), ({ id, ...request }, send) => {
  const next = request.op === 'hello' ? game : play(game, request);
  if (!next) return send({ id, error: 'BAD_MOVE' });
  game = next;
  send({ state: game });
  send({ id, version: VERSION });
});
