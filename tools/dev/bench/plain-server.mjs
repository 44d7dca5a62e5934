// The baseline: a bridge written the usual way, with the SDK's McpServer, unbundled, and ten tools that return the game's JSON.
// Given a ledger, its action makes six durable commits, as the most careful of the bridges that gamehost replaces does.
import { Agent, request } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const [url, ledgerFile] = process.argv.slice(2);
const agent = new Agent({ keepAlive: true });

function ask(body) {
  return new Promise((resolve, reject) => {
    const call = request(url, { agent, method: body ? 'POST' : 'GET' }, (response) => {
      let text = '';
      response.on('data', (chunk) => (text += chunk)).on('end', () => resolve({ content: [{ type: 'text', text }] }));
    });
    call.on('error', reject).end(body && JSON.stringify(body));
  });
}

async function openLedger() {
  const { DatabaseSync } = await import('@photostructure/sqlite');
  const db = new DatabaseSync(ledgerFile);
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE IF NOT EXISTS log (entry TEXT)');
  return { db, insert: db.prepare('INSERT INTO log VALUES (?)') };
}

let ledger;
const server = new McpServer({ name: 'plain', version: '1.0.0' });
server.registerTool('state', { description: 'Read the state of the game.' }, () => ask());
for (const name of ['add', 'move', 'buy', 'sell', 'use', 'talk', 'rest', 'load', 'quit']) {
  const inputSchema = { n: z.number().int(), note: z.string().optional() };
  server.registerTool(name, { description: `Take the action ${name}.`, inputSchema }, async (args) => {
    if (!ledgerFile) return ask(args);
    ledger ??= await openLedger();
    for (const step of ['intent', 'event', 'session']) ledger.insert.run(JSON.stringify({ step, args }));
    const result = await ask(args);
    for (const step of ['receipt', 'event', 'session']) ledger.insert.run(JSON.stringify({ step, result }));
    return result;
  });
}
await server.connect(new StdioServerTransport());
