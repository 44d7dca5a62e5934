import { createJiti } from 'jiti';
import type { Pack } from '../../core/pack/index.ts';
import type { Setup } from './protocol.ts';

export function loadPack({ code, mainFile, packages }: Setup): Pack {
  // The host has compiled the locked bytes, so jiti needs neither Babel nor a cache on disk.
  const options = { transform: ({ source }: { source: string }) => ({ code: source }), nativeModules: packages };
  const jiti = createJiti(mainFile, { ...options, fsCache: false, interopDefault: false });
  const exported = jiti.evalModule(code, { filename: mainFile, ext: '.ts', forceTranspile: true }) as {
    default?: Pack;
  } & Pack;
  const loaded = exported.default ?? exported;
  const missing = (['read', 'view', 'prepare'] as const).filter((name) => typeof loaded[name] !== 'function');
  if (missing.length > 0) throw new Error(`its default export has no ${missing.join(', ')}; export definePack({...})`);
  return loaded;
}
