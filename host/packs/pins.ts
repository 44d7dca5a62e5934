import { join } from 'node:path';
import { checker } from '../../core/schema/checker.ts';
import pinSchema from '../../schemas/pin.schema.json' with { type: 'json' };
import type { Pin } from '../../schemas/types/pin.js';
import { jsonNamesIn, writeAtomically } from '../storage/files.ts';
import { readHomeFile } from '../storage/home-files.ts';
import type { LockedPack } from './folder.ts';

const checkPin = checker(pinSchema);

export function pinFile(home: string, id: string): string {
  return join(home, 'pins', `${id}.json`);
}

export function readPin(home: string, id: string): Pin {
  const remedy = `Look at the pack's folder, then run gamehost trust ${id}; if the pack is gone, delete the file.`;
  const pin = readHomeFile<Pin>(pinFile(home, id), (read) => checkPin(read).length === 0, remedy) ?? { format: 2 };
  if (pin.format === 2) return pin;
  return { ...pin, format: 2, keepNode: [pin.hash, pin.previous, pin.approved].filter((hash) => hash !== undefined) };
}

export function pinIfSound(home: string, id: string): Pin | undefined {
  try {
    return readPin(home, id);
  } catch {
    return undefined;
  }
}

/** A version keeps what its owner gave it. */
export function asPinned<Pack extends LockedPack>(pack: Pack, pin: Pin | undefined): Pack {
  return pin?.keepNode?.includes(pack.hash) ? { ...pack, keepsNode: true } : pack;
}

export function writePin(home: string, id: string, pin: Pin): void {
  writeAtomically(pinFile(home, id), `${JSON.stringify(pin, null, 2)}\n`);
}

/** The owner consents to this version; it serves once the pack's folder holds it. */
export function approve(home: string, id: string, hash: string): void {
  // What a damaged pin allowed is not known, so this version alone is allowed.
  const pin = pinIfSound(home, id) ?? { format: 2, hash };
  writePin(home, id, { ...pin, approved: pin.hash === hash ? undefined : hash });
}

export function pinnedIds(home: string): string[] {
  return jsonNamesIn(join(home, 'pins'));
}
