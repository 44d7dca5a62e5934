import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { MAX_FLOW_BYTES, readFlow, type FlowSource, type Origin } from '../../core/flows/flow.ts';
import { packFlowSources, readLibrary, type Library } from '../../core/flows/library.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { jsonNamesIn, writeUserFile } from '../storage/files.ts';
import type { LockedPack } from './folder.ts';

/** Where a game's flows are kept: in its pack, in the home, and in a file that the shell names. */

const ENDING = '.json';
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,63}$/u;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

export function homeFlowsDir(home: string, packId: string): string {
  return join(home, 'flows', packId);
}

export function nameOfFile(path: string): string {
  return basename(path, extname(path));
}

/** The place of a named flow in a folder. A name is never a path. */
export function fileIn(dir: string, name: string): string {
  if (!NAME.test(name) || WINDOWS_DEVICE.test(name))
    throw fault(
      'BAD_ARGUMENTS',
      `A flow's name is up to 64 letters, digits, _ and -, not ${JSON.stringify(name.slice(0, 80))}.`,
    );
  return join(dir, name + ENDING);
}

export function countFlows(home: string, { files, manifest }: LockedPack): number {
  const inPack = packFlowSources(files, manifest).map(({ name }) => name);
  return new Set([...inPack, ...jsonNamesIn(homeFlowsDir(home, manifest.id))]).size;
}

export function readBounded(path: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not an ordinary file');
    if (stats.size > maxBytes) throw new Error(`it is larger than ${maxBytes} bytes`);
    return readFileSync(path);
  } catch (error) {
    throw fault('BAD_FILE', `${path} cannot be read: ${messageOf(error)}`);
  }
}

export function sourceAt(file: string, origin: Origin): FlowSource {
  return { name: nameOfFile(file), origin, file, bytes: readBounded(file, MAX_FLOW_BYTES) };
}

/** The files in a user's folder that one of its flows depends on, however indirectly. */
export function flowsBeside(source: FlowSource, found = new Map<string, FlowSource>()): FlowSource[] {
  const dir = dirname(source.file);
  const names = jsonNamesIn(dir);
  for (const name of readFlow(source).depends) {
    if (found.has(name) || !names.includes(name)) continue;
    const neighbour = sourceAt(join(dir, name + ENDING), 'file');
    found.set(name, neighbour);
    flowsBeside(neighbour, found);
  }
  return [...found.values()];
}

export interface FlowFiles {
  library: Library;
  sources: FlowSource[];
  /** Files in the home that are not in the library, and why. */
  ignored: string[];
}

export function readFlowFiles(home: string, { files, manifest }: LockedPack, userFile?: string): FlowFiles {
  const sources = packFlowSources(files, manifest);
  const dir = homeFlowsDir(home, manifest.id);
  const ignored: string[] = [];
  for (const name of jsonNamesIn(dir)) {
    const file = join(dir, name + ENDING);
    try {
      if (sources.some((source) => source.name === name))
        ignored.push(`${file} has the name of one of the pack's flows.`);
      else sources.push(sourceAt(file, 'home'));
    } catch (error) {
      ignored.push(messageOf(error));
    }
  }
  const own = userFile === undefined ? undefined : sourceAt(userFile, 'file');
  if (own) sources.push(...flowsBeside(own), own);
  return { library: readLibrary(sources), sources, ignored };
}

/** Never replaces a file. */
export function writeFlow({ file, bytes }: FlowSource): void {
  writeUserFile(file, bytes, { existing: 'refuse' });
}
