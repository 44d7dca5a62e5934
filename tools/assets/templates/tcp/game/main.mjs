// Stones over TCP. Run it with: node game/main.mjs PORT
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { answer } from './answer.mjs';

createServer((socket) => {
  createInterface({ input: socket })
    .on('line', (line) => socket.write(answer(line)))
    .on('error', () => {});
}).listen(Number(process.argv[2]), '127.0.0.1');
