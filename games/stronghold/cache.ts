import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { siteOf } from './connection/site.ts';
import type { Ctx } from './state.ts';

export function isHash(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{64}$/.test(value);
}

/** A server names its own hashes, so each has a folder to itself and cannot plant files for another. */
export function cacheFolder(ctx: Ctx, kind: 'data' | 'simulator', hash: string): string {
  const server = createHash('sha256').update(siteOf(ctx.settings).href).digest('hex').slice(0, 16);
  return resolve(ctx.settings.cache_dir ?? ctx.cacheDir, server, `${kind}-${hash.slice(0, 32)}`);
}

/** The folder appears whole or not at all, however many seats write it at once. */
export async function publish(folder: string, files: Map<string, string>): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const draft = await mkdtemp(`${folder}.draft-`);
  try {
    for (const [path, text] of files) {
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await writeFile(join(draft, path), text);
    }
    await rename(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    await discard(draft);
  }
}

export function discard(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true });
}
