import { realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LOCK_FILE, lockText, type PackFiles } from '../../core/packaging/lock.ts';
import { counted } from '../../core/util/text.ts';
import { bundleIndex } from '../../host/packs/bundled.ts';
import { readFolder } from '../../host/packs/folder.ts';
import { approve } from '../../host/packs/pins.ts';
import { BUNDLED_GAMES } from '../../host/paths.ts';
import { writeUserFile } from '../../host/storage/files.ts';
import { refuseOtherFile } from '../../host/storage/outputs.ts';
import { done, type Result } from '../cli/commands/command.ts';
import { actionTypes, TYPES_FILE } from './action-types.ts';
import { archiveOf, archivePath, writeArchive } from './archive.ts';
import { checkContent, findingsResult } from './check.ts';
import { linkGamehost } from './editor.ts';
import { GIT_ATTRIBUTES, keepingLineEndings } from './git-attributes.ts';
import { locked } from './locked.ts';

/** Writes only what differs, which is never a file that the author wrote. */
function writeGenerated(dir: string, present: PackFiles, wanted: PackFiles): void {
  for (const path of present.keys()) if (!wanted.has(path)) rmSync(join(dir, path));
  for (const [path, bytes] of wanted) {
    if (!present.get(path)?.equals(bytes)) writeUserFile(join(dir, path), bytes);
  }
}

/** Writes the types, the bundle and the lock of a sound pack, and trusts that version in the home. */
export async function packFolder(dir: string, home: string, archive?: string | true): Promise<Result> {
  const folder = readFolder(dir);
  const checked = await checkContent(dir, folder);
  const { manifest, findings } = checked;
  if (!manifest || findings.length > 0) return findingsResult(dir, checked);
  const archiveFile = archive && archivePath(archive, dir, manifest);
  if (archiveFile) refuseOtherFile(archiveFile, archiveOf(manifest));
  const files = new Map(checked.files).set(TYPES_FILE, Buffer.from(await actionTypes(manifest)));
  // The bundled packs have this rule at the root of their repository.
  if (dirname(realpathSync(dir)) !== BUNDLED_GAMES)
    files.set(GIT_ATTRIBUTES, keepingLineEndings(files.get(GIT_ATTRIBUTES)));
  const pack = locked(files, manifest);
  approve(home, manifest.id, pack.hash);
  writeGenerated(dir, folder.files, files);
  writeUserFile(join(dir, LOCK_FILE), lockText(pack.lock));
  linkGamehost(dir, manifest);
  if (archiveFile) await writeArchive(archiveFile, pack);

  const { id, version } = manifest;
  const { packages: bundled } = bundleIndex(files);
  const lines = [
    `Packed ${id} ${version}: ${counted(files.size, 'file')}, sha256 ${pack.hash}`,
    bundled.length > 0 && `Bundled ${bundled.join(', ')}`,
    archiveFile && `Wrote ${archiveFile}`,
  ];
  return done(lines.filter(Boolean).join('\n'), { id, version, hash: pack.hash, bundled, archive: archiveFile });
}
