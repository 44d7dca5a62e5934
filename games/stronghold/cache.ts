import { digest, randomId, type Folder } from 'gamehost/pack';
import { siteOf } from './connection/site.ts';
import type { Ctx } from './state.ts';

export function isHash(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{64}$/.test(value);
}

export function cacheOf(ctx: Ctx): Folder {
  return ctx.folder(ctx.settings.cache_dir ? 'owner_cache' : 'cache');
}

/** A server names its own hashes, so each has a folder to itself and cannot plant files for another. */
export function cacheFolder(ctx: Ctx, kind: 'data' | 'simulator', hash: string): string {
  return `${digest(siteOf(ctx.settings).href).slice(0, 16)}/${kind}-${hash.slice(0, 32)}`;
}

/** The folder appears whole or not at all, however many seats write it at once. */
export async function publish(cache: Folder, folder: string, files: Map<string, string>): Promise<void> {
  const draft = `${folder}.draft-${randomId()}`;
  try {
    for (const [path, text] of files) await cache.write(`${draft}/${path}`, text);
    await cache.move(draft, folder);
  } catch (error) {
    if (!(await cache.stat(folder))) throw error;
  } finally {
    await cache.remove(draft);
  }
}
