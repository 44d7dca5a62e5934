import { join } from 'node:path';
import { checker } from '../../core/schema/checker.ts';
import pinSchema from '../../schemas/pin.schema.json' with { type: 'json' };
import type { Pin } from '../../schemas/types/pin.js';
import { jsonNamesIn, writeAtomically } from '../storage/files.ts';
import { readHomeFile } from '../storage/home-files.ts';

const checkPin = checker(pinSchema);

export function pinFile(home: string, id: string): string {
  return join(home, 'pins', `${id}.json`);
}

export function readPin(home: string, id: string): Pin {
  const remedy = `Look at the pack's folder, then run gamehost trust ${id}; if the pack is gone, delete the file.`;
  return readHomeFile<Pin>(pinFile(home, id), (pin) => checkPin(pin).length === 0, remedy) ?? { format: 1 };
}

export function writePin(home: string, id: string, pin: Pin): void {
  writeAtomically(pinFile(home, id), `${JSON.stringify(pin, null, 2)}\n`);
}

/** The owner consents to this version; it serves once the pack's folder holds it. */
export function approve(home: string, id: string, hash: string): void {
  let pin: Pin;
  try {
    pin = readPin(home, id);
  } catch {
    // What a damaged pin allowed is not known, so this version alone is allowed.
    pin = { format: 1, hash };
  }
  writePin(home, id, { ...pin, approved: pin.hash === hash ? undefined : hash });
}

export function pinnedIds(home: string): string[] {
  return jsonNamesIn(join(home, 'pins'));
}
