import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { messageOf } from '../../core/protocol/errors.ts';
import { BUILD } from '../../core/protocol/wire.ts';
import { fine, note, problem, type Diagnosis } from '../../host/operations/doctor/diagnosis.ts';
import manifest from '../../package.json' with { type: 'json' };

const LOW_SPACE_BYTES = 50 * 1024 * 1024;
const OTHERS_RIGHTS = 0o077;

export function checkVersions(): Diagnosis {
  const { node: wanted } = manifest.engines;
  const running = `gamehost ${BUILD.version} on Node ${process.versions.node}, ${process.platform} ${process.arch}.`;
  return satisfies(process.versions.node, wanted)
    ? fine('versions', running)
    : problem('versions', running, `Install Node ${wanted}, then run gamehost connect again.`);
}

export function checkHome(home: string): Diagnosis[] {
  let nearest = home;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    const stats = statSync(nearest);
    if (!stats.isDirectory()) throw new Error(`${nearest} is not a folder`);
    accessSync(nearest, constants.W_OK | constants.X_OK);
    if (nearest !== home) return [fine('home', `${home} will be made on first use.`)];
    return [fine('home', home), ...checkPrivacy(home, stats.mode), ...checkSpace(home)];
  } catch (error) {
    const fix = 'Correct its rights, or name another folder in GAMEHOST_HOME.';
    return [problem('home', `${home} cannot be used: ${messageOf(error)}.`, fix)];
  }
}

/** The host's own files are private wherever they are, but whoever can write to the home can drop in a pack. */
function checkPrivacy(home: string, mode: number): Diagnosis[] {
  if (process.platform === 'win32' || (mode & OTHERS_RIGHTS) === 0) return [];
  const fix = `Run chmod 700 on ${home}.`;
  return mode & constants.S_IWOTH
    ? [problem('home', 'Other users can write to it, and so could run code as you.', fix)]
    : [note('home', 'Other users can look into it.', fix)];
}

function checkSpace(home: string): Diagnosis[] {
  const { bavail, bsize } = statfsSync(home);
  if (bavail * bsize >= LOW_SPACE_BYTES) return [];
  const detail = `Its disk has ${Math.floor((bavail * bsize) / 1024 / 1024)} MB free, and no action is sent that the ledger cannot store.`;
  return [problem('home', detail, 'Free some space.')];
}
