import type { Check } from 'gamehost/pack';
import { isOurs } from './lease.ts';
import { ask } from './mod.ts';
import type { Hello } from './protocol.ts';
import { modConfig, storedToken, TOKEN_FILE, tokenPath } from './token.ts';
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
  const checks = await ctx.modChecks();
  if (!(await ctx.folder('game').stat())) return checks;
  const beside = await ctx.folder('game').list(ctx.platform === 'macos' ? 'Contents/MacOS' : '');
  if (beside.some(({ name }) => name === 'StardewModdingAPI.dll')) return [...checks, ok('SMAPI', 'Installed.')];
  return [...checks, (ctx.connected ? note : problem)('SMAPI', 'Not installed.', 'Install SMAPI 4.5.2 or later.')];
}

const spelling = (path: string) => path.replace(/[/\\]+/g, '/').replace(/\/$/, '');

async function modSettings(ctx: Ctx): Promise<Check[]> {
  const { Port: port, DataDirectory: dataDir } = await modConfig(ctx);
  const checks: Check[] = [];
  if (typeof port === 'number' && port !== ctx.settings.port)
    checks.push(problem('port', `The mod listens on ${port}, not ${ctx.settings.port}.`, `Set port to ${port}.`));
  if (typeof dataDir === 'string' && dataDir && spelling(dataDir) !== spelling(await ctx.folder('data').path()))
    checks.push(problem('data folder', `The mod reads its token from ${dataDir}.`, 'Unset data_dir (SAB_HOME).'));
  return checks;
}

async function token(ctx: Ctx): Promise<Check[]> {
  const path = await tokenPath(ctx);
  if (!(await storedToken(ctx))) return [note('token', `${path} has none yet.`, 'The first observe makes it.')];
  const isShared = (await ctx.folder('data').stat(TOKEN_FILE))?.isShared;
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
