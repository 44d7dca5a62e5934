import { GameError, randomSecret, type Folder, type FoundProgram, type Launch } from 'gamehost/pack';
import type { Settings } from './plugin.js';
import type { Ctx } from './types.ts';

/** A private dedicated server: its folder, its configuration and its command line. */

const LOOPBACK = '127.0.0.1';
/** The game takes 32 characters of a password. */
const PASSWORD_BYTES = 15;
const SECRETS_FILE = 'secrets.cfg';
const SAVE_HEADER_BYTES = 8;

export const HOW_TO_INSTALL =
  'Install OpenTTD 13 and OpenGFX (Debian 12: apt install openttd openttd-opengfx; elsewhere: openttd.org), or name the program in the setting program.';

/** False if the settings name a server of the owner's own. */
export function isLaunchable({ host, password }: Pick<Settings, 'host' | 'password'>): boolean {
  return !password && (host === LOOPBACK || host === 'localhost');
}

export function findProgram(ctx: Ctx): Promise<FoundProgram> {
  return ctx.findProgram('openttd', { setting: 'program', app: 'OpenTTD' });
}

/** Its path in the cache folder. */
function worldFolder({ seat, settings: { world } }: Ctx): string {
  if (!/^[\w-]{1,60}$/.test(world))
    throw new GameError('BAD_SETTING', 'The setting world takes up to 60 letters, digits, - and _.');
  return `${seat.replace(':', '-')}/${world}`;
}

/** A save that a crash cut short lacks the end mark of its xz stream, and the game would not load it. */
async function isWhole(cache: Folder, save: string): Promise<boolean> {
  const text = async (start: number, end?: number) => new TextDecoder().decode(await cache.readBytes(save, start, end));
  return (await text(0, 4)) !== 'OTTX' || (await text(-2)) === 'YZ';
}

/** The game saves each month and when it is stopped. */
export async function latestSave(ctx: Ctx): Promise<string | undefined> {
  const [cache, folder] = [ctx.folder('cache'), `${worldFolder(ctx)}/save/autosave`];
  const saves = (await cache.list(folder))
    .filter(({ name, bytes }) => name.endsWith('.sav') && bytes > SAVE_HEADER_BYTES)
    .toSorted((a, b) => b.modifiedAt - a.modifiedAt)
    .map(({ name }) => `${folder}/${name}`);
  for (const save of saves) if (await isWhole(cache, save)) return cache.path(save);
  return undefined;
}

async function copyScripts(ctx: Ctx, from: string, to: string): Promise<void> {
  const pack = ctx.folder('pack');
  for (const { name, kind } of await pack.list(from)) {
    if (kind === 'folder') await copyScripts(ctx, `${from}/${name}`, `${to}/${name}`);
    else await ctx.folder('cache').write(`${to}/${name}`, (await pack.readBytes(`${from}/${name}`)) ?? '');
  }
}

function ini(groups: Record<string, Record<string, string | number | boolean>>): string {
  const group = ([name, values]: [string, object]) => [
    `[${name}]`,
    ...Object.entries(values).map((pair) => pair.join(' = ')),
  ];
  return `${Object.entries(groups).flatMap(group).join('\n')}\n`;
}

function configuration({ admin_port, map_size, year }: Settings, password: string): Record<string, string> {
  const side = Math.log2(Number(map_size));
  // Without it the game takes the file for an old one, and looks for secrets and names in openttd.cfg.
  const version = { ini_version: 2 };
  return {
    'openttd.cfg': ini({
      version,
      network: { server_game_type: 'local', server_admin_port: admin_port, pause_on_join: false },
      gui: { autosave: 'monthly', autosave_on_exit: true },
      game_creation: { map_x: side, map_y: side, starting_year: year },
      difficulty: { max_no_competitors: 0, competitor_speed: 4 },
      ai: { ai_in_multiplayer: true },
      script: { script_max_opcode_till_suspend: 250_000 },
      game_scripts: { Gamehost: '' },
    }),
    'private.cfg': ini({ version, network: { server_name: 'gamehost', client_name: 'gamehost' } }),
    [SECRETS_FILE]: ini({ version, network: { admin_password: password } }),
  };
}

/** The game takes its password from a file only, and reads that once. */
export async function removePasswordFile(ctx: Ctx): Promise<void> {
  if (isLaunchable(ctx.settings) && !ctx.diagnosing && !ctx.replaying)
    await ctx.folder('cache').remove(`${worldFolder(ctx)}/${SECRETS_FILE}`);
}

export async function launch(ctx: Ctx): Promise<Launch | undefined> {
  const { settings } = ctx;
  if (!isLaunchable(settings)) {
    if ('launch_command' in settings) return undefined;
    throw new GameError(
      'LAUNCH_FAILED',
      "The settings host and password name the person's own server, which is not launched from here.",
    );
  }
  if (settings.company !== 1) throw new GameError('BAD_SETTING', 'A launched server has only company 1.');
  const { path: program, absence } = await findProgram(ctx);
  if (!program) throw new GameError('NOT_INSTALLED', `${absence} Tell the person: ${HOW_TO_INSTALL}`);
  // Without its port the game neither serves nor ends.
  if (!(await ctx.isPortFree(settings.game_port)))
    throw new GameError('BAD_SETTING', `The port ${settings.game_port} of the setting game_port is not free.`);
  const [cache, folder] = [ctx.folder('cache'), worldFolder(ctx)];
  const save = await latestSave(ctx);
  const password = (ctx.secrets.password ??= randomSecret(PASSWORD_BYTES));
  const files = {
    ...configuration(settings, password),
    'scripts/game_start.scr': save ? 'unpause\n' : 'start_ai GamehostClerk\n',
  };
  for (const [name, content] of Object.entries(files)) await cache.write(`${folder}/${name}`, content);
  await copyScripts(ctx, 'script', folder);
  const config = await cache.path(`${folder}/openttd.cfg`);
  const map = save ? ['-g', save] : settings.seed === undefined ? [] : ['-G', String(settings.seed)];
  return {
    command: [program, '-D', `${LOOPBACK}:${settings.game_port}`, '-c', config, '-x', ...map],
    cwd: await cache.path(folder),
  };
}
