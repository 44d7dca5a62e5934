import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { ConfigFile } from './config.ts';
import { Ledger } from './ledger.ts';
import { openLog, type Log } from './log.ts';
import { Registry } from './packs/registry.ts';
import { watchFolders } from './packs/watcher.ts';
import { Redactor } from './redactor.ts';
import { Seats } from './seats/seats.ts';

/** The parts of a running host that handlers and doors work with. */
export interface Services {
  home: string;
  config: ConfigFile;
  redactor: Redactor;
  log: Log;
  ledger: Ledger;
  registry: Registry;
  seats: Seats;
  /** Run when the host stops, after its seats are closed. */
  onStop: Set<() => unknown>;
}

const SWEEP_DELAY_MS = 1_000;

export function openServices(home: string): Services {
  const redactor = new Redactor();
  const ledger = new Ledger(home, redactor);
  const log = openLog(home, redactor);
  const config = new ConfigFile(home);
  const folders = [join(home, 'games'), join(home, 'pins')];
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  const registry = new Registry(home, log);
  const seats = new Seats({ home, config, ledger, registry, redactor, log });
  const failed = (error: unknown) => log.error(messageOf(error));

  const sweep = setTimeout(() => {
    try {
      registry.sweep(seats.all().map(({ session }) => session.pack.hash));
    } catch (error) {
      failed(error);
    }
  }, SWEEP_DELAY_MS).unref();
  registry.on('changed', (_, pack) => void (pack ? seats.swap(pack) : Promise.resolve()).then(() => sweep.refresh()));

  const watcher = watchFolders(
    folders,
    (names) => registry.touched(new Set([...names].flatMap((name) => [name, name.replace(/\.json$/, '')]))),
    failed,
  );
  // Whatever changed while the watcher was starting would otherwise go unseen.
  watcher.ready.then(() => registry.refresh(registry.loadedFromHome())).catch(failed);
  log.info('host started');
  return { home, config, redactor, log, ledger, registry, seats, onStop: new Set([() => watcher.close()]) };
}
