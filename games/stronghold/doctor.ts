import type { Check } from 'gamehost/pack';
import { findSource, whyOff } from './battle/source.ts';
import { nameOf } from './connection/greet.ts';
import { healthOf, siteOf, type Health } from './connection/site.ts';
import { dataFiles } from './data/load.ts';
import type { Ctx } from './state.ts';
import { causeOf } from './words.ts';

const SLOW = 'Matches still play, but everyone waits 1 to 2 minutes in each round.';

/** Looks at the site, the data and the simulator's source. It runs none of the server's code and writes nothing. */
export async function doctor(ctx: Ctx): Promise<Check[]> {
  let health: Health;
  try {
    nameOf(ctx);
    health = await healthOf(ctx);
  } catch (error) {
    const isSetting = (error as { code?: string }).code === 'BAD_SETTING';
    const fix = isSetting ? 'Correct that setting.' : 'Start the server, or set url to its WebSocket address.';
    return [{ name: 'site', status: 'problem', detail: `${causeOf(error)}.`, fix }];
  }
  const server = { version: health.app, content: health.content?.vanilla };
  return [
    siteCheck(ctx, health),
    ...loginChecks(ctx),
    await dataCheck(ctx, server.content),
    await simulatorCheck(ctx, server),
  ];
}

function siteCheck(ctx: Ctx, { app }: Health): Check {
  const { origin } = siteOf(ctx.settings);
  if (app) return { name: 'site', status: 'ok', detail: `${origin} runs version ${app}.` };
  const fix = 'Let /healthz through the proxy, or set http_url.';
  return { name: 'site', status: 'note', detail: `${origin} does not tell its version.`, fix };
}

function loginChecks({ settings }: Ctx): Check[] {
  const { protocol, hostname } = siteOf(settings);
  const isExposed = protocol === 'http:' && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
  if (!isExposed || !(settings.password ?? settings.cookie)) return [];
  return [
    {
      name: 'login',
      status: 'note',
      detail: 'The login would cross the network unencrypted.',
      fix: 'Use a wss:// address.',
    },
  ];
}

async function dataCheck(ctx: Ctx, content: string | undefined): Promise<Check> {
  const { problem } = await dataFiles(ctx, content);
  if (!problem)
    return {
      name: 'data',
      status: 'ok',
      detail: `The data files can be read from ${ctx.settings.data_dir ?? 'the server'}.`,
    };
  const fix = "Set data_dir to the data folder of the server's version, or let /data/ through the proxy.";
  return { name: 'data', status: 'problem', detail: `${problem}. Agents will see ids without names or rules.`, fix };
}

async function simulatorCheck(ctx: Ctx, server: { version?: string; content?: string }): Promise<Check> {
  const name = 'simulator';
  const off = whyOff(ctx.settings);
  if (off) {
    const trust = `If you trust ${siteOf(ctx.settings).origin} to run code on this machine, add it to trusted_servers.`;
    const fix =
      ctx.settings.local_battle === false ? 'Unset local_battle.' : `${trust} Or set sim_root to a local install.`;
    return { name, status: 'note', detail: `It is off, because ${off}. ${SLOW}`, fix };
  }
  try {
    const { from, fingerprint } = await findSource(ctx, server);
    return { name, status: 'ok', detail: `It comes from ${from}, with fingerprint ${fingerprint.slice(0, 12)}.` };
  } catch (error) {
    const fix =
      "Have the server's owner install the pack's server-plugin, or set sim_root to an install of the server's version.";
    return { name, status: 'problem', detail: `It cannot be had, because ${causeOf(error)}. ${SLOW}`, fix };
  }
}
