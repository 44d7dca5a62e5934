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

/** Starts the simulator in the worker's folder, which has the game's own layout. */
export async function loadSimulator(dataNames) {
  watchConsole();
  const moduleAt = (path) => import(`folder:${path}`);
  const dataFile = async (name) => [name, (await moduleAt(`data/${name}.json`)).default];
  const data = deeplyFrozen(Object.fromEntries(await Promise.all(dataNames.map(dataFile))));
  (await moduleAt('server/sim/simdata.js')).setSimData(data);
  (await moduleAt('server/sim/content/support/index.js')).setGameData(null);
  const bounds = 'shared/plugins/officialBounds.js';
  const unlessAbsent = (error) => {
    if (!error?.message?.includes(`folder:${bounds}`)) throw error;
  };
  (await moduleAt(bounds).catch(unlessAbsent))?.rememberOfficialBounds(data);
  const calls = await moduleAt('server/sim/spec.js');
  const { TICK } = await moduleAt('server/sim/constants.js');
  refuseIfIncomplete();
  return { ...calls, TICK };
}
