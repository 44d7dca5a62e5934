import { resolve } from 'node:path';
import { explicitSettings, settingSpecs, variablesOf, type SettingSources } from '../../core/packaging/settings.ts';
import { fault } from '../../core/protocol/errors.ts';
import { noSuch } from '../../core/util/suggest.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { StdioPlan } from './entry.ts';

const PASSWORD_IN_URL = /:\/\/[^\s/]*:[^\s/]*@/;
const PATH_SETTINGS = ['record', 'replay'];

/** Clients strip the environment, so the settings in force here go into the entry: by value, or if secret by name. */
export function carriedSettings(
  manifests: Manifest[],
  { set = {}, env = {} }: SettingSources,
): Required<Pick<StdioPlan, 'env' | 'forwarded'>> {
  refuseStrayKeys(manifests, Object.keys(set));
  const carried = { env: {} as Record<string, string>, forwarded: [] as string[] };
  for (const manifest of manifests) {
    const given = explicitSettings(manifest, { set }, false);
    for (const [name, value] of Object.entries(explicitSettings(manifest, { set, env }, false))) {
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
  }
  return carried;
}

function refuseStrayKeys(manifests: Manifest[], keys: string[]): void {
  const known = manifests.flatMap((manifest) =>
    Object.keys(settingSpecs(manifest)).flatMap((name) => [name, `${manifest.id}.${name}`]),
  );
  const stray = keys.find((key) => !known.includes(key));
  if (stray !== undefined) throw fault('BAD_SETTING', noSuch('setting', stray, [...new Set(known)]));
}
