// A game on HTTP that answers at once, in a process of its own. With ?busyMs= an action keeps it busy for that long.
import { createServer } from 'node:http';

let count = 0;
let readyAt = 0;
const now = () => performance.timeOrigin + performance.now();

const server = createServer((request, response) => {
  request.resume().on('end', () => {
    if (request.method === 'POST') {
      count++;
      readyAt = now() + Number(request.url.split('busyMs=')[1] ?? 0);
    }
    const state = { count, busy: now() < readyAt, readyAt };
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify(request.method === 'POST' ? { ok: true } : state));
  });
});
server.keepAliveTimeout = 600_000;
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
