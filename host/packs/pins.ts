import { join } from 'node:path';
import { checker } from '../../core/schema/checker.ts';
import { parseDocument } from '../../core/schema/documents.ts';
import pinSchema from '../../schemas/pin.schema.json' with { type: 'json' };
import type { Pin } from '../../schemas/types/pin.js';
import { namesIn, readIfPresent, writeAtomically } from '../storage/files.ts';

const checkPin = checker(pinSchema);

export function pinFile(home: string, id: string): string {
  return join(home, 'pins', `${id}.json`);
}

export function readPin(home: string, id: string): Pin {
  const bytes = readIfPresent(pinFile(home, id));
  return bytes ? parseDocument<Pin>(pinFile(home, id), bytes, checkPin) : { format: 1 };
}

export function writePin(home: string, id: string, pin: Pin): void {
  writeAtomically(pinFile(home, id), `${JSON.stringify(pin, null, 2)}\n`);
}

/** The owner consents to this version; it serves once the pack's folder holds it. */
export function approve(home: string, id: string, hash: string): void {
  const pin = readPin(home, id);
  writePin(home, id, { ...pin, approved: pin.hash === hash ? undefined : hash });
}

export function pinnedIds(home: string): string[] {
  return namesIn(join(home, 'pins')).flatMap((name) => (name.endsWith('.json') ? name.slice(0, -'.json'.length) : []));
}
