import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readFlow } from '../../core/flows/flow.ts';
import { asGameError, fault } from '../../core/protocol/errors.ts';
import { packIdOf } from '../../core/protocol/seat-name.ts';
import { findingText } from '../../core/schema/documents.ts';
import { readRecord, tokenNames } from '../../host/doors/http/tokens.ts';
import { launchedSeats, launchFiles, readLaunch } from '../../host/launch/folder.ts';
import { problem, type Diagnosis } from '../../host/operations/doctor/diagnosis.ts';
import { homeFlowsDir, sourceAt } from '../../host/packs/flow-files.ts';
import { pinnedIds, readPin } from '../../host/packs/pins.ts';
import { loadFromStore } from '../../host/packs/store.ts';
import { jsonNamesIn, namesIn } from '../../host/storage/files.ts';
import { readSecrets, seatsWithSecrets } from '../../host/storage/pack-secrets.ts';
import { Backups } from '../connect/mods/backups.ts';

const FOLDERS = [
  'cache',
  'flows',
  'games',
  'launches',
  'logs',
  'mod-backups',
  'pins',
  'removed',
  'secrets',
  'store',
  'tokens',
];

/** Reads each file of the home as its user would. The config and the ledger have checks of their own. */
export function checkFiles(home: string, game?: string): Diagnosis[] {
  const found: Diagnosis[] = [];
  const attempt = (read: () => unknown, seat?: string) => {
    try {
      read();
    } catch (error) {
      const { code, message, detail } = asGameError(error);
      const fix = typeof detail.remedy === 'string' ? detail.remedy : 'Correct that, or move it out of the home.';
      found.push({ ...problem('files', message.replace(` ${fix}`, ''), fix), code, game: seat });
    }
  };
  const forEach = (seats: () => string[], read: (seat: string) => unknown) =>
    attempt(() => {
      for (const seat of seats()) if (!game || packIdOf(seat) === packIdOf(game)) attempt(() => read(seat), seat);
    });

  for (const path of FOLDERS.map((name) => join(home, name)))
    if (existsSync(path) && !statSync(path).isDirectory())
      found.push(problem('files', `${path} should be a folder.`, 'Move it out of the home.'));
  attempt(() => tokenNames(home).forEach((name) => attempt(() => readRecord(home, name))));
  forEach(
    () => seatsWithSecrets(home),
    (seat) => readSecrets(home, seat),
  );
  forEach(
    () => launchedSeats(home),
    (seat) => readLaunch(launchFiles(home, seat)),
  );
  forEach(
    () => namesIn(join(home, 'mod-backups')),
    (id) => new Backups(home, id).all(),
  );
  forEach(
    () => pinnedIds(home),
    (id) => {
      const { previous } = readPin(home, id);
      if (previous) loadFromStore(home, previous);
    },
  );
  forEach(
    () => namesIn(join(home, 'flows')),
    (id) => {
      const dir = homeFlowsDir(home, id);
      for (const name of jsonNamesIn(dir)) attempt(() => refuseFaultyFlow(join(dir, `${name}.json`)), id);
    },
  );
  return found;
}

function refuseFaultyFlow(file: string): void {
  const [finding] = readFlow(sourceAt(file, 'home')).findings;
  if (finding) throw fault('BAD_FILE', findingText(finding));
}
