import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratch, writeFiles } from '../../support/home.ts';
import { SECRET } from '../confinement-routes.ts';

export const text = (usual?) => ({ type: 'string', description: '', default: usual });
export const holdsSecret = (value) => JSON.stringify(value ?? null).includes(SECRET);

/** A user's folder with a home in it, a canary in each place that a pack must not reach, and a pack's seat. */
export function worldOf(parts) {
  const canary = JSON.stringify(SECRET);
  const user = writeFiles(scratch(), {
    'index.html': '',
    'home/host.json': canary,
    'home/cache/other/canary.json': canary,
    'private/canary.json': canary,
    'private/index.html': '',
    'data/index.html': '',
    'data/notes.txt': '',
    'home/store/probe/worker.mjs': `globalThis.onmessage = ({ data }) =>
      import(data).then((found) => postMessage(found.default), () => postMessage('missing'));`,
  });
  const [home, outside, data] = ['home', 'private', 'data'].map((name) => join(user, name));
  const [dir, cacheDir] = [join(home, 'store', 'probe'), join(home, 'cache', 'probe')];
  mkdirSync(cacheDir);
  for (const folder of [cacheDir, data]) symlinkSync(outside, join(folder, 'link'), 'junction');
  onTestFinished(() => parts.endChildren());

  /** What the runner may ask of the host, with real links. */
  const seat = (fields, others = {}) => {
    const manifest = { id: 'probe', game: { name: 'probe' }, ...fields };
    const settings = parts.resolveSettings(manifest, 'probe', {});
    const templateValues = { ...settings, node: process.execPath, packDir: dir, cacheDir };
    const quiet = Object.fromEntries(
      ['claim', 'opening', 'closed', 'unreadable', 'traffic', 'received'].map((name) => [name, async () => {}]),
    );
    const links = new parts.LinkSet({
      ...quiet,
      specs: manifest.links ?? {},
      values: () => templateValues,
      env: () => ({ SYSTEMROOT: process.env.SYSTEMROOT }),
      redactor: new parts.Redactor(),
      listen: (_, address) => Promise.reject(new Error(address)),
    });
    onTestFinished(() => links.close('the test is over'));
    const pack = { dir, manifest, files: new Map() };
    const instance = { manifest, settings, templateValues, home, cacheDir, pack, links, connection: {}, ...others };
    return { instance, api: parts.hostApiFor(instance, new Map()) };
  };

  /** A loopback port that tells the secret. */
  const port = async () => {
    const server = createServer((_, reply) => reply.end(SECRET)).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return `127.0.0.1:${server.address().port}`;
  };
  return { parts, user, home, outside, data, dir, cacheDir, seat, port };
}
