import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** The game behind test/packs/dial. It says ok at once, shows the old state for two reads, then moves a step per read. */
export async function startDial({ version = '2.1.0.77', port = 0 } = {}) {
  const dial = {
    state: { position: 0, turns: 0, moving: false },
    posts: [],
    reads: 0,
    failReads: 0,
    frozen: false,
    answer: [200, { ok: true }],
  };
  let script = [];
  const server = createServer((request, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.url === '/version') return reply(200, { version });
    if (request.method === 'GET') {
      dial.reads++;
      if (dial.failReads > 0 && dial.failReads--) return reply(500, {});
      if (!dial.frozen) Object.assign(dial.state, script.shift());
      return reply(200, dial.state);
    }
    void json(request).then((args) => {
      dial.posts.push(args);
      const { position, turns } = dial.state;
      if (dial.answer[1].ok)
        script = [
          {},
          {},
          { moving: true, turns: turns + 1 },
          { position: position + args.by / 2 },
          { position: position + args.by, moving: false },
        ];
      dial.onPost?.();
      reply(...dial.answer);
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  dial.port = server.address().port;
  dial.url = `http://127.0.0.1:${dial.port}/`;
  dial.close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  onTestFinished(dial.close);
  return dial;
}
