import { setTimeout as sleep } from 'node:timers/promises';
import { fault } from '../../core/protocol/errors.ts';
import { homeFolder } from '../../core/protocol/home.ts';
import { URGENT_OPS, type Answer, type ClientOptions, type Hello } from '../../core/protocol/wire.ts';
import { Channel } from './channel.ts';
import { dial } from './dial.ts';
import { reachHost, retire } from './reach.ts';
import { watchForStop } from './stopped.ts';

type Result = Omit<Answer, 'id'>;

/** Lets a newer build that has just retired the host be the one to start the next. */
const SUCCESSOR_MS = 1_000;

export function portOf(text: string, where: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw fault('USAGE', `${where} is a port from 0 to 65535, not ${JSON.stringify(text)}.`);
  return Number(text);
}

/**
 * Has the host listen for as long as this process lives, and has each later host do the same on the same port.
 * Returns if a host refuses, or the owner stops it.
 */
export async function holdDoor(
  op: string,
  args: { port: number },
  { env, set }: ClientOptions,
  opened: (body: Result['body'], again: boolean) => void,
): Promise<Result> {
  let { port } = args;
  let again = false;
  const home = homeFolder(env);
  const hello: Hello = { env, set, door: 'shell' };
  const wasStopped = watchForStop(home);
  do {
    const channel = new Channel(home, hello, () => reachHost(home, hello, URGENT_OPS.includes(op)));
    try {
      const wire = await channel.connect();
      // The stop came while this was starting a host, too early to find it.
      if (wasStopped()) {
        const started = await dial(home, true);
        if (started) await retire(started);
        break;
      }
      const result = await channel.call(op, { ...args, port });
      if (!result.body.ok && result.body.code !== 'HOST_RESTARTED') return result;
      if (result.body.ok) {
        port = Number(result.body.port);
        opened(result.body, again);
        again = true;
      }
      await wire.closed;
    } finally {
      await channel.close();
    }
    if (!wasStopped()) await sleep(SUCCESSOR_MS);
  } while (!wasStopped());
  const message = `The host was stopped, so gamehost ${op} has ended.`;
  return { body: { ok: true, message }, text: message };
}
