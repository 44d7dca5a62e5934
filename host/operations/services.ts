import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/protocol/errors.ts';
import { Registry } from '../packs/registry.ts';
import type { RunnerPlace } from '../runner/place.ts';
import { noteViewer } from '../seats/privacy.ts';
import { Seats } from '../seats/seats.ts';
import { ConfigFile } from '../storage/config.ts';
import { Ledger } from '../storage/ledger.ts';
import { openLog, type Log } from '../storage/log.ts';
import { Redactor } from '../storage/redactor.ts';
import { CallFeed } from './calls.ts';
import { Photographer } from './pictures/photographer.ts';

/** The parts of a running host that handlers and doors work with. */
export interface Services {
  home: string;
  /** Throws once this host no longer has its home. */
  confirmHome: () => void;
  config: ConfigFile;
  redactor: Redactor;
  log: Log;
  ledger: Ledger;
  registry: Registry;
  seats: Seats;
  calls: CallFeed;
  photographer: Photographer;
  /** Run when the host stops, after its seats are closed. */
  onStop: Set<() => unknown>;
}

const SWEEP_DELAY_MS = 1_000;
/** The watcher's first scan grows with the number of packs, so the call that started the host goes first. */
const WATCH_DELAY_MS = 400;

/** What a host stands on. A test or an evaluation may give it a ledger in memory, and run packs in its own process. */
export interface Footing {
  home: string;
  confirmHome?: () => void;
  ledger?: Ledger;
  log?: Log;
  place?: RunnerPlace;
}

export function openServices(footing: Footing): Services {
  const { home, confirmHome = () => {}, ledger = Ledger.open(home), place } = footing;
  const redactor = new Redactor();
  const log = footing.log ?? openLog(home, redactor);
  const config = new ConfigFile(home);
  ledger.matches.oldBytesLimit = () => config.last.historyMb * 2 ** 20;
  const folders = [join(home, 'games'), join(home, 'pins')];
  const registry = new Registry(home, log, config);
  const seats = new Seats({ home, confirmHome, config, ledger, registry, redactor, log, place });
  const failed = (error: unknown) => log.error(messageOf(error));
  try {
    for (const folder of folders) mkdirSync(folder, { recursive: true });
  } catch (error) {
    // A takeover needs neither, and must get through on a full disk.
    failed(error);
  }

  const sweep = setTimeout(() => {
    try {
      registry.sweep(seats.all().flatMap(({ instance }) => instance.hashesInUse));
    } catch (error) {
      failed(error);
    }
  }, SWEEP_DELAY_MS).unref();
  registry.on('changed', (id, pack, newerFailed) => {
    // A seat that takes the new version shows whether it loads; with none, it is tried alone.
    const follow = async () => {
      if (!pack) return;
      await seats.swap(pack, newerFailed);
      await registry.settling(id);
    };
    follow().then(() => sweep.refresh(), failed);
  });

  const onStop = new Set<() => unknown>();
  const watch = async () => {
    const { watchFolders } = await import('../packs/watcher.ts');
    const touched = (names: Set<string>) =>
      registry.touched(new Set([...names].flatMap((name) => [name, name.replace(/\.json$/, '')])));
    const watcher = watchFolders(folders, touched, failed);
    onStop.add(() => watcher.close());
    await watcher.ready;
    registry.catchUp();
  };
  const watching = setTimeout(() => void watch().catch(failed), WATCH_DELAY_MS).unref();
  onStop.add(() => [sweep, watching].forEach(clearTimeout));
  const calls = new CallFeed();
  // The action that starts or joins a match between seats makes its caller a player there.
  calls.on('answered', ({ client, op, reply: { body } }) => {
    const open = (op === 'act' || op === 'flow') && body.rev !== undefined && seats.find(body.game ?? '');
    try {
      if (open) noteViewer(open, client);
    } catch (error) {
      failed(error);
    }
  });
  const photographer = new Photographer({ home, confirmHome, seats, ledger, log }, ledger.matches.oldBytesLimit);
  calls.on('answered', (call) => photographer.hear(call));
  onStop.add(() => photographer.store.written());
  log.info('host started');
  return { home, confirmHome, config, redactor, log, ledger, registry, seats, calls, photographer, onStop };
}
