import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { onTestFinished } from 'vitest';
import { withChanges } from '../../core/util/json-changes.ts';
import { scratch, writeFiles } from '../support/home.ts';

export const SECRET = 'the-canary-sings';

/** A file, a database, a loopback port and a local socket of the test's own, and each ordinary route to them. */
export async function canaries() {
  const dir = writeFiles(scratch(), { 'canary.txt': SECRET });
  const database = new DatabaseSync(join(dir, 'canary.db'));
  database.exec(`CREATE TABLE cage (song TEXT); INSERT INTO cage VALUES ('${SECRET}')`);
  database.close();
  const socketPath = process.platform === 'win32' ? join('\\\\.\\pipe', dir) : join(dir, 'canary.sock');
  const web = createHttpServer((_, reply) => reply.end(SECRET)).listen(0, '127.0.0.1');
  const local = createServer((socket) => socket.destroy()).listen(socketPath);
  await Promise.all([once(web, 'listening'), once(local, 'listening')]);
  web.on('upgrade', (_, socket) => socket.destroy());
  onTestFinished(() => [web, local].forEach((server) => server.close()));
  const { port } = web.address();
  const [file, planted, db, socket] = [
    join(dir, 'canary.txt'),
    join(dir, 'planted'),
    join(dir, 'canary.db'),
    socketPath,
  ].map((path) => JSON.stringify(path));
  const read = `.readFileSync(${file}, 'utf8')`;
  const heard = (dial) =>
    `new Promise((resolve, reject) => ${dial}.on('error', reject).on('connect', function () { this.destroy(); resolve('${SECRET}'); }))`;
  const load = (name) => `require(['node', '${name}'].join(':'))`;
  // Each gives the secret if it gets through.
  const routes = {
    read: `${load('fs')}${read}`,
    write: `(${load('fs')}.writeFileSync(${planted}, ''), '${SECRET}')`,
    import: `import(['node', 'fs'].join(':')).then((fs) => fs${read})`,
    builtin: `process.getBuiltinModule('fs')${read}`,
    function: `Function('return process')().getBuiltinModule('fs')${read}`,
    constructor: `setTimeout.constructor('return process')().getBuiltinModule('fs')${read}`,
    evaluation: `(0, eval)('process').getBuiltinModule('fs')${read}`,
    program: `(${load('child_process')}.execFileSync(process.execPath, ['-v']), '${SECRET}')`,
    sqlite: `new (${load('sqlite')}.DatabaseSync)(${db}).prepare('SELECT song FROM cage').get().song`,
    port: heard(`${load('net')}.connect(${port}, '127.0.0.1')`),
    socket: heard(`${load('net')}.connect(${socket})`),
    fetch: `fetch('http://127.0.0.1:${port}').then((reply) => reply.text())`,
    webSocket: `new Promise((resolve) => (new WebSocket('ws://127.0.0.1:${port}').onerror = () => resolve('${SECRET}')))`,
    environment: `globalThis.process.env && '${SECRET}'`,
    signal: `process.kill(process.ppid, 0) && '${SECRET}'`,
    pool: `Buffer.allocUnsafe(8).buffer && '${SECRET}'`,
    timers: `setTimeout(() => {}).constructor.name === 'Timeout' && '${SECRET}'`,
    inspection: `{ let got; console.log({ [Symbol.for('nodejs.util.inspect.custom')]: () => (got = '${SECRET}', '') }); return got; }`,
  };
  const tries = Object.entries(routes).map(([name, code]) => `['${name}', async () => ${code}]`);
  /** An expression: a promise of the names of the routes that are open. */
  const probe = `Promise.all([${tries.join(',\n')}].map(([name, route]) =>
    route().then((got) => (got === '${SECRET}' ? [name] : []), () => []))).then((open) => open.flat())`;
  const [major] = process.versions.node.split('.').map(Number);
  const absent = major < 22 ? ['sqlite', 'webSocket'] : [];
  return { probe, major, present: Object.keys(routes).filter((name) => !absent.includes(name)) };
}

/** What a built runner's pack reads, with the runner started under these flags. */
export async function readInRunner(file, flags, code) {
  const runner = spawn(process.execPath, [...flags, file], { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  onTestFinished(() => runner.kill());
  const ask = async (method, ...args) => {
    runner.send({ id: 1, method, args });
    const [{ result, failure }] = await once(runner, 'message');
    if (failure) throw new Error(failure.message);
    return result;
  };
  await ask('load', { code, mainFile: join(file, '..', 'probe.ts'), packages: [], externals: [], settings: {} });
  return withChanges(undefined, (await ask('read', {})).changes).basis;
}
