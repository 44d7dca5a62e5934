import { join } from 'node:path';
import { seatFileName, seatOfFile } from '../../core/protocol/seat-name.ts';
import { isObject } from '../../core/util/json.ts';
import { namesIn } from '../storage/files.ts';
import { readHomeFile } from '../storage/home-files.ts';

/** What the keeper is told on its stdin. It holds secrets, so it is never stored. */
export interface Order {
  command: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  secrets: string[];
}

/** What the keeper stores when the game has ended. */
export interface Ending {
  /** exited: by itself, with code 0. stopped: on request. */
  state: 'exited' | 'crashed' | 'stopped';
  cause: string;
}

export type LaunchFiles = ReturnType<typeof filesIn>;

/** A keeper and the hosts that come and go while it runs share nothing but these files. */
export function filesIn(dir: string) {
  return {
    dir,
    /** Held for as long as the keeper runs. */
    lock: join(dir, 'keeper.lock'),
    /** The keeper's and the game's pid, until the launch is forgotten. */
    started: join(dir, 'started.json'),
    ending: join(dir, 'ending.json'),
    /** Its presence asks the keeper to stop the game. */
    stop: join(dir, 'stop'),
    log: join(dir, 'game.log'),
    olderLog: join(dir, 'game.log.1'),
  };
}

export function launchFiles(home: string, seat: string): LaunchFiles {
  return filesIn(join(home, 'launches', seatFileName(seat)));
}

/** What the keeper has stored of a launch. */
export function readLaunch(files: LaunchFiles): { started?: { pid?: number; at?: number }; ending?: Ending } {
  const remedy = 'Delete it, or launch the game again.';
  const isEnding = (value: unknown) =>
    isObject(value) && typeof value.state === 'string' && typeof value.cause === 'string';
  return {
    started: readHomeFile(files.started, isObject, remedy),
    ending: readHomeFile(files.ending, isEnding, remedy),
  };
}

/** Every seat that was ever launched in this home. */
export function launchedSeats(home: string): string[] {
  return namesIn(join(home, 'launches')).map(seatOfFile);
}
