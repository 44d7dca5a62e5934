// Stones over HTTP: GET /version, GET /state, POST /move. Run it with: node game/main.mjs PORT
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { newGame, play, VERSION } from './rules.mjs';

let game = newGame();

async function answer(request) {
  if (request.url === '/version') return [200, { version: VERSION }];
  if (request.url === '/state') return [200, game];
  if (request.url !== '/move' || request.method !== 'POST') return [404, { error: 'NO_SUCH_PATH' }];
  const next = play(game, (await json(request).catch(() => null)) ?? {});
  game = next ?? game;
  return next ? [200, {}] : [409, { error: 'BAD_MOVE' }];
}

createServer((request, response) => {
  void answer(request).then(([status, body]) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
  );
}).listen(Number(process.argv[2]), '127.0.0.1');
