import { inShort, rightsOf, type Right, type ShownRights } from '../../core/packaging/rights.ts';
import type { LockedPack } from './folder.ts';
import { hasNode } from './node-need.ts';

function packRights(pack: LockedPack): Right[] {
  return rightsOf(pack.manifest, hasNode(pack));
}

export function needsConsent(pack: LockedPack): boolean {
  return packRights(pack).some((right) => right.needsConsent);
}

export function shownRights(pack: LockedPack, serving?: LockedPack): ShownRights {
  const rights = packRights(pack);
  const may = rights.map(({ text }) => text);
  const before = serving && packRights(serving).map(({ text }) => text);
  const adds = before && may.filter((text) => !before.includes(text));
  return { may, inShort: inShort(rights), adds, isConfined: !hasNode(pack) };
}
