import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { writeFiles } from '../../support/home.ts';
import { startStardew } from '../stardew.ts';

/** The pack's tests mean something only while the stand-in is as strict as the mod. */

const TOKEN = { Authorization: 'Bearer a-token' };

function dial({ port }, headers) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`, { headers });
  onTestFinished(() => socket.terminate());
  return once(socket, 'open').then(() => socket);
}

async function connect(options = {}) {
  const game = await startStardew(options);
  writeFiles(game.dataDir, { 'credentials.json': { modToken: 'a-token' } });
  const socket = await dial(game, TOKEN);
  let count = 0;
  const send = async (command, args = {}, envelope = {}) => {
    socket.send(JSON.stringify({ requestId: `q${++count}`, command, args, ...envelope }));
    return JSON.parse((await once(socket, 'message'))[0]);
  };
  const codeOf = async (...request) => (await send(...request)).error?.code;
  return { game, socket, send, codeOf };
}

test('refuses an upgrade as the mod does', async () => {
  const game = await startStardew();
  await expect(dial(game, TOKEN)).rejects.toThrow('503');
  writeFiles(game.dataDir, { 'credentials.json': { modToken: 'a-token' } });
  await expect(dial(game, { Authorization: 'bearer a-token' })).rejects.toThrow('401');
  await expect(dial(game, { ...TOKEN, Origin: 'http://127.0.0.1' })).rejects.toThrow('403');
  for (let open = 0; open < 4; open++) await dial(game, TOKEN);
  await expect(dial(game, TOKEN)).rejects.toThrow('429');
});

test('checks handshake, arguments, epoch and ids, and calls a refusal while running unknown', async () => {
  const { game, socket, send, codeOf } = await connect();
  expect(await codeOf('snapshot')).toBe('PROTOCOL_MISMATCH');
  await send('hello');
  expect(await codeOf('snapshot', { radius: null })).toBe('INVALID_ARGUMENT');
  expect(await codeOf('snapshot', { includeTiles: true })).toBe('INVALID_ARGUMENT');
  expect(await codeOf('select', { slot: 1 }, { actionId: 'a' })).toBe('CONTROL_REQUIRED');
  const { epoch } = await send('control', { operation: 'acquire' });
  expect(await codeOf('control', { operation: 'acquire' })).toBe('CONTROL_BUSY');
  expect(await codeOf('select', { slot: 1 }, { actionId: 'a', epoch: epoch - 1 })).toBe('CONTROL_EXPIRED');
  for (const _ of [1, 2]) await send('craft', { recipe: 'Wood Fence', count: 1 }, { actionId: 'a', epoch });
  expect(game.mod.world.bag[6].count).toBe(88);
  expect(await codeOf('select', { slot: 1 }, { actionId: 'a', epoch })).toBe('IDEMPOTENCY_CONFLICT');

  const { entities, control } = (await send('snapshot')).result;
  const target = entities[0].ref;
  expect(control).toMatchObject({ ready: false, blockedBy: ['menu'] });
  const far = await send('use', { target }, { actionId: 'b', epoch });
  expect(far).toMatchObject({ status: 'unknown', error: { code: 'OUT_OF_REACH', effectKnown: false } });
  for (let more = 0; more < 15; more++) await send('snapshot');
  expect(await codeOf('inspect', { target })).toBeUndefined();
  await send('snapshot');
  expect(await codeOf('inspect', { target })).toBe('STALE_REF');

  game.mod.returnToTitle();
  expect(await codeOf('saves')).toBe('PROTOCOL_MISMATCH');
  socket.send(JSON.stringify({ requestId: 'last', command: 'hello', args: {}, epoch: null }));
  await expect.poll(() => game.killed).toBe(1);
  expect(socket.readyState).toBe(WebSocket.OPEN);
});

test('lets go of a silent client, and pauses', async () => {
  const { game, send } = await connect({ linkTimeoutSeconds: 0.2 });
  await send('hello');
  await send('control', { operation: 'acquire' });
  await expect.poll(() => game.mod.rises).toEqual(['reset', 'acquire', 'silence']);
  expect(game.mod.isPaused).toBe(true);
});
