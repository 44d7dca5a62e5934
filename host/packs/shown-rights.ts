import { rightsOf, type Right, type ShownRights } from '../../core/packaging/rights.ts';
import type { LockedPack } from './folder.ts';
import { hasNode } from './node-need.ts';

export function packRights(pack: LockedPack): Right[] {
  return rightsOf(pack.manifest, hasNode(pack));
}

export function needsConsent(pack: LockedPack): boolean {
  return packRights(pack).some((right) => right.needsConsent);
}

export function shownRights(pack: LockedPack, serving?: LockedPack): ShownRights {
  const may = packRights(pack).map(({ text }) => text);
  const before = serving && packRights(serving).map(({ text }) => text);
  return { may, adds: before && may.filter((text) => !before.includes(text)), isConfined: !hasNode(pack) };
}
