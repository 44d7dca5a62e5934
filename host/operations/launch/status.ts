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
}

export function launchStatuses({ home, seats }: Services, packId: string): LaunchStatus[] {
  return launchedSeats(home)
    .filter((seat) => packIdOf(seat) === packId)
    .flatMap((seat) => {
      const files = launchFiles(home, seat);
      const state = launchState(files);
      return state
        ? { seat, ...state, log: state.state === 'crashed' ? logTail(files, seats.secrets.of(seat)) : undefined }
        : [];
    });
}

export function logLines(log: string[] = []): string[] {
  return log.length > 0 ? ['Its log ends:', ...log.map(quote)] : [];
}

export function launchLines({ seat, state, pid, cause, log }: LaunchStatus, brief: boolean): string[] {
  const headline = `launched ${seat}: ${state === 'running' ? `running, ${cause ?? `pid ${pid}`}` : `${state}: ${cause}`}`;
  return [headline, ...(brief ? [] : logLines(log)).map((line) => `  ${line}`)];
}
