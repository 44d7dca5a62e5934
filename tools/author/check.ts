import { findingText, type Finding } from '../../core/documents.ts';
import { messageOf } from '../../core/errors.ts';
import { differences, LOCK_FILE, MANIFEST_FILE } from '../../core/lock.ts';
import { mainOf, readManifest } from '../../core/manifest.ts';
import { counted } from '../../core/text.ts';
import { refuseUnfitHost } from '../../core/versions.ts';
import { BUILD } from '../../core/wire.ts';
import { compilePack } from '../../host/packs/compile.ts';
import { parseLock, readFolder, type Folder } from '../../host/packs/folder.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { Result } from '../commands/command.ts';

export interface Checked {
  manifest?: Manifest;
  findings: Finding[];
}

/** Everything but the lock, which `pack` is about to write. */
export async function checkContent(dir: string, folder: Folder): Promise<Checked> {
  const { value: manifest, findings: inManifest, lineOf } = readManifest(folder.files);
  const findings = [...folder.findings, ...inManifest];
  try {
    if (manifest && inManifest.length === 0) refuseUnfitHost(manifest, BUILD.version);
  } catch (error) {
    findings.push({
      file: MANIFEST_FILE,
      line: lineOf(['host']),
      message: messageOf(error),
      fix: 'Change the range, or use another gamehost.',
    });
  }
  if (manifest && typeof (manifest.main ?? '') === 'string' && folder.files.has(mainOf(manifest))) {
    findings.push(...(await compilePack(folder.files, manifest, dir)).findings);
  }
  return { manifest, findings };
}

export async function checkPack(dir: string): Promise<Checked> {
  const folder = readFolder(dir);
  const checked = await checkContent(dir, folder);
  const fix = 'Run gamehost pack, or restore the file.';
  try {
    const found = folder.lockBytes ? differences(parseLock(folder.lockBytes), folder.files) : [];
    checked.findings.push(
      ...found.map(({ file, kind }) => ({ file, message: `It differs from the lock: ${kind}`, fix })),
    );
  } catch (error) {
    checked.findings.push({ file: LOCK_FILE, message: messageOf(error), fix });
  }
  return checked;
}

export function findingsResult(dir: string, { findings, manifest }: Checked): Result {
  const message =
    findings.length > 0
      ? `${dir} has ${counted(findings.length, 'problem')}.`
      : `${manifest?.id} ${manifest?.version} is sound.`;
  return {
    body: { ok: findings.length === 0, message, findings },
    text: [...findings.map(findingText), message].join('\n'),
  };
}
