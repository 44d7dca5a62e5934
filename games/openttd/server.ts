import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { GameError, type Launch } from 'gamehost/pack';
import type { Settings } from './plugin.js';
import type { Ctx } from './types.ts';

/** A private dedicated server: its folder, its configuration and its command line. */

const LOOPBACK = '127.0.0.1';
const USUAL_FOLDERS = ['/usr/games', '/usr/local/games', '/Applications/OpenTTD.app/Contents/MacOS'];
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

export function findProgram({ program }: Settings): string | undefined {
  const { PATH = '', ProgramFiles } = process.env;
  const folders = [...PATH.split(delimiter), ...USUAL_FOLDERS, ProgramFiles && join(ProgramFiles, 'OpenTTD')];
  const name = process.platform === 'win32' ? 'openttd.exe' : 'openttd';
  const candidates = program ? [program] : folders.flatMap((folder) => (folder ? join(folder, name) : []));
  return candidates.find((path) => existsSync(path));
}

export function worldFolder({ cacheDir, seat, settings: { world } }: Ctx): string {
  if (!/^[\w-]{1,60}$/.test(world))
    throw new GameError('BAD_SETTING', 'The setting world takes up to 60 letters, digits, - and _.');
  return join(cacheDir, seat.replace(':', '-'), world);
}

/** A save that a crash cut short lacks the end mark of its xz stream, and the game would not load it. */
function isWhole(save: string): boolean {
  const bytes = readFileSync(save);
  return (
    bytes.length > SAVE_HEADER_BYTES &&
    (bytes.toString('latin1', 0, 4) !== 'OTTX' || bytes.subarray(-2).toString() === 'YZ')
  );
}

/** The game saves each month and when it is stopped. */
export function latestSave(folder: string): string | undefined {
  const saves = join(folder, 'save', 'autosave');
  const paths = existsSync(saves) ? readdirSync(saves).map((name) => join(saves, name)) : [];
  return paths
    .filter((path) => path.endsWith('.sav'))
    .toSorted((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs)
    .find(isWhole);
}

/** Without its port the game neither serves nor ends. */
async function refuseTakenPort({ game_port }: Settings): Promise<void> {
  const server = createServer().listen(game_port, LOOPBACK);
  await once(server, 'listening').catch(() => {
    throw new GameError('BAD_SETTING', `The port ${game_port} of the setting game_port is not free.`);
  });
  await once(server.close(), 'close');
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
export function removePasswordFile(ctx: Ctx): void {
  if (isLaunchable(ctx.settings) && !ctx.diagnosing) rmSync(join(worldFolder(ctx), SECRETS_FILE), { force: true });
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
  const program = findProgram(settings);
  if (!program) throw new GameError('NOT_INSTALLED', `OpenTTD was not found. Tell the person: ${HOW_TO_INSTALL}`);
  await refuseTakenPort(settings);
  const folder = worldFolder(ctx);
  const save = latestSave(folder);
  const password = (ctx.secrets.password ??= randomBytes(PASSWORD_BYTES).toString('hex'));
  const files = {
    ...configuration(settings, password),
    'scripts/game_start.scr': save ? 'unpause\n' : 'start_ai GamehostClerk\n',
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), content, { mode: 0o600 });
  }
  cpSync(join(ctx.packDir, 'script'), folder, { recursive: true });
  const map = save ? ['-g', save] : settings.seed === undefined ? [] : ['-G', String(settings.seed)];
  return {
    command: [program, '-D', `${LOOPBACK}:${settings.game_port}`, '-c', join(folder, 'openttd.cfg'), '-x', ...map],
    cwd: folder,
  };
}
