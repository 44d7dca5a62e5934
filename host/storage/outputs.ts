import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { writeUserFile } from './files.ts';

/** An option that names an output may replace or continue an earlier output of its kind, and no other file. */

export interface OutputKind {
  name: string;
  /** Whether a file that begins with these bytes is one. */
  fits: (start: Buffer) => boolean;
}

const START_BYTES = 4096;

const beginning = (name: string, pattern: RegExp): OutputKind => ({
  name,
  fits: (start) => pattern.test(start.toString('latin1')),
});

export const JUNIT_REPORT = beginning('a JUnit report of gamehost', /^<\?xml .*\s+<testsuites tests=/);
export const PICTURE = beginning('a picture', /^(\x89PNG|\xff\xd8\xff)/);
export const TRACE = beginning('a trace', /^\{"format":\d+,"at":/);
export const TRACE_FILE = 'trace.jsonl';

/** Cheap, so that it can also come before the work whose result would have nowhere to go. */
export function refuseOtherFile(path: string, { name, fits }: OutputKind): void {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new Error('it is a folder');
    if (stats?.isFile() && stats.size > 0 && !fits(startOf(path)))
      throw new Error(`it holds something other than ${name}; name another file, or delete that one`);
  } catch (error) {
    throw fault('BAD_FILE', `${path} cannot be written: ${messageOf(error)}`);
  }
}

export function writeOutput(path: string, content: string | Uint8Array, kind: OutputKind): void {
  refuseOtherFile(path, kind);
  writeUserFile(path, content);
}

function startOf(path: string): Buffer {
  const start = Buffer.alloc(START_BYTES);
  const file = openSync(path, 'r');
  try {
    return start.subarray(0, readSync(file, start));
  } finally {
    closeSync(file);
  }
}
