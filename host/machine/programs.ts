import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import type { FoundProgram, ProgramSearch } from '../../core/pack/machine.ts';
import { own, type JsonObject } from '../../core/util/json.ts';
import { quote } from '../../core/util/text.ts';
import { refuseUnlessName } from './names.ts';

/** Where programs are put that the PATH of a desktop application does not reach. */
function usualFolders(app: string | undefined): string[] {
  if (process.platform === 'win32') {
    const roots = [process.env.ProgramFiles, process.env['ProgramFiles(x86)']];
    return roots.flatMap((root) => (root && app ? join(root, app) : []));
  }
  if (process.platform !== 'darwin') return ['/usr/games', '/usr/local/games'];
  return ['/opt/homebrew/bin', '/usr/local/bin', ...(app ? [`/Applications/${app}.app/Contents/MacOS`] : [])];
}

export function whyNoProgram(path: string): string | undefined {
  let why = 'is not a file';
  try {
    if (!statSync(path).isFile()) return why;
    why = 'may not be run';
    accessSync(path, constants.X_OK);
    return undefined;
  } catch {
    return why;
  }
}

function search(name: string, app: string | undefined): FoundProgram {
  const file = process.platform === 'win32' && !/\.(exe|cmd|bat)$/i.test(name) ? `${name}.exe` : name;
  const usual = usualFolders(app);
  // A relative entry would make the answer depend on where the host was started.
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => isAbsolute(folder));
  const path = [...onPath, ...usual].map((folder) => join(folder, file)).find((each) => !whyNoProgram(each));
  if (path) return { path };
  return {
    absence: `${file} is ${usual.length > 0 ? `neither on PATH nor in ${usual.join(' or ')}` : 'not on PATH'}.`,
  };
}

/** The program that the owner named, by its full path or its name, or else the one called `name`. */
export function findProgram(name: string, { setting, app }: ProgramSearch, settings: JsonObject): FoundProgram {
  refuseUnlessName("a program's name", name);
  if (app !== undefined) refuseUnlessName('app', app);
  const named = setting === undefined ? undefined : own(settings, setting);
  if (typeof named !== 'string' || !named) return search(name, app);
  const says = `The setting ${setting} names ${quote(named)}`;
  if (named === basename(named)) {
    const found = search(named, app);
    return found.path ? found : { absence: `${says}, but ${found.absence}` };
  }
  const why = isAbsolute(named) ? whyNoProgram(named) : 'is not a full path';
  return why ? { absence: `${says}, which ${why}.` } : { path: named };
}
