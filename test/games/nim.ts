import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';

/** The game behind test/packs/nim. While `holding` is set, actions wait until `release`. */
export async function startNim({ version = '1.2', pile = 100, port = 0, token = 'token-5f3a9c1e' } = {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port });
  await once(server, 'listening');
  const push = (frame) => server.clients.forEach((client) => client.send(JSON.stringify(frame)));
  const held = [];
  const nim = {
    port: server.address().port,
    state: { pile, die: 1, clock: 0 },
    frames: [],
    /** Every action that arrived. */
    actions: [],
    connections: 0,
    holding: false,
    refuseWith: undefined,
    push,
    change(part) {
      Object.assign(nim.state, part);
      push({ t: 'state', state: nim.state });
    },
    release() {
      nim.holding = false;
      for (const finish of held.splice(0)) finish();
    },
    drop: () => server.clients.forEach((client) => client.terminate()),
    close() {
      nim.drop();
      return new Promise((resolve) => server.close(resolve));
    },
    controls: () => nim.frames.filter(({ t }) => t === 'control').map(({ op }) => op),
  };
  const effects = {
    take: ({ n }) => ({ pile: nim.state.pile - n }),
    roll: () => ({ die: (nim.state.die % 6) + 1 }),
    sweep: () => ({ pile: 0 }),
    refill: () => ({ pile }),
  };
  server.on('connection', (socket) => {
    nim.connections++;
    socket.on('message', (data) => {
      const frame = JSON.parse(data.toString());
      const reply = (fields = {}) => socket.send(JSON.stringify({ rid: frame.rid, ...fields }));
      nim.frames.push(frame);
      if (frame.t === 'ping') reply({ t: 'pong' });
      if (frame.t === 'peek') reply({ text: `${nim.actions.length} moves` });
      if (frame.t === 'hello') {
        nim.change({});
        reply({ version, token });
      }
      if (!effects[frame.t]) return;
      nim.actions.push(frame);
      const finish = () => {
        if (nim.refuseWith) return reply(nim.refuseWith);
        nim.change(effects[frame.t](frame));
        reply();
      };
      if (nim.holding) held.push(finish);
      else finish();
    });
  });
  onTestFinished(nim.close);
  return nim;
}
