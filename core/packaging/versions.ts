import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import type { Manifest } from '../../schemas/types/manifest.js';
import { fault } from '../protocol/errors.ts';
import { quote, shorten } from '../util/text.ts';

export function refuseUnfitHost({ id, host }: Manifest, version: string): void {
  if (!satisfies(version, host, { includePrerelease: true })) {
    throw fault('HOST_VERSION', `The pack ${id} wants gamehost ${host}, but this is ${version}.`);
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
