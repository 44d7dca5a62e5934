import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import type { Manifest } from '../../schemas/types/manifest.js';
import { fault } from '../protocol/errors.ts';
import type { JsonObject } from '../util/json.ts';
import { quote, shorten } from '../util/text.ts';

/**
 * What a manifest's `host` range is checked against. It moves apart from gamehost's own version: an addition raises
 * the last number, so `^0.1.0` goes on fitting until a pack would break.
 */
export const PACK_API_VERSION = '0.1.1';

export function refuseUnfitHost({ id, host }: Manifest): void {
  if (!satisfies(PACK_API_VERSION, host)) {
    throw fault('HOST_VERSION', `The pack ${id} wants the pack API ${host}, but this is ${PACK_API_VERSION}.`);
  }
}

/** Games rarely report strict semver: `13.0` counts as 13.0.0, and `1.6.15.24356` as 1.6.15. */
export function isOutsideRange({ game }: Manifest, reported: string | undefined): boolean {
  if (reported === undefined || game.versions === '*') return false;
  const version = coerce(reported, { loose: true });
  return !version || !satisfies(version, game.versions);
}

/** `v15.0`, `15.0.0` and the number 15 in config.json are one version. Any other part, such as `-beta`, counts. */
function spellingOf(version: string): string {
  return version.trim().replace(/^v?(\d+(?:\.\d+)*?)(?:\.0)*$/i, '$1');
}

export function refuseUnfitGame(manifest: Manifest, reported: string | undefined, settings: JsonObject): void {
  if (reported === undefined || !isOutsideRange(manifest, reported)) return;
  const accepted = settings.accept_version;
  if (typeof accepted === 'string' && spellingOf(accepted) === spellingOf(reported)) return;
  const { id, game } = manifest;
  const found = quote(shorten(reported, 60));
  const other = accepted ? ', in place of the version that it names now' : '';
  throw fault(
    'GAME_VERSION',
    `The pack ${id} wants ${game.name} ${game.versions}, but found ${found}. ` +
      `To play it untested, the owner can set accept_version to ${found}${other}.`,
  );
}
