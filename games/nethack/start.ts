import { GameError, terminalScreen, type FoundProgram, type TerminalOptions } from 'gamehost/pack';
import type { Ctx } from './types.ts';

export const HOW_TO_INSTALL =
  'install NetHack 3.6 (Debian, Ubuntu: apt install nethack-console) and have it on PATH, or give its full path in the setting program';

export const HOW_TO_FIND_DATA =
  'If it misses its data, ask the person to give the folder of its file nhdat in the setting data.';

const DATA_FOLDERS = [
  '/usr/games/lib/nethackdir',
  '/usr/local/opt/nethack/libexec',
  '/opt/homebrew/opt/nethack/libexec',
  '/usr/lib/games/nethack',
];
/** No opening questions, no animation, and every figure that the view needs. */
const OPTIONS = [
  'windowtype:tty,name:Agent,!legacy,!news,!mail,!bones,!tombstone,disclose:-i -a -v -g -c -o,scores:!top !around !own',
  'runmode:teleport,!timed_delay,!sparkle,time,showexp,color,mention_walls,pickup_types:$,boulder:0',
];

export async function findNetHack(ctx: Ctx): Promise<FoundProgram> {
  // Where several builds are installed, plain `nethack` may be one that opens a window.
  const console = await ctx.findProgram('nethack-console', { setting: 'program' });
  return console.path ? console : ctx.findProgram('nethack', { setting: 'program' });
}

export async function startNetHack(ctx: Ctx): Promise<void> {
  const { path, absence } = ctx.replaying ? { path: 'nethack', absence: '' } : await findNetHack(ctx);
  if (!path) throw new GameError('NO_PROGRAM', `${absence} Ask the person to ${HOW_TO_INSTALL}.`);
  const { role, race, data } = ctx.settings;
  const options: TerminalOptions = {
    quietMs: 30,
    folder: {
      copy: (data ? [data] : DATA_FOLDERS).flatMap((folder) =>
        ['nhdat', 'symbols', 'sysconf'].map((file) => `${folder}/${file}`),
      ),
      create: ['perm', 'record', 'logfile', 'xlogfile', 'save/'],
      collect: ['xlogfile'],
    },
  };
  await ctx.link().open({
    command: [path, '-d', '{folder}', '-@'],
    env: { HOME: '{folder}', NETHACKOPTIONS: [...OPTIONS, `role:${role}`, `race:${race}`].join(',') },
    options,
  });
}

/** Asks the game, which takes no turn. Only for a game that waits for a command. */
export async function versionOf(ctx: Ctx): Promise<string | undefined> {
  const { rows } = await terminalScreen(ctx.link(), { keys: 'v' });
  await terminalScreen(ctx.link(), { keys: '<Esc>' });
  return /Version (\d+\.\d+\.\d+)/.exec(rows.join('\n'))?.[1];
}
