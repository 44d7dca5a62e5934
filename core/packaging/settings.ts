import type { Manifest, SettingSpec } from '../../schemas/types/manifest.js';
import { fault } from '../protocol/errors.ts';
import { own, type JsonObject } from '../util/json.ts';
import { didYouMean, noSuch } from '../util/suggest.ts';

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
  launch_command: { type: 'array', description: 'The program and arguments that start the game' },
  record: { type: 'string', description: "A file that keeps the seat's wire traffic" },
  replay: { type: 'string', description: 'A recording that stands in for the game' },
};

/** These apply to the client that gives them, so they never conflict with an open seat. */
export const CLIENT_SETTINGS = ['allow', 'deny', 'record'];

export interface SettingSources {
  /** From `--set`. A key may name its game: `nim.port`. */
  set?: Record<string, unknown>;
  env?: Record<string, string | undefined>;
}

export function settingSpecs(manifest: Manifest): Record<string, SettingSpec> {
  return { ...COMMON_SETTINGS, ...manifest.settings };
}

export function variablesOf(manifest: Manifest, name: string): string[] {
  return [`GAMEHOST_${manifest.id}_${name}`.toUpperCase(), ...(settingSpecs(manifest)[name]?.env ?? [])];
}

/** What a client says of a pack's settings. With `strict`, a key that this pack does not have is a mistake. */
export function explicitSettings(
  manifest: Manifest,
  { set = {}, env = {} }: SettingSources,
  strict: boolean,
): JsonObject {
  const specs = settingSpecs(manifest);
  const explicit: JsonObject = {};
  for (const [name, spec] of Object.entries(specs)) {
    const variable = variablesOf(manifest, name).find((candidate) => env[candidate]);
    const given = own(set, `${manifest.id}.${name}`) ?? own(set, name);
    if (given !== undefined) explicit[name] = settingValue(`--set ${name}`, spec, given);
    else if (variable) explicit[name] = settingValue(variable, spec, env[variable]);
  }
  for (const key of Object.keys(set)) {
    const [name = '', game] = key.split('.').toReversed();
    const isOurs = game === undefined ? strict : game === manifest.id;
    if (isOurs && !own(specs, name))
      throw fault('BAD_SETTING', noSuch(`${manifest.id} setting`, name, Object.keys(specs)));
  }
  return explicit;
}

/** Explicit settings, then config.json, then the defaults. `placeOf` names a configured setting's file and line. */
export function resolveSettings(
  manifest: Manifest,
  explicit: JsonObject,
  configured: JsonObject,
  placeOf: (setting: string) => string = () => 'config.json',
): JsonObject {
  const specs = settingSpecs(manifest);
  const settings: JsonObject = {};
  for (const [name, spec] of Object.entries(specs)) if (spec.default !== undefined) settings[name] = spec.default;
  for (const [name, value] of Object.entries(configured)) {
    const spec = own(specs, name);
    if (!spec)
      throw fault('BAD_SETTING', `${placeOf(name)}: ${noSuch(`${manifest.id} setting`, name, Object.keys(specs))}`);
    if (value !== null) settings[name] = settingValue(`${placeOf(name)}: games.${manifest.id}.${name}`, spec, value);
  }
  const resolved = { ...settings, ...explicit };
  refuseMisspeltDenial(manifest, resolved.deny, 'deny' in explicit ? 'The setting deny' : `${placeOf('deny')}: deny`);
  return resolved;
}

/** A near miss would silently deny nothing. Other names pass, since a game may declare them at run time. */
function refuseMisspeltDenial({ actions = {} }: Manifest, denied: unknown, where: string): void {
  const names = [...Object.keys(actions), 'read', 'write', 'destructive', 'cheat'];
  for (const entry of Array.isArray(denied) ? denied.map(String) : []) {
    const hint = names.includes(entry) || /[*?[{]/.test(entry) ? '' : didYouMean(entry.normalize('NFKC').trim(), names);
    if (hint)
      throw fault(
        'BAD_SETTING',
        `${where} has ${JSON.stringify(entry)}, which is no action.${hint} If not, end it with *.`,
      );
  }
}

export function settingValue(where: string, spec: SettingSpec, given: unknown): unknown {
  const value =
    typeof given === 'string'
      ? fromText(spec.type, given)
      : spec.type === 'string' && typeof given === 'number'
        ? String(given)
        : given;
  const wanted = unmet(spec, value);
  if (wanted)
    throw fault('BAD_SETTING', `${where} must be ${wanted}${spec.secret ? '' : `, not ${JSON.stringify(given)}`}.`);
  return value;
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

function unmet(
  { type, enum: values, minimum = -Infinity, maximum = Infinity }: SettingSpec,
  value: unknown,
): string | undefined {
  if (type === 'array')
    return Array.isArray(value) && value.every((item) => typeof item === 'string') ? undefined : 'a list of strings';
  if (type === 'boolean') return typeof value === 'boolean' ? undefined : 'true or false';
  if (type === 'string') {
    if (typeof value !== 'string') return 'text';
    return !values || values.includes(value) ? undefined : `one of ${values.join(', ')}`;
  }
  if (typeof value !== 'number' || (type === 'integer' && !Number.isInteger(value)))
    return type === 'integer' ? 'a whole number' : 'a number';
  return value < minimum ? `at least ${minimum}` : value > maximum ? `at most ${maximum}` : undefined;
}

/** Replaces each `{name}` in a manifest's address or command. */
export function fillTemplate(template: string, values: JsonObject): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = own(values, name);
    if (value === undefined) throw fault('BAD_SETTING', `The setting ${name} has no value.`);
    return typeof value === 'string' ? value : JSON.stringify(value);
  });
}
