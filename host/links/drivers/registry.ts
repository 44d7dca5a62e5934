import { fault } from '../../../core/protocol/errors.ts';
import type { LinkSpec } from '../../../schemas/types/manifest.js';
import type { StartDriver } from './driver.ts';

/** Each is loaded when a link of its type is first opened. */
const DRIVERS: { [Type in LinkSpec['type']]?: () => Promise<{ start: StartDriver }> } = {
  terminal: () => import('./terminal/index.ts'),
  godot: () => import('./godot/index.ts'),
  web: () => import('./web/index.ts'),
};

export async function loadDriver(type: LinkSpec['type']): Promise<StartDriver> {
  const load = DRIVERS[type];
  if (!load) throw fault('PACK_FAILED', `This host has no driver for a link of the type ${type}.`);
  return (await load()).start;
}
