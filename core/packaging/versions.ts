import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import type { Manifest } from '../../schemas/types/manifest.js';
import { fault } from '../protocol/errors.ts';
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
export function refuseUnfitGame({ id, game }: Manifest, reported: string | undefined): void {
  if (reported === undefined || game.versions === '*') return;
  const version = coerce(reported, { loose: true });
  if (!version || !satisfies(version, game.versions)) {
    throw fault(
      'GAME_VERSION',
      `The pack ${id} wants ${game.name} ${game.versions}, but found ${quote(shorten(reported, 60))}.`,
    );
  }
}
