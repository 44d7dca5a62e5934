import { statSync } from 'node:fs';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Launch, OpenOptions } from '../../core/pack/index.ts';
import { wordsOf } from '../../core/pack/words.ts';
import { traitsOf } from '../../core/packaging/link-traits.ts';
import { CHOSEN } from '../../core/packaging/rights.ts';
import { COMMON_SETTINGS, fillTemplate, settingSpecs } from '../../core/packaging/settings.ts';
import { fault, type GameError } from '../../core/protocol/errors.ts';
import { canonical, isObject, own, type JsonObject } from '../../core/util/json.ts';
import { quote, shorten } from '../../core/util/text.ts';
import type { LinkSpec } from '../../schemas/types/manifest.js';
import { shownAddress } from '../links/link.ts';
import type { StoredPack } from '../packs/store.ts';
import { hasNode } from '../packs/node-need.ts';
import { unlessMissing } from '../storage/files.ts';
import { folderNames, grantOf, type Grantee } from './granted-folders.ts';
import { isWithin } from './pack-folder.ts';
import { findProgram } from './programs.ts';

export interface Asker extends Grantee {
  readonly pack: StoredPack;
  readonly templateValues: JsonObject;
}

type Declared = Pick<LinkSpec, 'command' | 'env'> & { cwd?: string };

const HOST_AND_PORT = /^\[?[\w.:-]+\]?:\d+$/;
/** These uses reach all that lies below a folder. */
const WHOLE_TREE = ['serve', 'run', 'load modules from'];

function refusal(what: string, value: unknown, fix: string): GameError {
  const shown = quote(shorten([value].flat().map(String).join(' '), 300));
  return fault('NOT_ALLOWED', `The pack may not ${what} ${shown}, which its owner was not shown. ${fix}`);
}

/** The host and port that an address leads to. Undefined for any other kind of socket. */
function endpointOf(address: unknown): string | undefined {
  if (typeof address !== 'string') return undefined;
  const spelt = HOST_AND_PORT.test(address) ? `http://${address}` : address.trim();
  const url = URL.canParse(spelt) ? new URL(spelt) : undefined;
  if (!url || !/^(http|ws)s?:$/.test(url.protocol)) return undefined;
  return `${url.hostname}:${url.port || (url.protocol.endsWith('s:') ? 443 : 80)}`;
}

/** A driver that is given a file takes the folder that it is in. */
function folderOf(place: string): string {
  return unlessMissing(() => statSync(place))?.isFile() ? dirname(place) : place;
}

/** Holds what a confined pack asks the host to open or start against its manifest and its owner's settings. */
class Allowance {
  readonly #asker: Asker;
  /** What the owner has set. A default is the pack's own word, and counts only where the manifest uses it. */
  readonly #owners: JsonObject;
  readonly #ownersTexts: string[];

  constructor(asker: Asker) {
    const specs = settingSpecs(asker.manifest);
    // The host's own settings name no game, and `deny` is mixed with the pack's default.
    const isForPack = (name: string) => name === 'launch_command' || !own(COMMON_SETTINGS, name);
    const isOwners = ([name, value]: [string, unknown]) =>
      isForPack(name) && value !== undefined && canonical(value) !== canonical(own(specs, name)?.default ?? null);
    this.#asker = asker;
    this.#owners = Object.fromEntries(Object.entries(asker.settings).filter(isOwners));
    this.#ownersTexts = Object.values(this.#owners)
      .flat()
      .filter((value): value is string => typeof value === 'string' && value !== '');
  }

  link(name: string, spec: LinkSpec, given: OpenOptions): void {
    const field = `links.${name}`;
    if (given.address !== undefined) this.#address(given.address, spec, field);
    if (spec.type === 'worker' && given.cwd != null) this.#path('load modules from', given.cwd);
    this.program(spec, given, field);
    const options = isObject(given.options) ? given.options : {};
    if (spec.type === 'godot') this.#godot(options);
    if (spec.type === 'web') this.#web(options, spec, field);
    if (spec.type === 'terminal' && isObject(options.folder))
      for (const path of [options.folder.copy ?? []].flat()) this.#path('copy', path, spec.copyFrom, field);
  }

  program(declared: Declared, { command, cwd, env }: Launch, field: string): void {
    if (command != null && !this.#isCommand(declared.command ?? [], command))
      throw refusal('start', command, `Declare it in ${field}.command, where a last "${CHOSEN}" allows any arguments.`);
    for (const [name, value] of Object.entries(env ?? {})) {
      const template = own(declared.env, name);
      const isDeclared = template === CHOSEN || (template !== undefined && this.#filled(template) === value);
      if (!isDeclared && !this.#ownersTexts.includes(`${name}=${value}`))
        throw refusal('set the variable', name, `Declare "${name}": "${CHOSEN}" in ${field}.env.`);
    }
    if (cwd != null && cwd !== this.#filled(declared.cwd)) this.#path('start a program in', cwd);
  }

  #isCommand(declared: string[], command: unknown): boolean {
    if (!Array.isArray(command) || !command.every((part) => typeof part === 'string')) return false;
    const lists = Object.values(this.#owners).filter((value) => Array.isArray(value)) as string[][];
    if (lists.some((list) => [list, wordsOf(list)].some((words) => canonical(words) === canonical(command))))
      return true;
    const isOpenEnded = declared.at(-1) === CHOSEN;
    const [program, ...args] = (isOpenEnded ? declared.slice(0, -1) : declared).map((part) => this.#filled(part));
    if (program === undefined || (!isOpenEnded && command.length !== declared.length)) return false;
    return this.#isProgram(command[0], program) && args.every((arg, at) => arg === command[at + 1]);
  }

  /** A declared program or one that the owner names, as it is spelt or where `findProgram` finds it. */
  #isProgram(given: unknown, declared?: string): boolean {
    if (typeof given !== 'string') return false;
    const app = /([^/]+)\.app\//.exec(given)?.[1] ?? basename(dirname(given));
    const isFoundAs = (name: string) =>
      isAbsolute(given) &&
      [name, `${name}.exe`].includes(basename(given)) &&
      findProgram(name, { app: app || undefined }, {}).path === given;
    return [declared?.split('|') ?? [], ...this.#ownersTexts].flat().some((name) => name === given || isFoundAs(name));
  }

  #address(address: unknown, spec: LinkSpec, field: string): void {
    const { listens } = traitsOf(spec);
    // The owner is shown only these as addresses that the pack connects to.
    const connects = (link: LinkSpec) => !traitsOf(link).listens && !traitsOf(link).ownsProgram;
    const declared = [spec, ...(listens ? [] : Object.values(this.#asker.manifest.links ?? {}).filter(connects))];
    const named = [...declared.map((link) => this.#filled(link.address)), ...this.#ownersTexts];
    // These links would read another host and port out of a URL.
    const isMisread = (listens || spec.type === 'tcp') && !HOST_AND_PORT.test(String(address));
    const endpoint = isMisread ? undefined : endpointOf(address);
    if (named.some((other) => other === address || (endpoint && endpointOf(other) === endpoint))) return;
    throw refusal('open', shownAddress(String(address)), `Declare it in ${field}.address, or take it from a setting.`);
  }

  #path(use: string, path: unknown, declared: string[] = [], field?: string): void {
    const { home, cacheDir, pack } = this.#asker;
    const granted = folderNames(this.#asker.manifest).map((name) => () => grantOf(this.#asker, name).root);
    const named = [...declared.map((folder) => this.#filled(folder)), ...this.#ownersTexts];
    const place = typeof path === 'string' && isAbsolute(path) ? resolve(path) : undefined;
    const holds = (root?: string) => Boolean(place && root && isAbsolute(root) && isWithin(root, place));
    // The system follows a link before the `..` behind it, and so may end up elsewhere than the spelling says.
    const isPlain = place !== undefined && !String(path).split(/[/\\]/).includes('..');
    if (isPlain && (holds(pack.dir) || holds(cacheDir))) return;
    const touchesHome =
      place !== undefined && (holds(home) || (WHOLE_TREE.includes(use) && isWithin(folderOf(place), home)));
    if (!touchesHome && this.#ownersTexts.includes(path as string)) return;
    if (!touchesHome && isPlain && (named.some(holds) || granted.some((rootOf) => holds(rootOf())))) return;
    const where = field ? `${field}.copyFrom` : 'permissions.files';
    throw refusal(use, path, `Give a full path inside one of the pack's folders, or declare the folder in ${where}.`);
  }

  #godot({ project, program }: JsonObject): void {
    if (project) this.#path('run', project);
    this.#driversProgram(program);
  }

  #web({ url, root, origins, browser, sandbox }: JsonObject, spec: LinkSpec, field: string): void {
    if (root) this.#path('serve', root);
    else if (typeof url === 'string' && url.startsWith('file:')) this.#page(url);
    // With a root, the driver takes only a page in that folder.
    for (const address of [url && !root ? url : [], origins ?? []].flat()) this.#address(address, spec, field);
    this.#driversProgram(browser);
    if (sandbox != null && !sandbox && this.#owners.sandbox !== false)
      throw refusal('turn off', 'sandbox', 'Only the owner may, in a setting of that name.');
  }

  #page(url: string): void {
    const [{ home }, path] = [this.#asker, fileURLToPath(url)];
    if (isWithin(home, path) || isWithin(folderOf(path), home))
      throw refusal('serve', path, "Keep the game in a folder of its own, apart from gamehost's home.");
  }

  #driversProgram(program: unknown): void {
    if (program && !this.#isProgram(program))
      throw refusal('start', program, 'Take it from a setting with no default.');
  }

  #filled(template: string | undefined): string | undefined {
    try {
      return template && fillTemplate(template, this.#asker.templateValues);
    } catch {
      // A setting without a value names nothing.
      return undefined;
    }
  }
}

/** A pack with Node could do it all by itself. */
export function refuseUnshownLink(asker: Asker, name: string, spec: LinkSpec, given: OpenOptions): void {
  if (!hasNode(asker.pack)) new Allowance(asker).link(name, spec, given);
}

export function refuseUnshownLaunch(asker: Asker, given: Launch): void {
  if (hasNode(asker.pack)) return;
  const cwd = typeof given.cwd === 'string' ? resolve(asker.cacheDir, given.cwd) : given.cwd;
  new Allowance(asker).program(asker.manifest.launch ?? {}, { ...given, cwd }, 'launch');
}
