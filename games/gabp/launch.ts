import { randomId, randomSecret, type Launch } from 'gamehost/pack';
import type { Ctx } from './types.ts';

/** Mods take the port and token from the environment, or from the file that the specification names. */
export async function launch(ctx: Ctx): Promise<Launch> {
  const token = ctx.settings.token ?? (ctx.secrets.token = randomSecret());
  const launchId = (ctx.saved.launchId = randomId());
  const bridge = {
    token,
    transport: { type: 'tcp', address: String(ctx.settings.port) },
    metadata: { startTime: new Date().toISOString(), launchId },
  };
  await ctx
    .folder('bridge')
    .write('bridge.json', `${JSON.stringify(bridge, undefined, 2)}\n`)
    .catch((error: Error) => ctx.event(`Only the game's environment has the token: ${error.message}`));
  return { env: { GABP_TOKEN: token } };
}
