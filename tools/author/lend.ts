import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { PackFiles } from '../../core/packaging/lock.ts';
import { writePack } from '../../host/packs/store.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { Result } from '../cli/commands/command.ts';
import type { Channel } from '../client/channel.ts';
import { locked } from './locked.ts';

export interface Draft {
  dir: string;
  files: PackFiles;
  manifest: Manifest;
}

/** Has the channel's host run these files until the channel closes. The author's folder and its lock are not touched. */
export async function lend(channel: Channel, { dir, files, manifest }: Draft, watch = false): Promise<Result> {
  const snapshot = mkdtempSync(join(tmpdir(), 'gamehost-lend-'));
  try {
    writePack(snapshot, locked(files, manifest));
    return await channel.call('lend', { snapshot, dir: resolve(dir), watch });
  } finally {
    rmSync(snapshot, { recursive: true, force: true, maxRetries: 5 });
  }
}
