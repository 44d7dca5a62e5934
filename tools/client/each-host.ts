import { setTimeout as sleep } from 'node:timers/promises';
import { fault } from '../../core/protocol/errors.ts';
import type { Hello } from '../../core/protocol/wire.ts';
import { Channel } from './channel.ts';
import { dial } from './dial.ts';
import { reachHost, retire } from './reach.ts';
import { watchForStop } from './stopped.ts';

/** Lets a newer build that has just retired the host be the one to start the next. */
const SUCCESSOR_MS = 1_000;

/**
 * Does a command's lasting work with the home's host, and again with the next after a crash or an upgrade, until
 * `work` gives a result. Undefined once the owner has stopped the host.
 */
export async function withEachHost<Result>(
  home: string,
  hello: Hello,
  work: (channel: Channel, closed: Promise<void>) => Promise<Result | undefined>,
  urgent = false,
): Promise<Result | undefined> {
  const wasStopped = watchForStop(home);
  do {
    const wire = await reachHost(home, hello, urgent);
    // A late call must not start a host by itself.
    const channel = new Channel(home, hello, async () => {
      if (wire.socket.destroyed) throw fault('HOST_RESTARTED', 'The host has ended.');
      return wire;
    });
    try {
      await channel.connect();
      // The stop came while this was starting a host, too early to find it.
      const unwanted = wasStopped() && (await dial(home, true));
      if (unwanted) await retire(unwanted);
      const result = unwanted ? undefined : await work(channel, wire.closed);
      if (result !== undefined) return result;
    } catch (error) {
      if (!wire.socket.destroyed) throw error;
    } finally {
      await channel.close();
    }
    if (!wasStopped()) await sleep(SUCCESSOR_MS);
  } while (!wasStopped());
  return undefined;
}
