import { closeSync, openSync, readSync } from 'node:fs';
import { LIMITS } from '../../../core/protocol/limits.ts';
import { lineSplitter } from '../../../core/util/lines.ts';

const LOOK_MS = 100;
const CHUNK_BYTES = 64 * 1024;

/** Makes a file, and hands on each line that another program adds to it. Gives the function that reads the rest and stops. */
export function followLines(path: string, heard: (line: string) => void): () => void {
  const file = openSync(path, 'w+');
  const split = lineSplitter(LIMITS.frameBytes, (line) => heard(line.toString()));
  const catchUp = () => {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      const bytes = readSync(file, chunk);
      if (bytes === 0) return;
      split(chunk.subarray(0, bytes));
    }
  };
  const timer = setInterval(catchUp, LOOK_MS);
  return () => {
    clearInterval(timer);
    catchUp();
    closeSync(file);
  };
}
