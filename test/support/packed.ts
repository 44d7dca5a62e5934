import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { CLI, gamehost, ROOT } from './command.ts';

/** Packed fixtures by content, shared by all workers and by later runs of the same build. */
const CACHE = join(ROOT, 'node_modules', '.cache', 'gamehost-test-packs');
const BUILD = createHash('sha256').update(readFileSync(CLI)).digest('hex').slice(0, 16);
const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

function keyOf(dir) {
  const hash = createHash('sha256').update(basename(dir));
  for (const path of readdirSync(dir, { recursive: true }).toSorted()) {
    if (!statSync(join(dir, path)).isFile()) continue;
    const bytes = readFileSync(join(dir, path));
    hash.update(`\0${path}\0${bytes.length}\0`).update(bytes);
  }
  return `${BUILD}-${hash.digest('hex').slice(0, 32)}`;
}

async function pack(dir) {
  const packed = await gamehost(['pack', dir], { env: { GAMEHOST_HOME: join(dir, '..', 'author') } });
  expect(packed.code, packed.output).toBe(0);
}

function remember(dir, key) {
  mkdirSync(CACHE, { recursive: true });
  for (const name of readdirSync(CACHE)) if (!name.startsWith(BUILD)) rmSync(join(CACHE, name), REMOVAL);
  const partial = mkdtempSync(join(CACHE, `${key}-`));
  cpSync(dir, partial, { recursive: true });
  try {
    renameSync(partial, join(CACHE, key));
  } catch {
    // Another worker has packed the same files meanwhile.
    rmSync(partial, REMOVAL);
  }
}

/** Leaves the folder as `gamehost pack` would. The command runs only for content that it has not seen. */
export async function packOnce(dir) {
  // What is installed or linked there is no content that could be copied.
  const hasModules = () => existsSync(join(dir, 'node_modules'));
  if (hasModules()) return pack(dir);
  const key = keyOf(dir);
  if (existsSync(join(CACHE, key))) {
    rmSync(dir, REMOVAL);
    return cpSync(join(CACHE, key), dir, { recursive: true });
  }
  await pack(dir);
  if (!hasModules()) remember(dir, key);
}
