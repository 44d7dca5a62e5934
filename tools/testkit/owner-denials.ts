import { denialKey } from '../../core/packaging/denial-keys.ts';
import { mergeSettings } from '../../core/packaging/merge-settings.ts';
import { homeFolder } from '../../core/protocol/home.ts';
import { Denial } from '../../core/play/denial.ts';
import { knownPacks } from '../../host/packs/known-packs.ts';
import { ConfigFile } from '../../host/storage/config.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { GameOptions } from './options.ts';

/** A test has a home of its own, but on the real game it must keep to what the owner's config.json denies. */
export function ownerDenials(manifest: Manifest, env: NonNullable<GameOptions['env']>): string[] {
  const home = homeFolder(env);
  const config = new ConfigFile(home);
  const sections = Object.entries(config.read().games).map(([section, values]) => [
    section,
    Object.fromEntries(Object.entries(values).filter(([name]) => denialKey(name))),
  ]);
  const configured = { games: Object.fromEntries(sections), placeOf: (path: string[]) => config.placeOf(path) };
  const { denials } = mergeSettings(manifest, manifest.id, { configured }, knownPacks(home));
  if (denials.mistake) throw denials.mistake;
  const actions = Object.keys(manifest.actions ?? {}).map((action) => [action] as const);
  const doubtful = denials.denials.doubtful.filter(
    ({ text }) => new Denial(manifest.id, text).unmatched(actions).length === 0,
  );
  return [...denials.denials.held, ...doubtful].map(({ text }) => text);
}
