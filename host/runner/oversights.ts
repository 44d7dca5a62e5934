import { packFlowSources } from '../../core/flows/library.ts';
import { didYouMean } from '../../core/util/suggest.ts';
import { quote, shorten } from '../../core/util/text.ts';
import type { LockedPack } from '../packs/folder.ts';
import type { HookName } from './protocol.ts';

const HOOKS = Object.keys({
  connect: true,
  receive: true,
  closed: true,
  read: true,
  view: true,
  prepare: true,
  judge: true,
  concluded: true,
  control: true,
  codec: true,
  translateStep: true,
  importFlows: true,
  flows: true,
  pages: true,
  lookup: true,
  review: true,
  measure: true,
  export: true,
  doctor: true,
  screenshot: true,
  picture: true,
  checkpoint: true,
  restore: true,
  launch: true,
} satisfies Record<HookName, true>);
const TOLD = 10;

/** What a pack exports and the host never calls. It may be a helper of the pack's own, so it refuses nothing. */
export function oversightsOf({ files, manifest }: LockedPack, exported: string[], scripts: string[]): string[] {
  const named = (name: string) => quote(shorten(name, 80));
  const absent = HOOKS.filter((hook) => !exported.includes(hook));
  const flows = packFlowSources(files, manifest).map(({ name }) => name);
  const isCodecUsed = Object.values(manifest.links ?? {}).some(({ encoding }) => encoding === 'codec');
  return [
    ...exported
      .filter((name) => !HOOKS.includes(name))
      .map((name) => `${named(name)} is not a hook, so the host never calls it.${didYouMean(name, absent)}`),
    ...scripts
      .filter((name) => !flows.includes(name))
      .map((name) => `The script ${named(name)} has no flow file, so it cannot be run.${didYouMean(name, flows)}`),
    ...(exported.includes('codec') && !isCodecUsed
      ? ['The codec is never called, because no link has "encoding": "codec".']
      : []),
    ...(exported.includes('checkpoint') && absent.includes('restore')
      ? ['There is a checkpoint hook but no restore hook, so what it returns is never used.']
      : []),
  ].slice(0, TOLD);
}
