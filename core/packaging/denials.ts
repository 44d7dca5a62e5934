import { distance } from 'fastest-levenshtein';
import type { Manifest } from '../../schemas/types/manifest.js';
import { fault, type GameError } from '../protocol/errors.ts';
import { parseSeat } from '../protocol/seat-name.ts';
import { own } from '../util/json.ts';
import { shorten } from '../util/text.ts';
import { denialKey, denialVariable, itemsOf, wordsOfKey, type DenialKey } from './denial-keys.ts';
import { settingSpecs, variablesOf, type Configured, type SettingSources } from './settings.ts';

/** One item of a `deny`, as it was written. */
export interface Written {
  text: string;
  /** Made only for a message, since finding a line takes time. */
  where: () => string;
  /** A client gave it, with a variable or `--set`. */
  isExplicit?: boolean;
  /** It was given for several games at once, and need name an action of only one. */
  isShared?: boolean;
}

/** Everything that denies something on one seat. */
export interface Denials {
  held: Written[];
  /** Written for a game that nobody knows, and so perhaps meant for this one. */
  doubtful: (Written & { address: string })[];
  /** What was meant for this game, and cannot be read. */
  mistakes: GameError[];
}

/** The packs of a home, by which a mistyped id is told from another game's. */
export interface KnownPacks {
  ids(): string[];
  /** The pack has been played in this home, so settings for it are no mistake even if it is gone. */
  wasPlayed?(id: string): boolean;
  manifestOf?(id: string): Manifest | undefined;
}

export interface DenialSources extends SettingSources {
  configured?: Configured;
  /** The client's games. With exactly one, a key that names no game is for that one alone. */
  games?: string[];
}

interface Source extends DenialKey {
  where: () => string;
  value: unknown;
  isExplicit?: boolean;
}

/** Gathers a seat's denials from the pack's default, config.json, the variables and `--set`. None replaces another. */
export function denialsOf(manifest: Manifest, seat: string, sources: DenialSources, known: KnownPacks): Denials {
  const { id } = manifest;
  const denials: Denials = { held: [], doubtful: [], mistakes: [] };
  const refuse = (message: string) => denials.mistakes.push(fault('BAD_SETTING', message));
  for (const { address, isMisspelt, where, value, isExplicit } of sourcesOf(manifest, sources)) {
    const items = itemsOf(value);
    if (items.length === 0) continue;
    const texts = items.filter((item) => typeof item === 'string');
    const named = parseSeat(address);
    if (!address || named?.packId === id) {
      const isShared = !address && sources.games?.length !== 1;
      if (named?.numbered && named.name !== seat) continue;
      if (isMisspelt) refuse(`${where()} is no setting. Did you mean "deny"?`);
      else if (texts.length < items.length) refuse(`${where()} must be a list of strings.`);
      if (!isMisspelt) denials.held.push(...texts.map((text) => ({ text, where, isExplicit, isShared })));
      continue;
    }
    const ids = known.ids();
    if (named && (ids.includes(named.packId) || known.wasPlayed?.(named.packId))) continue;
    const meant = likeliest(address, [id, ...ids]);
    if (meant.includes(id))
      refuse(
        `${where()} is for ${JSON.stringify(shorten(address, 80))}, which is no game or seat. Did you mean "${id}"?`,
      );
    else if (meant.length === 0) denials.doubtful.push(...texts.map((text) => ({ text, where, address })));
  }
  return denials;
}

function* sourcesOf(manifest: Manifest, { configured, env = {}, set = {} }: DenialSources): Generator<Source> {
  const { id } = manifest;
  const specs = settingSpecs(manifest);
  const ours = { address: id, isMisspelt: false };
  const isOtherSetting = (name: string) => name !== 'deny' && own(specs, name) !== undefined;
  yield { ...ours, where: () => `The default deny of ${id}`, value: specs.deny?.default };

  for (const [section, settings] of Object.entries(configured?.games ?? {})) {
    for (const [name, value] of Object.entries(settings)) {
      const key = isOtherSetting(name) ? undefined : denialKey(name);
      const where = () => `${configured?.placeOf(['games', section, name])}: ${name}`;
      const address = wordsOfKey(section).join(' ');
      if (key) yield { address, isMisspelt: key.isMisspelt || key.address !== '', where, value };
    }
  }

  const aliases = variablesOf(manifest, 'deny');
  const isOthers = (variable: string) =>
    Object.keys(specs).some((name) => name !== 'deny' && variablesOf(manifest, name).includes(variable));
  for (const [variable, value] of Object.entries(env)) {
    const key = aliases.includes(variable) ? { ...ours, isForeign: false } : denialVariable(variable);
    if (key && (!key.isForeign || key.address === id) && !isOthers(variable))
      yield { ...key, where: () => `The variable ${variable}`, value, isExplicit: true };
  }

  for (const [name, value] of Object.entries(set)) {
    const key = denialKey(name);
    if (key && !isOtherSetting(name.split('.').at(-1) ?? ''))
      yield { ...key, where: () => `--set ${name}`, value, isExplicit: true };
  }
}

/** The ids that a name which is none of them comes closest to, if it comes close. */
function likeliest(address: string, ids: string[]): string[] {
  const words: string[] = address.match(/\p{L}+/gu) ?? [];
  const slipsTo = (id: string) => {
    if (words.includes(id) || address.split(/[ :]/).includes(id) || (id.length > 3 && words.join('').includes(id)))
      return 0;
    const slips = Math.min(...[words.join(''), ...words].map((word) => distance(word, id)));
    return slips <= Math.min(2, id.length / 3) ? slips : Infinity;
  };
  const fewest = Math.min(...ids.map(slipsTo));
  return fewest === Infinity ? [] : ids.filter((id) => slipsTo(id) === fewest);
}
