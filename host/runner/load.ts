import { createJiti } from 'jiti';
import type { Pack } from '../../core/pack/index.ts';
import { packIn } from './exported-pack.ts';
import type { Setup } from './protocol.ts';

export function loadPack({ code, mainFile, packages }: Setup): Pack {
  // The host has compiled the locked bytes, so jiti needs neither Babel nor a cache on disk.
  const options = { transform: ({ source }: { source: string }) => ({ code: source }), nativeModules: packages };
  const jiti = createJiti(mainFile, { ...options, fsCache: false, interopDefault: false });
  return packIn(jiti.evalModule(code, { filename: mainFile, ext: '.ts', forceTranspile: true }));
}
