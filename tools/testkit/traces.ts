import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { launchFiles } from '../../host/launch/folder.ts';
import { namesIn } from '../../host/storage/files.ts';
import type { Redactor } from '../../host/storage/redactor.ts';
import { isInside } from '../../host/machine/names.ts';
import type { Bench } from './bench.ts';
import type { TestOptions } from './options.ts';

/** Inside the pack a trace would be locked and shipped with it, so it goes there only if asked to. */
function traceFolder({ trace, junit }: TestOptions, packDir: string): string {
  if (trace) return resolve(trace);
  return junit && !isInside(packDir, junit) ? resolve(dirname(junit), 'traces') : tmpdir();
}

/** Copies a stopped bench's calls, wire traffic, screenshots and logs into a new folder. */
export function keepTrace(bench: Bench, name: string, options: TestOptions, redactor: Redactor): string {
  const parent = traceFolder(options, bench.draft.dir);
  mkdirSync(parent, { recursive: true });
  const dir = mkdtempSync(join(parent, `${bench.game}-${name.replace(/[^\w-]+/g, '-')}-`));
  const logs = [launchFiles(bench.home, bench.game).log, join(bench.home, 'logs', 'host.log')].filter(existsSync);
  for (const file of [...namesIn(bench.traceDir).map((entry) => join(bench.traceDir, entry)), ...logs]) {
    const bytes = readFileSync(file);
    writeFileSync(join(dir, basename(file)), /\.(jsonl|log)$/.test(file) ? redactor.text(bytes.toString()) : bytes);
  }
  return dir;
}
