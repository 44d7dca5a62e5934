import { join } from 'node:path';
import { seatFileName, seatOfFile } from '../../core/protocol/seat-name.ts';
import { isObject } from '../../core/util/json.ts';
import { jsonNamesIn, writeAtomically } from './files.ts';
import { readHomeFile } from './home-files.ts';

/** What a pack keeps in `ctx.secrets`: one private file for each seat. */

type Secrets = Record<string, string>;

const REMEDY = 'Restore it from a backup, or delete it; the seat then starts without the tokens that it had stored.';

function fileOf(home: string, seat: string): string {
  return join(home, 'secrets', `${seatFileName(seat)}.json`);
}

export function readSecrets(home: string, seat: string): Secrets {
  return readHomeFile<Secrets>(fileOf(home, seat), isObject, REMEDY) ?? {};
}

export function writeSecrets(home: string, seat: string, secrets: Secrets): void {
  writeAtomically(fileOf(home, seat), JSON.stringify(secrets), { mode: 0o600 });
}

export function seatsWithSecrets(home: string): string[] {
  return jsonNamesIn(join(home, 'secrets')).map(seatOfFile);
}
