import { expect, test } from 'vitest';
import { servePack } from '../../host/runner/serve.ts';

/** The runner's messages to the host, after a script has made one request. */
async function messagesOf(link) {
  const sent = [];
  const pack = { flows: { ask: (player) => player.request(link, { path: '/' }) } };
  const receive = servePack({ send: (message) => sent.push(message), load: () => pack, isIdle: () => true });
  receive({ id: 1, method: 'load', args: [{ settings: {}, mainLink: 'game' }] });
  receive({ id: 2, method: 'script', args: [1, 'ask', {}, {}] });
  await new Promise(setImmediate);
  return sent;
}

test('a script may ask a further link, and never the main one', async () => {
  expect(await messagesOf('model')).toContainEqual(expect.objectContaining({ method: 'request' }));
  for (const link of ['game', undefined]) {
    const sent = await messagesOf(link);
    expect(sent.filter(({ method }) => method)).toEqual([]);
    expect(sent.at(-1).result.failure.message).toContain('only through actions');
  }
});
