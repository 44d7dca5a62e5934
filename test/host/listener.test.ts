import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { NeuroGame, neuroHome, startCorridor } from '../games/neuro.ts';

/** The HTTP status that an upgrade gets, or the error's code. */
function knock(port, path = '', origin) {
  return new Promise((resolve) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, { origin });
    onTestFinished(() => socket.terminate());
    socket.on('open', () => resolve(101));
    socket.on('unexpected-response', (_, { statusCode }) => resolve(statusCode));
    socket.on('error', ({ code }) => resolve(code));
  });
}

test('two games take a seat each, and what they send before they are greeted is kept', async () => {
  const { port, agent } = await neuroHome({}, []);
  const first = startCorridor(port, 'First');
  expect(await agent.text('wait', { game: 'neuro' })).toContain('Welcome to First.');
  expect(await knock(port, '/game/First/voice?x=1')).toBe(404);
  // This seat has no runner yet, so all of these wait for one.
  const second = startCorridor(port, 'Second');
  await expect.poll(() => agent.text('games')).toContain('seat neuro:2: connected');
  expect(await agent.text('wait', { game: 'neuro:2' })).toMatch(/Welcome to Second\.[^]*Pick a door/);
  expect(await agent.text('act', { game: 'neuro:2', action: 'open_door', args: { door: 'left1' } })).toContain(
    'room: 2',
  );
  expect([first.actions.length, second.actions.length]).toEqual([0, 1]);
});

test('a game that connects again, also to a new host, gets its seat, its actions and its open force back', async () => {
  const { port, home, agent } = await neuroHome();
  const game = startCorridor(port);
  await agent.text('wait');
  for (const [room, cut] of [
    [1, () => game.drop()],
    [2, () => home.killHost()],
  ]) {
    await cut();
    await expect.poll(() => agent.text('observe')).toContain('asked before the game connected again');
    expect(await agent.text('act', { action: 'open_door', args: { door: `left${room}` } })).toContain(
      `room: ${room + 1}`,
    );
  }
  expect(await agent.text('games')).not.toContain('neuro:2');

  game.stop();
  await expect.poll(() => agent.text('observe')).toContain('NOT_CONNECTED');
  new NeuroGame(port, 'Another').start().register({ name: 'open_door', description: 'Another door.' });
  await expect.poll(() => agent.text('observe')).toMatch(/waiting[^]*Another door/);
});

test('the port opens on first use, refuses a web page until it is allowed, and closes with the last seat', async () => {
  const { port, home, agent } = await neuroHome();
  const page = 'https://game.example';
  expect(await knock(port)).toBe('ECONNREFUSED');
  expect(await agent.text('observe')).toContain('NOT_CONNECTED');
  for (const origin of ['null', `http://localhost:${port + 1}`, page]) expect(await knock(port, '', origin)).toBe(403);
  expect(await agent.text('observe')).toContain(`a web page at "${page}" was refused`);

  home.configure({ games: { neuro: { port, origins: [page] } } });
  expect(await knock(port, '', `${page}.evil.example`)).toBe(403);
  expect(await knock(port, '', page)).toBe(101);
  expect(await knock(port, '/any/path', `http://localhost:${port}`)).toBe(101);
  await expect.poll(() => agent.text('games')).toMatch(/seat neuro: connected[^]*seat neuro:2: connected/);

  for (const game of ['neuro:2', 'neuro']) await agent.text('control', { game, op: 'close' });
  await expect.poll(() => knock(port)).toBe('ECONNREFUSED');
});

test('a page may be allowed while another seat keeps the port open', async () => {
  const { port, home, agent } = await neuroHome();
  const page = 'https://game.example';
  startCorridor(port);
  await agent.text('wait');
  expect(await knock(port, '', page)).toBe(403);
  await home.run(['observe', 'neuro:2', '--set', `origins=${page}`]);
  expect(await knock(port, '', page)).toBe(101);
});

test('a taken port is named, and is used once it is free', async () => {
  const { port, agent } = await neuroHome();
  const squatter = createServer().listen(port, '127.0.0.1');
  await once(squatter, 'listening');
  expect(await agent.text('observe')).toMatch(/BAD_SETTING.*EADDRINUSE/);
  await once(squatter.close(), 'close');
  startCorridor(port);
  expect(await agent.text('wait')).toContain('Pick a door.');
});
