import { MANIFEST_FILE } from '../../../core/packaging/lock.ts';
import { undeclaredIn } from '../../../core/packaging/manifest.ts';
import { settingSpecs, settingValue } from '../../../core/packaging/settings.ts';
import type { Document, Finding } from '../../../core/schema/documents.ts';
import { didYouMean } from '../../../core/util/suggest.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';

type Report = (path: string[], message: string, fix: string) => void;

/** Mistakes about settings with which a pack still loads. The manifest must be free of those that stop it. */
export function settingFindings(manifest: Manifest, lineOf: Document<Manifest>['lineOf']): Finding[] {
  const findings: Finding[] = [];
  const report: Report = (path, message, fix) =>
    findings.push({ file: MANIFEST_FILE, line: lineOf(path), message: `${path.join('.')} ${message}`, fix });
  checkUses(manifest, report);
  checkDefaults(manifest, report);
  return findings;
}

function checkUses(manifest: Manifest, report: Report): void {
  const { launch = {}, standIn = {}, mod } = manifest;
  const declared = Object.keys(settingSpecs(manifest));
  const unknown = (names: string[] = []) => names.filter((name) => !declared.includes(name));
  const uses = {
    'launch.command': undeclaredIn(manifest, launch.command ?? []),
    'launch.cwd': undeclaredIn(manifest, [launch.cwd ?? '']),
    'launch.env': undeclaredIn(manifest, Object.values(launch.env ?? {})),
    'launch.requires': unknown(launch.requires),
    'standIn.command': undeclaredIn(manifest, standIn.command ?? []).filter((name) => name !== 'freePort'),
    'standIn.settings': unknown(Object.keys(standIn.settings ?? {})),
    'mod.dirSetting': unknown(mod?.dirSetting === undefined ? [] : [mod.dirSetting]),
  };
  for (const [field, names] of Object.entries(uses))
    for (const name of new Set(names))
      report(
        field.split('.'),
        `uses the setting "${name}", which is not declared.${didYouMean(name, declared)}`,
        'Add it to settings.',
      );
}

/** What an owner types is converted to the setting's type, but the code gets a default as it is written. */
function checkDefaults({ settings = {} }: Manifest, report: Report): void {
  for (const [name, spec] of Object.entries(settings)) {
    if (spec.default === undefined || spec.secret) continue;
    const converted = settingValue('It', spec, spec.default);
    if (typeof converted !== typeof spec.default)
      report(['settings', name, 'default'], `is not of the type ${spec.type}`, `Write ${JSON.stringify(converted)}.`);
  }
}
