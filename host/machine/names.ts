import { isAbsolute, relative, sep } from 'node:path';
import { fault } from '../../core/protocol/errors.ts';
import { quote } from '../../core/util/text.ts';

/** By the spelling alone: no link is followed. A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** For a word from a pack that becomes one step of a path. */
export function refuseUnlessName(what: string, name: string): void {
  if (typeof name !== 'string' || !/^(?!\.+$)[^/\\:\0]+$/.test(name))
    throw fault('PACK_FAILED', `The pack is at fault: ${what} must be a plain name, not ${quote(String(name))}.`);
}
