import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';

const MISSING_MODULE = '[content] failed to load';

let missing;

/** The simulator only logs a module that it cannot load, and would go on to compute wrong results. */
function watchConsole() {
  for (const method of ['log', 'info', 'debug', 'warn', 'error']) {
    console[method] = (...parts) => {
      if (String(parts[0]).startsWith(MISSING_MODULE)) missing ??= parts.slice(0, 2).map(String).join(' ');
    };
  }
}

export function refuseIfIncomplete() {
  if (missing) throw new Error(missing);
}

function deeplyFrozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deeplyFrozen);
  return value;
}

/** Starts the simulator in `folder`, which has the game's own layout and only the data files that it needs. */
export async function loadSimulator(folder) {
  watchConsole();
  const moduleAt = (path) => import(pathToFileURL(join(folder, path)).href);
  const dataFile = (file) => [basename(file, '.json'), JSON.parse(readFileSync(join(folder, 'data', file), 'utf8'))];
  const data = deeplyFrozen(Object.fromEntries(readdirSync(join(folder, 'data')).map(dataFile)));
  (await moduleAt('server/sim/simdata.js')).setSimData(data);
  (await moduleAt('server/sim/content/support/index.js')).setGameData(null);
  const bounds = 'shared/plugins/officialBounds.js';
  if (existsSync(join(folder, bounds))) (await moduleAt(bounds)).rememberOfficialBounds(data);
  const calls = await moduleAt('server/sim/spec.js');
  const { TICK } = await moduleAt('server/sim/constants.js');
  refuseIfIncomplete();
  return { ...calls, TICK };
}
