import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Check } from 'gamehost/pack';
import { isOurs } from './lease.ts';
import { ask } from './mod.ts';
import type { Hello } from './protocol.ts';
import { modConfig, storedToken, tokenPath } from './token.ts';
import type { Ctx } from './types.ts';

const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
const note = (name: string, detail: string, fix?: string): Check => ({ name, status: 'note', detail, fix });
const problem = (name: string, detail: string, fix?: string): Check => ({ name, status: 'problem', detail, fix });

/** Works with the game off, and each part reports even if another fails. */
export async function doctor(ctx: Ctx): Promise<Check[]> {
  const parts = { installation, 'mod settings': modSettings, token, mod: runningMod };
  const checks: Check[] = [];
  for (const [name, part] of Object.entries(parts))
    checks.push(...(await part(ctx).catch((error: Error) => [problem(name, error.message)])));
  return checks;
}

async function installation(ctx: Ctx): Promise<Check[]> {
  const { dir, modDir, searched } = await ctx.findGame();
  if (!dir || !modDir)
    return [note('game folder', `Not found in ${searched.join(', ')}.`, 'Name it in the setting game_dir.')];
  // A mod that answers is installed, whatever its folder is called.
  const lacking = ctx.connected ? note : problem;
  const hasSmapi = existsSync(join(dirname(dirname(modDir)), 'StardewModdingAPI.dll'));
  const hasMod = ['StardewAgentBridge.dll', 'manifest.json'].every((file) => existsSync(join(modDir, file)));
  return [
    ok('game folder', dir),
    hasSmapi ? ok('SMAPI', 'Installed.') : lacking('SMAPI', 'Not installed.', 'Install SMAPI 4.5.2 or later.'),
    hasMod
      ? ok('mod files', modDir)
      : lacking('mod files', `Not in ${modDir}.`, 'Run gamehost install-mod stardew FOLDER.'),
  ];
}

async function modSettings(ctx: Ctx): Promise<Check[]> {
  const { Port: port, DataDirectory: dataDir } = await modConfig(ctx);
  const checks: Check[] = [];
  if (typeof port === 'number' && port !== ctx.settings.port)
    checks.push(problem('port', `The mod listens on ${port}, not ${ctx.settings.port}.`, `Set port to ${port}.`));
  if (typeof dataDir === 'string' && dataDir && resolve(dataDir) !== dirname(await tokenPath(ctx)))
    checks.push(problem('data folder', `The mod reads its token from ${dataDir}.`, 'Unset data_dir (SAB_HOME).'));
  return checks;
}

async function token(ctx: Ctx): Promise<Check[]> {
  const path = await tokenPath(ctx);
  if (!storedToken(path)) return [note('token', `${path} has none yet.`, 'The first observe makes it.')];
  const isShared = process.platform !== 'win32' && (statSync(path).mode & 0o077) !== 0;
  return [isShared ? problem('token', `Other users can open ${path}.`, 'Give it the mode 600.') : ok('token', path)];
}

async function runningMod(ctx: Ctx): Promise<Check[]> {
  if (!ctx.connected) return [];
  const { modVersion, smapiVersion, epoch, lease } = await ask<Hello>(ctx, 'hello');
  const isForeign = lease.held && !isOurs(ctx, lease.holderName);
  return [
    ok('mod', `Version ${modVersion} on SMAPI ${smapiVersion}, epoch ${epoch}.`),
    ...(isForeign ? [problem('control', `${lease.holderName} controls the game.`, 'Stop that program.')] : []),
  ];
}
