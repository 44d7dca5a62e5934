// Stones on stdin and stdout. The host starts it.
import { createInterface } from 'node:readline';
import { answer } from './answer.mjs';

for await (const line of createInterface({ input: process.stdin })) process.stdout.write(answer(line));
