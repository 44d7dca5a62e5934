import { existsSync, lstatSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fault } from '../../core/protocol/errors.ts';
import { packIdOf } from '../../core/protocol/seat-name.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { launchedSeats, launchFiles } from '../../host/launch/folder.ts';
import { launchState } from '../../host/launch/launched.ts';
import { listPack, scanPackFolders } from '../../host/packs/catalogue.ts';
import { readFolder, verifyFolder, type LockedPack } from '../../host/packs/folder.ts';
import { loadsFile } from '../../host/packs/loads.ts';
import { approve, pinFile } from '../../host/packs/pins.ts';
import { writePack } from '../../host/packs/store.ts';
import { namesIn, renamePatiently } from '../../host/storage/files.ts';
import { callRunningHost, done, type Result } from '../cli/commands/command.ts';
import { loadPack } from './load.ts';

/** Whether deleting the folder loses nothing that the pack's source does not have. */
function isOnlyACopy(dir: string): boolean {
  try {
    if (lstatSync(dir).isSymbolicLink()) return true;
    verifyFolder(readFolder(dir));
    return !namesIn(dir).includes('.git');
  } catch {
    return false;
  }
}

/** Moves a folder out of the games folder in one step. `finish` deletes it, unless somebody has worked in it. */
function setAside(home: string, dir: string) {
  const disposable = isOnlyACopy(dir);
  mkdirSync(join(home, 'removed'), { recursive: true, mode: 0o700 });
  const holder = mkdtempSync(join(home, 'removed', `${basename(dir)}-`));
  const place = join(holder, basename(dir));
  return {
    move: () => renamePatiently(dir, place),
    undo: () => existsSync(place) && renamePatiently(place, dir),
    finish(): string[] {
      if (!disposable) return [`${dir} held work of its own, so it was moved to ${place}.`];
      rmSync(holder, { recursive: true, force: true, maxRetries: 5 });
      return [];
    },
  };
}

/** A host that is running does this itself, since two programs must not fill the store at once. */
async function keepInStore(home: string, id: string): Promise<void> {
  const reply = await callRunningHost('reload', { game: id });
  if (!reply) listPack(home, id, scanPackFolders(home));
}

/** The host sees the old folder or the whole new one, and the store keeps the old. Gives what the owner should know. */
export async function install(home: string, pack: LockedPack): Promise<string[]> {
  const { id } = pack.manifest;
  const parent = join(home, 'games');
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const [present] = scanPackFolders(home).home.get(id) ?? [];
  const target = present ?? join(parent, id);
  if (!present && existsSync(target)) throw fault('BAD_FILE', `${target} holds another pack. Rename that folder.`);
  if (present) await keepInStore(home, id);
  // The host ignores names that begin with a dot.
  const draft = mkdtempSync(join(parent, '.adding-'));
  const old = present ? setAside(home, present) : undefined;
  try {
    writePack(draft, pack);
    approve(home, id, pack.hash);
    old?.move();
    renamePatiently(draft, target);
  } catch (error) {
    old?.undo();
    rmSync(draft, { recursive: true, force: true });
    throw error;
  }
  const notes = old?.finish() ?? [];
  const { body } = await loadPack(home, id);
  if (!body.ok) notes.push(body.message ?? '');
  return notes;
}

export async function removePack(home: string, id: string): Promise<Result> {
  const { home: installed, bundled } = scanPackFolders(home);
  const dirs = installed.get(id);
  if (!dirs && bundled.has(id)) throw fault('USAGE', `${id} comes with gamehost, so it cannot be removed.`);
  if (!dirs) throw fault('UNKNOWN_GAME', noSuch('installed pack', id, [...installed.keys()]));
  const notes = dirs.flatMap((dir) => {
    const aside = setAside(home, dir);
    aside.move();
    return aside.finish();
  });
  for (const file of [pinFile(home, id), loadsFile(home, id)]) rmSync(file, { force: true });
  await callRunningHost('unseat', { game: id });
  // Stopping it could lose what the person has not saved.
  const isRunning = (seat: string) =>
    packIdOf(seat) === id && launchState(launchFiles(home, seat))?.state === 'running';
  if (launchedSeats(home).some(isRunning)) notes.push('The game that it launched runs on; gamehost stop ends it.');
  if (bundled.has(id)) notes.push(`The ${id} that comes with gamehost serves again.`);
  return done([`Removed ${id}. Its saved games and history are kept.`, ...notes].join('\n'), { id });
}
