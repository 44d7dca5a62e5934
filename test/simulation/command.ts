import { parseArgs } from 'node:util';
import { loadSimulation } from './bundle.ts';

// npm run simulate [-- --count N | --seed N]
const { values } = parseArgs({ options: { count: { type: 'string' }, seed: { type: 'string' } } });
const { simulate } = await loadSimulation();
const result = await simulate(Number(values.seed ?? 0), Number(values.count ?? (values.seed ? 1 : 100_000)));
console.dir(result, { depth: 5, breakLength: 200, compact: 5 });
if (result.failure) console.log(`Replay it with: npm run simulate -- --seed ${result.failure.seed}`);
process.exitCode = result.failure ? 1 : 0;
