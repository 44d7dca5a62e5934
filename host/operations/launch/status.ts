import { packIdOf } from '../../../core/protocol/seat-name.ts';
import { quote } from '../../../core/util/text.ts';
import { launchedSeats, launchFiles } from '../../launch/folder.ts';
import { logTail } from '../../launch/game-log.ts';
import { launchState, type LaunchState } from '../../launch/launched.ts';
import type { Services } from '../services.ts';

export interface LaunchStatus extends LaunchState {
  seat: string;
  /** The last lines of a crashed game's output. */
  log?: string[];
  /** Enough of them to hold a stack with its error. */
  longLog?: string[];
}

const LONG_LOG_LINES = 40;

export function launchStatuses({ home, seats }: Services, packId: string): LaunchStatus[] {
  return launchedSeats(home)
    .filter((seat) => packIdOf(seat) === packId)
    .flatMap((seat) => {
      const files = launchFiles(home, seat);
      const state = launchState(files);
      const tail = (lines?: number) =>
        state?.state === 'crashed' ? logTail(files, seats.secrets.of(seat), lines) : undefined;
      return state ? { seat, ...state, log: tail(), longLog: tail(LONG_LOG_LINES) } : [];
    });
}

export function logLines(log: string[] = []): string[] {
  return log.length > 0 ? ['Its log ends:', ...log.map(quote)] : [];
}

export function launchLines({ seat, state, pid, cause, log }: LaunchStatus, brief: boolean): string[] {
  const headline = `launched ${seat}: ${state === 'running' ? `running, ${cause ?? `pid ${pid}`}` : `${state}: ${cause}`}`;
  return [headline, ...(brief ? [] : logLines(log)).map((line) => `  ${line}`)];
}
