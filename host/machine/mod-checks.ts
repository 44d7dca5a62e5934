import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Check } from '../../core/pack/index.ts';
import { fault } from '../../core/protocol/errors.ts';
import type { JsonObject } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { findGame } from '../launch/game-folder.ts';

/** A mod that answers is installed somewhere, so what cannot be found then only matters to `install-mod`. */
export function modChecks({ id, mod, settings: specs }: Manifest, settings: JsonObject, modAnswers: boolean): Check[] {
  if (!mod) throw fault('PACK_FAILED', 'The pack is at fault: modChecks needs "mod" in the manifest.');
  const status = modAnswers ? 'note' : 'problem';
  const { dir, modDir, searched } = findGame(mod, settings);
  if (!dir || !modDir) {
    const [variable] = specs?.[mod.dirSetting ?? '']?.env ?? [];
    const fix = mod.dirSetting
      ? `Name the game's folder in the setting ${mod.dirSetting}${variable ? ` (${variable})` : ''}.`
      : 'Install the game through Steam.';
    const detail = `Not found in ${searched.join(', ') || 'any Steam library'}.`;
    return [{ name: 'game folder', status, detail, fix }];
  }
  const missing = mod.files.filter((file) => !existsSync(join(modDir, file)));
  const fix = `Install the mod with gamehost install-mod ${id} FOLDER.`;
  return [
    { name: 'game folder', status: 'ok', detail: dir },
    missing.length > 0
      ? { name: 'mod files', status, detail: `${modDir} lacks ${missing.join(' and ')}.`, fix }
      : { name: 'mod files', status: 'ok', detail: modDir },
  ];
}
