import process from 'node:process';
import { createInterface } from 'node:readline';
import { constants, createContext } from 'node:vm';
import { MessageChannel, moveMessagePortToContext, receiveMessageOnPort } from 'node:worker_threads';
import { endow } from '../../runner/confined/globals.ts';
import { lockDown } from '../../runner/confined/lock-down.ts';
import { Modules } from './modules.ts';

/** The far end of a worker link: ES modules in a context of their own, behind lines of JSON. */

const [main = '', packDir = '', folder = ''] = process.argv.slice(2);

// A context whose globals are another object's would make each use of `Math` slow.
const context = createContext(constants.DONT_CONTEXTIFY, { codeGeneration: { strings: false } });
const globals = context as { JSON: JSON; onmessage?: (event: { data: unknown }) => void };
// A copy must be made of the context's own arrays and objects, or `instanceof` would deny it.
const { port1: entrance, port2 } = new MessageChannel();
const exit = moveMessagePortToContext(port2, context);
endow(context, 'stderr');
Object.assign(context, {
  postMessage: (frame: unknown) => void process.stdout.write(`${JSON.stringify(frame)}\n`),
  structuredClone(value: unknown): unknown {
    entrance.postMessage(value, []);
    return receiveMessageOnPort(exit)?.message;
  },
});
// The globals are this realm's objects, and would lead to its `Function`.
lockDown();

const started = new Modules(context, folder).run(packDir, main);
createInterface({ input: process.stdin })
  .on('line', (line) => void started.then(() => globals.onmessage?.({ data: globals.JSON.parse(line) })))
  .on('close', () => process.exit());
