import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../../../host/paths.ts';
import { DOORS } from './doors.ts';
import { HISTORIES } from './histories.ts';
import { Lab } from './lab.ts';
import { markdown, targetsTable, type Row, type Table } from './measure.ts';
import { SCALING } from './scaling.ts';
import { TARGETS } from './targets.ts';

/** `npm run bench [-- NAME...]` prints the tables of docs/performance.md. It needs Linux, a C compiler and the recordings. */

type Bench = (lab: Lab) => Promise<Row[] | Table>;

/** What is particular to a game is measured beside its stand-in, in `test/games/<id>.bench.ts`. */
function gameBenches(): Record<string, Bench> {
  const folder = join(PACKAGE_ROOT, 'test', 'games');
  const load = (file: string) => import(pathToFileURL(join(folder, file)).href) as Promise<{ bench: Bench }>;
  const files = readdirSync(folder).filter((file) => file.endsWith('.bench.ts'));
  return Object.fromEntries(
    files.map((file) => [basename(file, '.bench.ts'), async (lab: Lab) => (await load(file)).bench(lab)]),
  );
}

const benches: Record<string, Bench> = { ...gameBenches(), ...TARGETS, ...DOORS, ...SCALING, ...HISTORIES };
const named = process.argv.slice(2);
const rows: Row[] = [];
const tables: Table[] = [];

for (const name of named.length > 0 ? named : Object.keys(benches)) {
  const bench = benches[name];
  if (!bench) throw new Error(`There is no benchmark ${name}. There is: ${Object.keys(benches).join(', ')}`);
  process.stderr.write(`… ${name}\n`);
  const lab = new Lab();
  try {
    const result = await bench(lab);
    if (Array.isArray(result)) rows.push(...result);
    else tables.push(result);
  } catch (error) {
    console.error(`${name} was not measured:`, error);
    process.exitCode = 1;
  } finally {
    await lab.close();
  }
}

console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} cores (${cpus()[0]?.model}).\n`);
console.log([...(rows.length > 0 ? [targetsTable(rows)] : []), ...tables].map(markdown).join('\n'));
