import { isBuiltin } from 'node:module';
import { rightsText, type ShownRights } from '../../core/packaging/rights.ts';
import { RISKY_KINDS } from '../../core/play/permissions.ts';
import { counted, printable, shorten } from '../../core/util/text.ts';
import { bundleIndex } from '../../host/packs/bundled.ts';
import type { LockedPack } from '../../host/packs/folder.ts';

/** What an owner should know before a pack runs, by label. All of it is read from the files; none of its code runs. */
export function reachOf({ manifest, files }: LockedPack, imports: string[]): Record<string, string[]> {
  const { settings = {}, actions = {}, packages = {}, mod } = manifest;
  const risky = Object.entries(actions).filter(([, { kind }]) => RISKY_KINDS.includes(kind));
  const allowed = [settings.allow?.default ?? []].flat();
  const reach = {
    'mod files': mod ? [`${mod.files.join(', ')} into ${mod.steamFolder}/${mod.target.default}, on install-mod`] : [],
    secrets: Object.keys(settings).filter((name) => settings[name]?.secret),
    'Node modules': [...new Set(imports.filter(isBuiltin).map((name) => name.replace(/^node:/, '')))],
    packages: [...Object.keys(packages), ...bundleIndex(files).packages],
    'risky actions': risky.map(([name, { kind }]) => `${name} (${kind})`),
    'allows by default': allowed.map(String),
  };
  return Object.fromEntries(Object.entries(reach).filter(([, facts]) => facts.length > 0));
}

/** The pack's own words stay on one line each, so that they cannot pass for ours. */
export function summaryText(
  { manifest, hash, files }: LockedPack,
  reach: Record<string, string[]>,
  rights: ShownRights,
): string {
  const { id, version, description = '', game, actions = {} } = manifest;
  const facts = {
    game: [`${game.name} ${game.versions}`],
    holds: [counted(files.size, 'file'), counted(Object.keys(actions).length, 'action')],
    sha256: [hash],
    ...reach,
  };
  const line = (text: string) => shorten(printable(text).replace(/\s+/g, ' '), 2_000);
  return [
    line(`${id} ${version}${description && `: ${description}`}`),
    ...Object.entries(facts).map(([label, values]) => `  ${label}: ${line(values.join(', '))}`),
    rightsText(rights),
  ].join('\n');
}
