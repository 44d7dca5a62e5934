// A stand-in console game for the dial pack. It notes in its folder what it was given, and saves at Ctrl+C.
const { spawn } = require('node:child_process');
const { appendFileSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');
const { json } = require('node:stream/consumers');

const [port, folder, ...args] = process.argv.slice(2);
const state = { position: 0, turns: 0 };
// With no console and no window, it ends only if it is killed.
const helper = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true, stdio: 'ignore' });
writeFileSync(join(folder, 'started.json'), JSON.stringify({ pids: [process.pid, helper.pid], args }));

process.on('SIGINT', () => {
  writeFileSync(join(folder, 'saved.json'), JSON.stringify(state));
  process.exit();
});

async function answer(request, response) {
  if (request.url === '/turn') {
    const { by } = await json(request);
    appendFileSync(join(folder, 'turns'), `${by};`);
    // A turn by nothing is never answered.
    if (by === 0) return;
    state.position += by;
    state.turns++;
  }
  response.setHeader('content-type', 'application/json').end(JSON.stringify({ version: '2.0.0', ...state }));
}

createServer((request, response) => void answer(request, response)).listen(port, '127.0.0.1');
