import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { BUILD } from '../core/protocol/wire.ts';
import { builtFile } from './paths.ts';
import { writeAtomically } from './storage/files.ts';

/**
 * Runs the host's bundle with the bytecode that an earlier host has left beside it, which halves the time to load.
 * Node has such a cache of its own only from version 22.
 */

/** By then a host has compiled what a first call needs. */
const KEEP_AFTER_MS = 2_000;

const filename = builtFile('host-main.cjs');
const cacheFile = builtFile(`host-${BUILD.builtAt}-${process.version}-${process.platform}-${process.arch}.code`);

/** An installation that cannot be written to does without. */
function ifPossible<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const script = new Script(readFileSync(filename, 'latin1'), {
  filename,
  cachedData: ifPossible(() => readFileSync(cacheFile)),
});
const keep = () => writeAtomically(cacheFile, script.createCachedData(), { shared: true });
if (script.cachedDataRejected !== false) setTimeout(() => ifPossible(keep), KEEP_AFTER_MS).unref();
(script.runInThisContext() as (...given: unknown[]) => void)(require, filename, dirname(filename));
