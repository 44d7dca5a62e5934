import type { FolderSpec, LinkSpec, Manifest } from '../../schemas/types/manifest.js';
import { own } from '../util/json.ts';
import { printable } from '../util/text.ts';
import { traitsOf } from './link-traits.ts';

/** What a pack may do, in the words that its owner is shown. The host enforces the same fields. */

/** Ends a declared command, or stands for a variable's value, where the pack's code chooses. */
export const CHOSEN = '...';

/** Each kind of right in a few words, the weightiest first. */
const KINDS = {
  node: 'do all that you can',
  program: 'start a program with your rights',
  service: 'reach a service with your rights',
  network: 'use the network',
  folder: 'use further folders',
  variable: 'read variables',
};

export interface Right {
  kind: keyof typeof KINDS;
  /** Follows "It may". */
  text: string;
  /** It is more than a dropped pack gets, so the owner is asked. */
  needsConsent: boolean;
}

type Program = Pick<LinkSpec, 'command' | 'env' | 'copyFrom'> & { cwd?: string };

const NODE = 'do everything that you can: it has Node, so its code runs with your rights';
const DRIVEN: Partial<Record<LinkSpec['type'], string>> = {
  godot: 'Godot on its own files or on a project that you name',
  web: 'your browser on its own files or on a site that you name',
};

/** Our variables that hold a door's token, a model's key or the queue's password. A pack with a fitting id would get them as its settings. */
const OWN_SECRETS = /^GAMEHOST_(TOKEN_|MODEL_|QUEUE_PASSWORD$)/;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\]):[^:]*$/;
/** Services that run commands for whoever connects, and so would give a plain link the user's rights. */
const TRUSTING_SERVICES: Record<string, string> = {
  2375: 'Docker',
  5037: "Android's debug bridge",
  6000: 'the X display',
  6379: 'Redis',
  9222: "a browser's debugger",
  9229: "Node's debugger",
};

/** The command and variables that the manifest fixes. */
export function declaredProgram({ command, env = {} }: Program, fill: (template: string) => string) {
  const fixed = Object.entries(env).filter(([, value]) => value !== CHOSEN);
  return {
    command: command
      ?.filter((part) => part !== CHOSEN)
      .map((part, at) => fill(at === 0 ? part.replace(/\|.*/, '') : part)),
    env: Object.fromEntries(fixed.map(([name, value]) => [name, fill(value)])),
  };
}

function withDefaults(template: string, { settings }: Manifest): string {
  return template.replace(/\{(\w+)\}/g, (whole, name: string) => {
    const usual = own(settings, name)?.default;
    if (usual === undefined || ['node', 'packDir', 'cacheDir'].includes(name)) return whole;
    return typeof usual === 'string' ? usual : JSON.stringify(usual);
  });
}

function programText({ command = [], env = {}, cwd, copyFrom = [] }: Program, manifest: Manifest): string {
  const word = (template: string) => withDefaults(template, manifest).replace(/^$|^[^]*\s[^]*$/, (all) => `"${all}"`);
  const fixed = command.filter((part) => part !== CHOSEN).map(word);
  const variables = Object.entries(env).map(([name, value]) => (value === CHOSEN ? name : `${name}=${word(value)}`));
  return [
    fixed.length > 0 ? fixed.join(' ') : 'a program that you name',
    command.includes(CHOSEN) && 'with further arguments that it chooses',
    `in ${cwd ? `${word(cwd)} or ` : ''}a folder of its own or of your settings`,
    variables.length > 0 && `with the variables ${variables.join(' ')}`,
    copyFrom.length > 0 && `with files from ${copyFrom.map(word).join(' ')}`,
  ]
    .filter(Boolean)
    .join(', ');
}

function starting(what: string): Right {
  return { kind: 'program', text: `start ${what}; through that program it has your rights`, needsConsent: true };
}

/** As a URL and as `host:port`, since a pack's links may open each other's addresses. */
function portsIn(address: string): string[] {
  const inUrl = URL.canParse(address) ? new URL(address).port : '';
  return [inUrl, String(Number(/:(\d+)$/.exec(address)?.[1]))];
}

function linkRights(link: LinkSpec, manifest: Manifest): Right[] {
  const { listens, ownsProgram } = traitsOf(link);
  if (link.type === 'worker') return [];
  const address = link.address && withDefaults(link.address, manifest);
  if (ownsProgram) {
    const site = address ? `, or on ${address}` : '';
    return [starting(DRIVEN[link.type]?.concat(site) ?? programText(link, manifest))];
  }
  const text = `${listens ? 'listen on' : 'connect to'} ${address ?? 'an address that you name'} (${link.type})`;
  const network = (needsConsent: boolean, more = ''): Right[] => [{ kind: 'network', text: text + more, needsConsent }];
  if (address === undefined) return network(false);
  if (listens) return LOOPBACK.test(address) ? network(false) : network(true, ', which other machines may reach');
  const [service] = portsIn(address).flatMap((port) => own(TRUSTING_SERVICES, port) ?? []);
  if (service)
    return [
      {
        kind: 'service',
        text: `${text}, the usual port of ${service}, which gives it your rights`,
        needsConsent: true,
      },
    ];
  // Such a socket is a file, and often that of a service which trusts its user.
  return network(/\+unix:/i.test(address.replace(/\s/g, '')));
}

function reading(variable: string, needsConsent: boolean): Right {
  return { kind: 'variable', text: `read the variable ${variable}`, needsConsent };
}

function folderText(folder: FolderSpec, { settings }: Manifest): string {
  const { setting, holding, modSetting, userData, userConfig, write } = folder;
  const usual = own(settings, setting ?? '')?.default;
  const places = [
    setting && `the folder in the setting ${setting}${usual === undefined ? '' : ` (${String(usual)} unless set)`}`,
    modSetting && `the folder named by ${modSetting.key} in the mod's ${modSetting.file}`,
    userData && `${userData} in your data folder`,
    userConfig && `${userConfig} in your configuration folder`,
  ];
  const above = holding ? `, or the nearest above it that holds ${holding}` : '';
  return `${write ? 'read and change' : 'read'} ${places.filter(Boolean).join(', else ')}${above}`;
}

function gameFolderText({ mod, settings }: Manifest): string[] {
  if (!mod) return [];
  const usual = own(settings, mod.dirSetting ?? '')?.default;
  return [`read the game's folder, ${usual === undefined ? `${mod.steamFolder} in Steam's library` : String(usual)}`];
}

export function rightsOf(manifest: Manifest, hasNode: boolean): Right[] {
  const { id, links = {}, settings = {}, launch, permissions } = manifest;
  const usualLaunch = settings.launch_command?.default;
  const launches = [launch, usualLaunch === undefined ? undefined : { command: [usualLaunch].flat().map(String) }];
  const folders = Object.values(permissions?.files ?? {}).map((folder) => folderText(folder, manifest));
  // A pack chooses its own id, so text under that prefix may be another program's token.
  const variables = Object.values(settings).flatMap(({ env = [], type }) =>
    env.map((name) => reading(name, type === 'string' || type === 'array' || !name.toLowerCase().startsWith(`${id}_`))),
  );
  const ownSecrets = Object.keys(settings)
    .map((name) => `GAMEHOST_${id}_${name}`.toUpperCase())
    .filter((name) => OWN_SECRETS.test(name))
    .map((name) => reading(name, true));
  const rights: Right[] = [
    ...(hasNode ? [{ kind: 'node', text: NODE, needsConsent: true } as const] : []),
    ...Object.values(links).flatMap((link) => linkRights(link, manifest)),
    ...launches.flatMap((program) => (program ? starting(programText(program, manifest)) : [])),
    ...[...gameFolderText(manifest), ...folders].map((text): Right => ({ kind: 'folder', text, needsConsent: true })),
    ...variables,
    ...ownSecrets,
  ];
  // The pack's own words stay on one line, so that they cannot pass for ours.
  const lines = rights.map((right) => ({ ...right, text: printable(right.text).replace(/\s+/g, ' ') }));
  return [...new Map(lines.map((right) => [right.text, right])).values()];
}

/** Follows "It may". Undefined if there are none. */
export function inShort(rights: Right[]): string | undefined {
  const held = Object.entries(KINDS).filter(([name]) => rights.some(({ kind }) => kind === name));
  return held.map(([, words]) => words).join(', ') || undefined;
}

/** The same with what an update adds to the version that serves. */
export interface ShownRights {
  may: string[];
  inShort?: string;
  adds?: string[];
  isConfined: boolean;
}

/** Nothing is cut short, since a command's end matters as much as its start. */
export function rightsText({ may, adds, isConfined }: ShownRights): string {
  const lines = may.map((text) => `  ${text}${adds?.includes(text) ? ' (new in this version)' : ''}`);
  const rest = may.length > 0 ? 'Beyond that its code' : 'Its code';
  return [
    ...(may.length > 0 ? ['It may:', ...lines] : []),
    ...(adds?.length === 0 ? ['This version asks for nothing more than the one before.'] : []),
    ...(isConfined ? [`${rest} is confined to its own folders, with no network, programs or environment.`] : []),
  ].join('\n');
}
