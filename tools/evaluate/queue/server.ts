import { Redis } from 'ioredis';
import { fault, messageOf } from '../../../core/protocol/errors.ts';

/** What a run and its workers share on the Redis or Valkey server. Each run has a BullMQ queue, named by its id. */

export const PREFIX = 'gamehost';
/** A set of the ids of runs. */
export const RUNS = `${PREFIX}:runs`;
/** Holds the run for as long as its command keeps saying so. */
export const runKey = (id: string) => `${PREFIX}:run:${id}`;
/** A set of the reasons for which workers pass the run by. */
export const refusalsKey = (id: string) => `${PREFIX}:refusals:${id}`;

export const ANNOUNCED_SECONDS = 30;
export const POLL_MS = 250;
const RECONNECT_MS = 500;

/** Throws if the server cannot be reached now. Later it is waited for, however long it is away. */
export async function connectTo(
  address: string,
  password: string | undefined,
  tell: (text: string) => void,
): Promise<Redis> {
  const url = URL.parse(address.replace(/^valkey/, 'redis'));
  if (!url || !/^rediss?:$/.test(url.protocol) || !url.host)
    throw fault('USAGE', '--queue is the address of a Redis or Valkey server, such as redis://localhost:6379.');
  if (password && !url.password) url.password = encodeURIComponent(password);
  const redis = new Redis(url.href, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
  });
  let cause: unknown;
  redis.on('error', (error) => (cause ??= error));
  try {
    await new Promise((resolve, reject) => void redis.once('error', reject).connect().then(resolve, reject));
  } catch (error) {
    redis.disconnect();
    const why = messageOf(cause ?? error);
    const hint = /NOAUTH|WRONGPASS/.test(why) ? ' Put its password in the variable GAMEHOST_QUEUE_PASSWORD.' : '';
    throw fault('USAGE', `The queue at ${url.host} cannot be used: ${why}${hint}`);
  }
  let isAway = false;
  const notice = (away: boolean, text: string) => () => {
    if (isAway !== away) tell(text);
    isAway = away;
  };
  redis.on('reconnecting', notice(true, `The queue at ${url.host} has gone. Waiting for it.`));
  redis.on('ready', notice(false, 'The queue is back.'));
  return redis;
}
