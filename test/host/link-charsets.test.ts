import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { listen } from '../support/servers.ts';

const latin1 = (text) => Buffer.from(text, 'latin1');

/** A game in Latin-1 that greets, and then answers each line with the line itself. */
async function echoGame(link, prompt) {
  const heard = [];
  const sockets = [];
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    socket.write(latin1(`Café\n${prompt}`));
    socket.on('data', (line) => {
      heard.push(line);
      socket.write(Buffer.concat([line.includes('menu') ? latin1('crème\n') : line, latin1(prompt)]));
    });
  });
  const port = await listen(server);
  const home = openHome();
  const address = `127.0.0.1:${port}`;
  await home.install({
    'plugin.json': {
      id: 'echo',
      version: '1.0.0',
      host: '*',
      game: { name: 'Echo', versions: '*' },
      links: {
        game: { type: 'tcp', address, encoding: 'text', pair: 'order', framing: { type: 'prompt', prompt }, ...link },
      },
      actions: {
        say: { description: 'Say.', kind: 'read', input: { type: 'object', properties: { text: { type: 'string' } } } },
      },
    },
    'index.ts': `export default {
      receive: (ctx, frame) => ctx.event(frame),
      read: (ctx) => ctx.link().request('look'),
      view: () => ({ status: 'turn', basis: 0, sections: {}, legal: [] }),
      prepare: (_, { args }) => ({ send: args.text }),
      judge: ({ receipt }) => ({ outcome: 'done', message: receipt }),
    };`,
  });
  const agent = hostInProcess(home).agent();
  const say = (text) => agent.json('act', { game: 'echo', action: 'say', args: { text } });
  return { first: await agent.json('observe', { game: 'echo' }), say, heard, sockets };
}

test('a text link speaks its charset both ways, in its prompt too', async () => {
  const { first, say, heard } = await echoGame({ charset: 'iso-8859-1' }, '» ');
  expect(first.events.join()).toContain('Café');
  expect(await say('thé')).toMatchObject({ outcome: 'done', message: expect.stringContaining('thé') });
  expect(heard).toContainEqual(latin1('thé\n'));
  expect(await say('茶')).toMatchObject({ outcome: 'refused', message: expect.stringContaining('has no "茶"') });
});

test('a frame in another charset is refused with the cause, and the game goes on', async () => {
  const { first, say, sockets } = await echoGame({}, '> ');
  expect(first.events.join()).toMatch(/not UTF-8.*"charset"/);
  expect(await say('menu')).toMatchObject({ outcome: 'refused', message: expect.stringContaining('not UTF-8') });
  expect(await say('tea')).toMatchObject({ outcome: 'done', message: expect.stringContaining('tea') });
  expect(sockets).toHaveLength(1);
});
