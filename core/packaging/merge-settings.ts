import type { Manifest } from '../../schemas/types/manifest.js';
import type { JsonObject } from '../util/json.ts';
import { CheckedDenials } from './denial-checks.ts';
import { denialsOf, type DenialSources, type KnownPacks } from './denials.ts';
import { configuredSettings, explicitSettings, resolveSettings } from './settings.ts';

export interface MergedSettings {
  /** What the client itself gave. */
  explicit: JsonObject;
  /** The same over what config.json says. */
  chosen: JsonObject;
  settings: JsonObject;
  denials: CheckedDenials;
}

/**
 * A seat's settings from the defaults, `games.<id>`, `games.<seat>`, the variables and `--set`. Each replaces those
 * before it, except that denials add up. Throws for a wrong setting; a wrong denial is left in `denials.mistake`.
 */
export function mergeSettings(
  manifest: Manifest,
  seat: string,
  sources: DenialSources,
  known: KnownPacks,
): MergedSettings {
  const explicit = explicitSettings(manifest, sources, sources.games?.length === 1, seat);
  const denials = new CheckedDenials(manifest, denialsOf(manifest, seat, sources, known), known);
  const given = denials.denials.held.filter(({ isExplicit }) => isExplicit).map(({ text }) => text);
  if (given.length > 0) explicit.deny = given;
  const settings = resolveSettings(manifest, seat, explicit, sources.configured);
  const configured = configuredSettings(manifest, seat, sources.configured).map(({ name, value }) => [name, value]);
  const chosen: JsonObject = { ...Object.fromEntries(configured), ...explicit };
  if ('deny' in chosen) chosen.deny = settings.deny;
  return { explicit, chosen, settings, denials };
}
