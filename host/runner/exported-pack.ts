import type { Pack } from '../../core/pack/index.ts';

/** The hooks among what a pack's main file exports. */
export function packIn(exported: unknown): Pack {
  const loaded = (exported as { default?: Pack }).default ?? (exported as Pack);
  const missing = (['read', 'view', 'prepare'] as const).filter((name) => typeof loaded[name] !== 'function');
  if (missing.length > 0) throw new Error(`its default export has no ${missing.join(', ')}; export definePack({...})`);
  return loaded;
}
