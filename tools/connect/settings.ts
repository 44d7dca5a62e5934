import { resolve } from 'node:path';
import type { KnownPacks } from '../../core/packaging/denials.ts';
import { denialVariable } from '../../core/packaging/denial-keys.ts';
import { mergeSettings } from '../../core/packaging/merge-settings.ts';
import { explicitSettings, settingSpecs, variablesOf, type SettingSources } from '../../core/packaging/settings.ts';
import { fault } from '../../core/protocol/errors.ts';
import { noSuchSetting } from '../../core/schema/discreet.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { StdioPlan } from './entry.ts';

const PASSWORD_IN_URL = /:\/\/[^\s/]*:[^\s/]*@/;
const PATH_SETTINGS = ['record', 'replay'];

/** Clients strip the environment, so the settings in force here go into the entry: by value, or if secret by name. */
export function carriedSettings(
  manifests: Manifest[],
  { set = {}, env = {} }: SettingSources,
  known: KnownPacks,
): Required<Pick<StdioPlan, 'env' | 'forwarded'>> {
  refuseStrayKeys(manifests, Object.keys(set));
  const carried = { env: {} as Record<string, string>, forwarded: [] as string[] };
  for (const manifest of manifests) {
    const given = explicitSettings(manifest, { set }, false);
    const { explicit, denials } = mergeSettings(
      manifest,
      manifest.id,
      { set, env, games: manifests.map(({ id }) => id) },
      known,
    );
    if (denials.mistake) throw denials.mistake;
    for (const [name, value] of Object.entries(explicit)) {
      if (name === 'deny') continue;
      const [variable = '', ...aliases] = variablesOf(manifest, name);
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      const isSecret = settingSpecs(manifest)[name]?.secret || PASSWORD_IN_URL.test(text);
      if (!isSecret) carried.env[variable] = PATH_SETTINGS.includes(name) ? resolve(text) : text;
      else if (name in given)
        throw fault(
          'USAGE',
          `${name} holds a secret, which is never written to disk. Set the variable ${variable}, or name a file of your own with --env-file.`,
        );
      else carried.forwarded.push([variable, ...aliases].find((candidate) => env[candidate]) ?? variable);
    }
    const forAll = denials.denials.held.filter(({ isShared }) => isShared).map(({ text }) => text);
    const ownDenials = denials.denials.held.filter(({ isExplicit, isShared }) => isExplicit && !isShared);
    if (ownDenials.length > 0)
      carried.env[`GAMEHOST_${manifest.id.toUpperCase()}_DENY`] = JSON.stringify(ownDenials.map(({ text }) => text));
    // In each game's variable, one game's action would be a mistake for all the others.
    if (forAll.length > 0) carried.env.GAMEHOST_DENY = JSON.stringify(forAll);
  }
  // A denial for a pack that is yet to come goes as it is.
  for (const [variable, value] of Object.entries(env)) {
    const key = denialVariable(variable);
    if (
      value &&
      key?.address &&
      !key.isMisspelt &&
      !key.isForeign &&
      !known.ids().includes(key.address.split(' ')[0] ?? '')
    )
      carried.env[variable] = value;
  }
  return carried;
}

function refuseStrayKeys(manifests: Manifest[], keys: string[]): void {
  const known = manifests.flatMap((manifest) =>
    Object.keys(settingSpecs(manifest)).flatMap((name) => [name, `${manifest.id}.${name}`]),
  );
  const stray = keys.find((key) => !known.includes(key));
  if (stray !== undefined) throw fault('BAD_SETTING', noSuchSetting('setting', stray, [...new Set(known)]));
}
