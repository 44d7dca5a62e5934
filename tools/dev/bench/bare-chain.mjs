// The least that a durable act can cost: gamehost's three processes, three requests and two syncs, with nothing else.
// It checks, judges and renders nothing, keeps no history, and uses no MCP library.
import { fork } from 'node:child_process';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';

const [url, ledgerFile, role = 'relay'] = process.argv.slice(2);
const start = (next, stdio) => fork(import.meta.filename, [url, ledgerFile, next], { stdio: [...stdio, 'ipc'] });
const agent = new Agent({ keepAlive: true });

function ask(body) {
  return new Promise((resolve, reject) => {
    const call = request(url, { agent, method: body ? 'POST' : 'GET' }, (response) => {
      let text = '';
      response.on('data', (chunk) => (text += chunk)).on('end', () => resolve(text));
    });
    call.on('error', reject).end(body);
  });
}

function relay() {
  const child = start('host', ['pipe', 'pipe', 'inherit']);
  process.stdin.pipe(child.stdin);
  child.stdout.pipe(process.stdout);
}

async function host() {
  const { DatabaseSync } = await import('@photostructure/sqlite');
  const db = new DatabaseSync(ledgerFile);
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (entry TEXT)');
  const insert = db.prepare('INSERT INTO log VALUES (?)');
  const child = start('runner', ['ignore', 'ignore', 'inherit']);
  const read = () => ask().then((state) => new Promise((resolve) => child.once('message', resolve).send(state)));
  const act = async () => {
    insert.run(await read());
    await ask('{"n":1}');
    const text = await read();
    insert.run(text);
    return { content: [{ type: 'text', text }] };
  };
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method } = JSON.parse(line);
    const result = method === 'tools/call' ? await act() : {};
    if (id !== undefined) process.stdout.write(`${JSON.stringify({ id, result })}\n`);
  }
  db.close();
}

function runner() {
  process.on('message', (state) => process.send(state));
}

process.on('disconnect', () => process.exit());
await { relay, host, runner }[role]();
