import { realpathSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { mergeSettings } from '../../../core/packaging/merge-settings.ts';
import { variablesOf, type SettingSources } from '../../../core/packaging/settings.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { noSuch } from '../../../core/util/suggest.ts';
import { findGame } from '../../../host/launch/game-folder.ts';
import { idsIn, listPack, scanPackFolders } from '../../../host/packs/catalogue.ts';
import { knownPacks } from '../../../host/packs/known-packs.ts';
import { ConfigFile } from '../../../host/storage/config.ts';
import type { Manifest, ModSpec } from '../../../schemas/types/manifest.js';
import { Backups, reversalOf } from './backups.ts';
import {
  apply,
  changeOf,
  describe,
  isNeeded,
  missingFolders,
  refuseOutside,
  removeIfEmpty,
  type Change,
} from './changes.ts';
import { verifiedFiles } from './source.ts';

/** A game on this machine, and where its mod goes. */
export interface Site {
  name: string;
  mod: ModSpec;
  modDir: string;
  backups: Backups;
}

export interface Plan {
  title: string;
  backup: string;
  changes: Change[];
  carryOut(): void;
}

function manifestOf(home: string, id: string): Manifest {
  const folders = scanPackFolders(home);
  const listing = listPack(home, id, folders, true);
  if (!listing?.pack) throw listing?.problem ?? fault('UNKNOWN_GAME', noSuch('game', id, idsIn(folders)));
  return listing.pack.manifest;
}

/** An undo that names no folder is for the last installation, wherever that went. */
export function siteOf(home: string, id: string, sources: SettingSources, undoing = false): Site {
  const manifest = manifestOf(home, id);
  const { mod, game } = manifest;
  if (!mod) throw fault('NOT_SUPPORTED', `${game.name} needs no mod from gamehost.`);
  const configured = new ConfigFile(home);
  configured.read();
  const { settings } = mergeSettings(manifest, id, { ...sources, configured, games: [id] }, knownPacks(home));
  const backups = new Backups(home, id);
  const last = undoing && !settings[mod.dirSetting ?? ''] && backups.newest();
  if (last) return { name: game.name, mod, modDir: last.modDir, backups };
  const { dir, modDir, searched } = findGame(mod, settings);
  if (!dir || !modDir) {
    const ways = mod.dirSetting && [`--set ${mod.dirSetting}=FOLDER`, ...variablesOf(manifest, mod.dirSetting)];
    const hint = ways ? ` Name its folder with ${ways.join(' or ')}.` : '';
    throw fault('BAD_SETTING', `${game.name} is not in ${searched.join(', ')}.${hint}`);
  }
  refuseOutside(dir, modDir);
  // One folder has one name, however it was reached, so that its backup is found again.
  const realModDir = join(realpathSync(dir), relative(dir, modDir));
  return { name: game.name, mod, modDir: realModDir, backups };
}

export function installPlan({ name, mod, modDir, backups }: Site, folder: string, sums?: string): Plan {
  const changes = verifiedFiles(folder, mod.files, sums).map((file) => changeOf(modDir, file.name, file.bytes));
  const backup = backups.nextDir;
  const carryOut = () => {
    const created = missingFolders(modDir, changes);
    backups.keep(backup, modDir, changes, created);
    try {
      apply(modDir, changes);
    } catch (error) {
      removeIfEmpty(created);
      const isUntouched = changes.every((change) => !isNeeded(changeOf(modDir, change.name, change.from)));
      if (isUntouched) rmSync(backup, { recursive: true });
      throw fault('BAD_FILE', `${modDir} cannot be written: ${messageOf(error)}`);
    }
  };
  return { title: `Install the mod for ${name} in ${modDir}`, backup, changes, carryOut };
}

export function undoPlan({ name, modDir, backups }: Site): Plan {
  const backup = backups.newest(modDir);
  if (!backup) throw fault('USAGE', `There is no installation in ${modDir} to undo.`);
  const changes = reversalOf(backup);
  const carryOut = () => {
    apply(modDir, changes);
    removeIfEmpty(backup.createdFolders);
    rmSync(backup.dir, { recursive: true });
  };
  return { title: `Undo the last installation for ${name} in ${modDir}`, backup: backup.dir, changes, carryOut };
}

export function outline({ title, backup, changes }: Plan) {
  const files = changes.map(describe);
  const lines = files.map(({ step, file, sha256 }) => `  ${step} ${file}${sha256 ? `, SHA-256 ${sha256}` : ''}`);
  return { files, text: [`${title}:`, ...lines, `Backup: ${backup}`].join('\n') };
}
