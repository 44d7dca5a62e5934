import { isBuiltin } from 'node:module';
import { traitsOf } from '../../core/packaging/link-traits.ts';
import { RISKY_KINDS } from '../../core/play/permissions.ts';
import { own } from '../../core/util/json.ts';
import { counted, printable, shorten } from '../../core/util/text.ts';
import { bundleIndex } from '../../host/packs/bundled.ts';
import type { LockedPack } from '../../host/packs/folder.ts';
import type { FolderSpec, LinkSpec, Manifest } from '../../schemas/types/manifest.js';

/** What an owner should know before a pack runs, by label. All of it is read from the files; none of its code runs. */
export function reachOf({ manifest, files }: LockedPack, imports: string[]): Record<string, string[]> {
  const { settings = {}, links = {}, actions = {}, packages = {}, launch, mod } = manifest;
  const risky = Object.entries(actions).filter(([, { kind }]) => RISKY_KINDS.includes(kind));
  const allowed = [settings.allow?.default ?? []].flat();
  const reach = {
    links: Object.values(links).map((link) => linkText(link, manifest)),
    launches: launch ? [withDefaults(launch.command?.join(' ') ?? 'a command that its code chooses', manifest)] : [],
    'mod files': mod ? [`${mod.files.join(', ')} into ${mod.steamFolder}/${mod.target.default}, on install-mod`] : [],
    folders: Object.values(manifest.permissions?.files ?? {}).map((folder) => folderText(folder, manifest)),
    variables: Object.values(settings).flatMap(({ env = [] }) => env),
    secrets: Object.keys(settings).filter((name) => settings[name]?.secret),
    'Node modules': [...new Set(imports.filter(isBuiltin).map((name) => name.replace(/^node:/, '')))],
    packages: [...Object.keys(packages), ...bundleIndex(files).packages],
    'risky actions': risky.map(([name, { kind }]) => `${name} (${kind})`),
    'allows by default': allowed.map(String),
  };
  return Object.fromEntries(Object.entries(reach).filter(([, facts]) => facts.length > 0));
}

function linkText({ type, address, command }: LinkSpec, manifest: Manifest): string {
  const target = withDefaults(address ?? command?.join(' ') ?? 'that its code chooses', manifest);
  return `${traitsOf({ type }).listens ? 'listens on' : type} ${target}`;
}

function folderText({ setting, modSetting, userData, userConfig, write }: FolderSpec, { settings }: Manifest): string {
  const usual = own(settings, setting ?? '')?.default;
  const places = [
    setting && `the folder in the setting ${setting}${usual === undefined ? '' : ` (${String(usual)} unless set)`}`,
    modSetting && `the folder named by ${modSetting.key} in the mod's ${modSetting.file}`,
    userData && `${userData} in your data folder`,
    userConfig && `${userConfig} in your configuration folder`,
  ];
  return `${write ? 'reads and changes' : 'reads'} ${places.filter(Boolean).join(', else ')}`;
}

function withDefaults(template: string, { settings }: Manifest): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) => String(own(settings, name)?.default ?? whole));
}

/** The pack's own words stay on one line each, so that they cannot pass for ours. */
export function summaryText({ manifest, hash, files }: LockedPack, reach: Record<string, string[]>): string {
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
    'A pack is not sandboxed: its code runs with your rights, and can reach more than it declares.',
  ].join('\n');
}
