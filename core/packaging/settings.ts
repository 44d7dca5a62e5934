import { resolve } from 'node:path';
import type { Manifest, SettingSpec } from '../../schemas/types/manifest.js';
import { fault } from '../protocol/errors.ts';
import { variableName } from '../protocol/variables.ts';
import { parseSeat } from '../protocol/seat-name.ts';
import { checker } from '../schema/checker.ts';
import { isNearMiss, kindOf, noSuchSetting } from '../schema/discreet.ts';
import { own, type JsonObject } from '../util/json.ts';
import { itemsOf, wordsOfKey } from './denial-keys.ts';
import valueSchema from './setting-value.schema.json' with { type: 'json' };

/** Settings that the host gives every pack. A manifest may repeat one to change its default. */
export const COMMON_SETTINGS: Record<string, SettingSpec> = {
  allow: {
    type: 'array',
    default: [],
    description: 'Kinds (destructive, cheat), action names or patterns that may be used',
  },
  deny: { type: 'array', default: [], description: 'Kinds, action names or patterns that may not be used' },
  lease_seconds: {
    type: 'number',
    default: 180,
    minimum: 0.1,
    maximum: 3000,
    description: 'How long the lease outlasts its last use',
  },
  accept_version: {
    type: 'string',
    description: "One exact game version outside the pack's range, to be played untested",
  },
  launch_command: { type: 'array', description: 'The program and arguments that start the game' },
  record: { type: 'string', description: "A file that keeps the seat's wire traffic" },
  replay: { type: 'string', description: 'A recording that stands in for the game' },
};

/** These apply to the client that gives them, so they never conflict with an open seat. */
export const CLIENT_SETTINGS = ['allow', 'deny', 'record'];

export interface SettingSources {
  /** From `--set`. A key may name its game or seat: `nim.port`, `nim:2.port`. */
  set?: Record<string, unknown>;
  env?: Record<string, string | undefined>;
}

/** The `games` of config.json. */
export interface Configured {
  games: Record<string, JsonObject>;
  /** The file and line of a value. */
  placeOf(path: string[]): string;
}

const checkValue = checker(valueSchema, { $data: true });

export function settingSpecs(manifest: Manifest): Record<string, SettingSpec> {
  return { ...COMMON_SETTINGS, ...manifest.settings };
}

export function variablesOf(manifest: Manifest, name: string): string[] {
  const aliases = (settingSpecs(manifest)[name]?.env ?? []).map((alias) => variableName(alias));
  return [`GAMEHOST_${manifest.id}_${name}`.toUpperCase(), ...aliases];
}

/** What a client says of a seat's settings, other than `deny`. With `strict`, a key that this pack lacks is a mistake. */
export function explicitSettings(
  manifest: Manifest,
  { set = {}, env = {} }: SettingSources,
  strict: boolean,
  seat = manifest.id,
): JsonObject {
  const specs = settingSpecs(manifest);
  const explicit: JsonObject = {};
  const owners = [seat === manifest.id ? `${seat}:1` : seat, manifest.id];
  for (const [name, spec] of Object.entries(specs)) {
    if (name === 'deny') continue;
    const variable = variablesOf(manifest, name).find((candidate) => env[candidate]);
    const given = owners.reduceRight((value, owner) => own(set, `${owner}.${name}`) ?? value, own(set, name));
    if (given !== undefined) explicit[name] = settingValue(`--set ${name}`, spec, given);
    else if (variable) explicit[name] = settingValue(variable, spec, env[variable]);
    const path = spec.path && explicit[name];
    if (path && typeof path === 'string' && env.PWD) explicit[name] = resolve(env.PWD, path);
  }
  for (const key of Object.keys(set)) {
    const [name = '', game] = key.split('.').toReversed();
    const isOurs = game === undefined ? strict : owners.includes(game);
    if (isOurs && !own(specs, name))
      throw fault('BAD_SETTING', `--set: ${noSuchSetting(`${manifest.id} setting`, name, Object.keys(specs))}`);
  }
  return explicit;
}

/** What config.json says of a seat, weakest first: the pack's section and then the seat's, each as spelt exactly last. */
export function configuredSettings({ id }: Manifest, seat: string, configured?: Configured) {
  const sections = Object.entries(configured?.games ?? {}).flatMap(([section, values]) => {
    const named = parseSeat(wordsOfKey(section).join(' '));
    if (named?.packId !== id || (named.numbered && named.name !== seat)) return [];
    return [{ section, values, rank: (named.numbered ? 2 : 0) + (section === named.name ? 1 : 0) }];
  });
  return sections
    .toSorted((a, b) => a.rank - b.rank)
    .flatMap(({ section, values }) => Object.entries(values).map(([name, value]) => ({ section, name, value })));
}

/** Explicit settings, then config.json, then the defaults. A `null` in config.json stands for the default. */
export function resolveSettings(
  manifest: Manifest,
  seat: string,
  explicit: JsonObject,
  configured?: Configured,
): JsonObject {
  const specs = settingSpecs(manifest);
  const settings: JsonObject = {};
  for (const [name, spec] of Object.entries(specs)) if (spec.default !== undefined) settings[name] = spec.default;
  const written = configuredSettings(manifest, seat, configured);
  for (const { section, name, value } of new Map(written.map((each) => [each.name, each])).values()) {
    const spec = own(specs, name);
    const place = () => configured?.placeOf(['games', section, name]);
    if (!spec)
      throw fault('BAD_SETTING', `${place()}: ${noSuchSetting(`${manifest.id} setting`, name, Object.keys(specs))}`);
    if (value !== null && name !== 'deny')
      settings[name] = settingValue(`${place()}: games.${section}.${name}`, spec, value);
  }
  const denied = [settings.deny, ...written.map(({ name, value }) => (name === 'deny' ? value : [])), explicit.deny];
  const deny = [...new Set(denied.flatMap(itemsOf))].filter((item) => typeof item === 'string');
  return { ...settings, ...explicit, deny };
}

export function settingValue(where: string, spec: SettingSpec, given: unknown): unknown {
  const value =
    typeof given === 'string'
      ? fromText(spec.type, given)
      : spec.type === 'string' && typeof given === 'number'
        ? String(given)
        : given;
  if (checkValue({ ...spec, value: value ?? null }).length > 0)
    throw fault(
      'BAD_SETTING',
      `${where} must be ${wantedBy(spec)}${spec.secret ? '' : `, not ${mistakenText(spec, value)}`}.`,
    );
  return value;
}

/** Text may have swallowed a password, as when a line break or a quote is missing. */
function mistakenText({ enum: values = [] }: SettingSpec, value: unknown): string {
  const isHarmless = typeof value === 'string' ? isNearMiss(value, values) : typeof value !== 'object';
  return isHarmless ? JSON.stringify(value) : kindOf(value);
}

function fromText(type: SettingSpec['type'], text: string): unknown {
  const trimmed = text.trim();
  if (type === 'string') return text;
  if (type === 'boolean')
    return /^(true|1|yes|on)$/i.test(trimmed) ? true : /^(false|0|no|off)$/i.test(trimmed) ? false : text;
  if (type !== 'array') return /^-?\d+(\.\d+)?$/.test(trimmed) ? Number(trimmed) : text;
  if (!trimmed.startsWith('[')) return trimmed.split(/\s*,\s*/).filter(Boolean);
  try {
    return JSON.parse(trimmed);
  } catch {
    return text;
  }
}

function wantedBy({ type, enum: values, minimum, maximum }: SettingSpec): string {
  if (type === 'array') return 'a list of strings';
  if (type === 'boolean') return 'true or false';
  if (type === 'string') return values ? `one of ${values.join(', ')}` : 'text';
  const bounds = [minimum !== undefined && `at least ${minimum}`, maximum !== undefined && `at most ${maximum}`];
  const range = bounds.filter(Boolean).join(' and ');
  return `${type === 'integer' ? 'a whole number' : 'a number'}${range && ` of ${range}`}`;
}

/** Replaces each `{name}` in a manifest's address or command. */
export function fillTemplate(template: string, values: JsonObject): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = own(values, name);
    if (value === undefined) throw fault('BAD_SETTING', `The setting ${name} has no value.`);
    return typeof value === 'string' ? value : JSON.stringify(value);
  });
}
