import { checkPackFlows } from '../../core/flows/library.ts';
import { differences, LOCK_FILE, MANIFEST_FILE, type PackFiles } from '../../core/packaging/lock.ts';
import { mainOf, readManifest } from '../../core/packaging/manifest.ts';
import { refuseUnfitHost } from '../../core/packaging/versions.ts';
import { messageOf } from '../../core/protocol/errors.ts';
import { findingText, type Document, type Finding } from '../../core/schema/documents.ts';
import { isObject } from '../../core/util/json.ts';
import { counted } from '../../core/util/text.ts';
import { compilePack } from '../../host/packs/compile.ts';
import { parseLock, readFolder, type Folder } from '../../host/packs/folder.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { Result } from '../cli/commands/command.ts';
import { withDependencies } from './dependencies.ts';
import { globalFindings } from './rules/globals.ts';
import { guideFindings } from './rules/guide.ts';
import { helperFindings } from './rules/helpers.ts';
import { invariantFindings } from './rules/invariants.ts';
import { actionFindings } from './rules/schemas.ts';
import { secretDefaults, secretFindings } from './rules/secrets.ts';
import { settingFindings } from './rules/settings.ts';

export interface Checked {
  /** Sound only if there are no findings. */
  manifest?: Manifest;
  files: PackFiles;
  findings: Finding[];
  /** What its code imports from outside its own files. */
  imports: string[];
}

function hostFindings({ value: manifest, findings, lineOf }: Document<Manifest>): Finding[] {
  try {
    if (manifest && findings.length === 0) refuseUnfitHost(manifest);
    return [];
  } catch (error) {
    const fix = 'Change the range, or use another gamehost.';
    return [{ file: MANIFEST_FILE, line: lineOf(['host']), message: messageOf(error), fix }];
  }
}

/** Flows are checked against the actions, so those must be readable; if they are not, that has its finding. */
function flowFindings(manifest: Manifest, files: PackFiles): Finding[] {
  const isReadable =
    typeof (manifest.flows ?? '') === 'string' && Object.values(manifest.actions ?? {}).every(isObject);
  return isReadable ? checkPackFlows(files, manifest) : [];
}

/** Everything but the lock, which `pack` is about to write. `files` are what it would lock, but for the types. */
export async function checkContent(dir: string, folder: Folder = readFolder(dir)): Promise<Checked> {
  const document = readManifest(folder.files);
  const { value: manifest, lineOf } = document;
  const findings = [...folder.findings, ...document.findings, ...hostFindings(document)];
  if (!isObject(manifest)) return { files: folder.files, findings, imports: [] };
  findings.push(
    ...actionFindings(manifest, lineOf),
    ...invariantFindings(manifest, lineOf),
    ...(document.findings.length === 0 ? settingFindings(manifest, lineOf) : []),
    ...secretDefaults(manifest, lineOf),
    ...guideFindings(manifest, folder.files),
    ...flowFindings(manifest, folder.files),
    ...secretFindings(folder.files),
  );
  if (typeof (manifest.main ?? '') !== 'string' || !folder.files.has(mainOf(manifest)))
    return { manifest, files: folder.files, findings, imports: [] };
  const { files, findings: unbundled } = await withDependencies(dir, folder.files, manifest);
  const compiled = await compilePack(files, manifest, dir);
  const { findings: inCode, imports } = compiled;
  findings.push(...(unbundled.length > 0 ? unbundled : inCode));
  if (findings.length === 0) findings.push(...(await helperFindings(manifest, files)), ...globalFindings(compiled));
  return { manifest, files, findings, imports };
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

export function findingsResult(dir: string, { findings, manifest }: Pick<Checked, 'findings' | 'manifest'>): Result {
  const message =
    findings.length > 0
      ? `${dir} has ${counted(findings.length, 'problem')}.`
      : `${manifest?.id} ${manifest?.version} is sound.`;
  return {
    body: { ok: findings.length === 0, message, findings },
    text: [...findings.map(findingText), message].join('\n'),
  };
}
