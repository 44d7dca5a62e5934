import { join } from 'node:path';
import type { GameError } from '../../core/protocol/errors.ts';
import { checker } from '../../core/schema/checker.ts';
import { parseDocument } from '../../core/schema/documents.ts';
import loadsSchema from '../../schemas/loads.schema.json' with { type: 'json' };
import type { Loads } from '../../schemas/types/loads.js';
import { readIfPresent, writeAtomically } from '../storage/files.ts';

const checkLoads = checker(loadsSchema);
const FAILURES_KEPT = 8;

export function loadsFile(home: string, id: string): string {
  return join(home, 'loads', `${id}.json`);
}

/** Which versions of a pack have loaded or failed to. If the file is damaged, the host finds that out again. */
export function readLoads(home: string, id: string): Loads {
  try {
    const bytes = readIfPresent(loadsFile(home, id));
    return bytes ? parseDocument<Loads>(loadsFile(home, id), bytes, checkLoads) : { format: 1 };
  } catch {
    return { format: 1 };
  }
}

export function withResult(loads: Loads, hash: string, failure?: GameError): Loads {
  const others = loads.failed?.filter((earlier) => earlier.hash !== hash) ?? [];
  if (!failure) return { ...loads, loaded: hash, failed: others };
  return {
    ...loads,
    failed: [{ hash, code: failure.code, cause: failure.message }, ...others].slice(0, FAILURES_KEPT),
  };
}

export function writeLoads(home: string, id: string, loads: Loads): void {
  writeAtomically(loadsFile(home, id), `${JSON.stringify(loads, null, 2)}\n`);
}
