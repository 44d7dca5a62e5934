import { GameError, randomSecret, type Folder, type FoundProgram, type Launch } from 'gamehost/pack';
import type { Settings } from './plugin.js';
import type { Ctx } from './types.ts';

/** A private dedicated server: its folder, its configuration and its command line. */

const LOOPBACK = '127.0.0.1';
/** The game takes 32 characters of a password. */
const PASSWORD_BYTES = 15;
const SECRETS_FILE = 'secrets.cfg';
const SAVE_HEADER_BYTES = 8;
const BUILD_WHILE_PAUSED = 3;
/** Without it the game takes a file for an old one, and looks for secrets and names in openttd.cfg. */
export const INI_VERSION = { ini_version: 2 };
/** The fastest xz. Only xz has an end mark, which tells a whole save from one that was cut short. */
export const SAVE_FORMAT = { savegame_format: 'lzma:0' };
/** The console runs this file whenever a game has been begun or loaded. */
export const GAME_START = 'scripts/game_start.scr';
export const ALLOW_BUILDING_WHILE_PAUSED = `setting construction.command_pause_level ${BUILD_WHILE_PAUSED}`;

export const HOW_TO_INSTALL =
  'Install OpenTTD 13, 14 or 15 and OpenGFX (Debian: apt install openttd openttd-opengfx; elsewhere: openttd.org), or name the program in the setting program.';

/** False if the settings name a server of the owner's own. */
export function isLaunchable({ host, password }: Pick<Settings, 'host' | 'password'>): boolean {
  return !password && (host === LOOPBACK || host === 'localhost');
}

export function findProgram(ctx: Ctx): Promise<FoundProgram> {
  return ctx.findProgram('openttd', { setting: 'program', app: 'OpenTTD' });
}

export async function installedProgram(ctx: Ctx): Promise<string> {
  const { path, absence } = await findProgram(ctx);
  if (!path) throw new GameError('NOT_INSTALLED', `${absence} Tell the person: ${HOW_TO_INSTALL}`);
  return path;
}

/** Its path in the cache folder. */
export function worldFolder({ seat, settings: { world } }: Ctx): string {
  if (!/^[\w-]{1,60}$/.test(world))
    throw new GameError('BAD_SETTING', 'The setting world takes up to 60 letters, digits, - and _.');
  return `${seat.replace(':', '-')}/${world}`;
}

/** A save that a crash cut short lacks the end mark of its xz stream, and the game would not load it. */
export async function isWhole(cache: Folder, save: string): Promise<boolean> {
  if (((await cache.stat(save))?.bytes ?? 0) <= SAVE_HEADER_BYTES) return false;
  const text = async (start: number, end?: number) => new TextDecoder().decode(await cache.readBytes(save, start, end));
  return (await text(0, 4)) !== 'OTTX' || (await text(-2)) === 'YZ';
}

/** The game saves when it is stopped, and each month or, if it waits, after each action. */
export async function latestSave(ctx: Ctx): Promise<string | undefined> {
  const [cache, folder] = [ctx.folder('cache'), `${worldFolder(ctx)}/save/autosave`];
  const saves = (await cache.list(folder))
    .filter(({ name }) => name.endsWith('.sav'))
    .toSorted((a, b) => b.modifiedAt - a.modifiedAt)
    .map(({ name }) => `${folder}/${name}`);
  for (const save of saves) if (await isWhole(cache, save)) return cache.path(save);
  return undefined;
}

export async function copyScripts(ctx: Ctx, from: string, to: string): Promise<void> {
  const pack = ctx.folder('pack');
  for (const { name, kind } of await pack.list(from)) {
    if (kind === 'folder') await copyScripts(ctx, `${from}/${name}`, `${to}/${name}`);
    else await ctx.folder('cache').write(`${to}/${name}`, (await pack.readBytes(`${from}/${name}`)) ?? '');
  }
}

export function ini(groups: Record<string, Record<string, string | number | boolean>>): string {
  const group = ([name, values]: [string, object]) => [
    `[${name}]`,
    ...Object.entries(values).map((pair) => pair.join(' = ')),
  ];
  return `${Object.entries(groups).flatMap(group).join('\n')}\n`;
}

function configuration({ admin_port, map_size, year }: Settings, password: string): Record<string, string> {
  const side = Math.log2(Number(map_size));
  return {
    'openttd.cfg': ini({
      version: INI_VERSION,
      misc: SAVE_FORMAT,
      network: {
        server_game_type: 'local',
        server_admin_port: admin_port,
        pause_on_join: false,
        // OpenTTD 15 refuses a plain login without it. The password never leaves loopback.
        allow_insecure_admin_login: true,
      },
      gui: {
        autosave: 'monthly',
        // From 14 on the game counts minutes between saves, and a month takes one.
        autosave_interval: 1,
        autosave_on_exit: true,
        // So that a save is on disk once the server answers again.
        threaded_saves: false,
      },
      construction: { command_pause_level: BUILD_WHILE_PAUSED },
      game_creation: { map_x: side, map_y: side, starting_year: year },
      difficulty: { max_no_competitors: 0, competitor_speed: 4 },
      ai: { ai_in_multiplayer: true },
      script: { script_max_opcode_till_suspend: 250_000 },
      game_scripts: { Gamehost: '' },
    }),
    'private.cfg': ini({
      version: INI_VERSION,
      network: { server_name: 'gamehost', client_name: 'gamehost' },
      server_bind_addresses: { [LOOPBACK]: '' },
    }),
    [SECRETS_FILE]: ini({ version: INI_VERSION, network: { admin_password: password } }),
  };
}

/** A game that waits must not run a tick before its script has taken over the pause. */
export function clockCommand({ clock }: Settings): string {
  return clock === 'step' ? 'pause' : 'unpause';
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
  const program = await installedProgram(ctx);
  // Without its port the game neither serves nor ends.
  if (!(await ctx.isPortFree(settings.game_port)))
    throw new GameError('BAD_SETTING', `The port ${settings.game_port} of the setting game_port is not free.`);
  const [cache, folder] = [ctx.folder('cache'), worldFolder(ctx)];
  const save = await latestSave(ctx);
  const password = (ctx.secrets.password ??= randomSecret(PASSWORD_BYTES));
  const files = {
    ...configuration(settings, password),
    [GAME_START]: `${save ? '' : 'start_ai GamehostClerk\n'}${clockCommand(settings)}\n`,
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
