import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { CARDS, makeCard, Refusal, showCard } from './spire/content.ts';
import { World } from './spire/world.ts';

function wiki(query) {
  if (!query?.trim()) return [400, { error: 'query is required' }];
  const found = Object.keys(CARDS).filter((id) =>
    `${id} ${CARDS[id].name}`.toLowerCase().includes(query.toLowerCase()),
  );
  const results = found.map((id) => {
    const [base, upgraded] = [id, `${id}+`].map((spec) => showCard(makeCard(spec), 0));
    return { item_type: 'card', id, name: base.name, score: 850, rarity: base.rarity, type: base.type, base, upgraded };
  });
  return [200, { status: 'ok', query, results }];
}

function compendium({ menu, runs }) {
  const run = {
    run_id: `modded:profile1:${runs}`,
    seed: 'SEED',
    save_path: '/home/someone/76561190000000000/run.save',
  };
  return [200, { profile_id: 1, current_run: menu ? null : run, sections: {} }];
}

function act(spire, raw) {
  let body;
  try {
    body = JSON.parse(raw);
  } catch {
    return [400, { error: 'Invalid JSON' }];
  }
  if (typeof body?.action !== 'string') return [400, { error: "Missing 'action' field" }];
  spire.posts.push(body);
  try {
    spire.world.act(body);
    return [200, { status: 'ok', message: `Doing ${body.action}` }];
  } catch (error) {
    spire.refusals.push(`${raw}: ${error.message}`);
    return error instanceof Refusal
      ? [200, { status: 'error', error: error.message }]
      : [500, { error: error.message }];
  }
}

function answer(spire, { method, url, headers }, raw) {
  const { world } = spire;
  const { pathname, searchParams } = new URL(url, 'http://localhost');
  if (world.patched && headers.origin) return [403, { error: 'Browser requests are not allowed' }];
  if (world.patched && method === 'POST' && !headers['content-type']?.startsWith('application/json'))
    return [415, { error: 'Content type must be application/json' }];
  if (pathname === '/') return [200, { message: 'Hello from STS2 MCP v0.4.0', status: 'ok' }];
  if (pathname === '/api/v1/wiki') return wiki(searchParams.get('query'));
  if (pathname === '/api/v1/compendium') return compendium(world);
  if (pathname !== '/api/v1/singleplayer') return [404, { error: 'Not found' }];
  if (method === 'POST') return spire.onPost?.(raw) ?? act(spire, raw);
  if (method !== 'GET') return [405, { error: 'Method not allowed' }];
  spire.reads++;
  return spire.onRead?.() ?? [200, world.read()];
}

/**
 * A stand-in for Slay the Spire 2 with the STS2MCP mod, stock or `patched`, at its main menu. Point the pack at it
 * with `settings`. `onRead` and `onPost` may return a `[status, body]` to answer with instead.
 */
export async function startSpire({ patched = false, beatMs = 5, seed = 1, port = 0 } = {}) {
  const world = new World({ patched, beatMs, seed });
  const server = createServer((request, response) => {
    void text(request).then((raw) => {
      const [status, body] = answer(spire, request, raw);
      const cors = world.patched ? {} : { 'access-control-allow-origin': '*' };
      response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...cors });
      response.end(JSON.stringify(body, null, 2));
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/api/v1/singleplayer`;
  const spire = {
    world,
    url,
    /** Its animations are short, so the pack need not wait as long as it does for the game's. */
    settings: { url, quiet_ms: 6 * beatMs },
    posts: [],
    refusals: [],
    reads: 0,
    onRead: undefined,
    onPost: undefined,

    /** Puts a new run into a room: Monster, Elite, Boss, Ancient, Event, Shop, FakeMerchant, RestSite or Treasure. */
    stage(room, { fight, ...player } = {}) {
      world.holdAt = world.popup = undefined;
      world.now(world.embark());
      Object.assign(world, player);
      world.now(world.enter(room, fight));
      spire.posts.length = spire.refusals.length = 0;
    },

    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
  return spire;
}
