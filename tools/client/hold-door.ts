import { fault } from '../../core/protocol/errors.ts';
import { homeFolder } from '../../core/protocol/home.ts';
import { URGENT_OPS, type Answer, type ClientOptions } from '../../core/protocol/wire.ts';
import type { Channel } from './channel.ts';
import { withEachHost } from './each-host.ts';

type Result = Omit<Answer, 'id'>;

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
  const hold = async (channel: Channel, closed: Promise<void>) => {
    const result = await channel.call(op, { ...args, port });
    if (!result.body.ok && result.body.code !== 'HOST_RESTARTED') return result;
    if (result.body.ok) {
      port = Number(result.body.port);
      opened(result.body, again);
      again = true;
    }
    await closed;
    return undefined;
  };
  const refusal = await withEachHost(homeFolder(env), { env, set, door: 'shell' }, hold, URGENT_OPS.includes(op));
  if (refusal) return refusal;
  const message = `The host was stopped, so gamehost ${op} has ended.`;
  return { body: { ok: true, message }, text: message };
}
