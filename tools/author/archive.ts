import { join, resolve } from 'node:path';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import type { ReadEntry } from 'tar';
import { isLitter, LOCK_FILE, lockText, MANIFEST_FILE } from '../../core/packaging/lock.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { byKey } from '../../core/util/json.ts';
import { quote, shorten } from '../../core/util/text.ts';
import { isInside } from '../../host/machine/names.ts';
import type { Folder, LockedPack } from '../../host/packs/folder.ts';
import { errnoOf } from '../../host/storage/files.ts';
import { writeOutput, type OutputKind } from '../../host/storage/outputs.ts';
import type { Manifest } from '../../schemas/types/manifest.js';

const GZIP_MARK = 0x1f;
const BLOCK = 512;
/** A pack at both limits, with the headers and the padding of each file. */
export const ARCHIVE_BYTES = LIMITS.packBytes + LIMITS.packFiles * 6 * BLOCK;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);
const MIB = LIMITS.packBytes / 2 ** 20;

/** Never inside the pack, whose lock it would break. */
export function archivePath(named: string | true, dir: string, { id, version }: Manifest): string {
  const name = `${id}-${version}.tgz`;
  if (named === true) return isInside(dir, name) ? resolve(dir, '..', name) : resolve(name);
  if (isInside(dir, named)) throw fault('USAGE', `${named} is inside the pack, whose lock it would break.`);
  return /[\\/]$/.test(named) ? resolve(join(named, name)) : resolve(named);
}

/** An archive of any version of a pack: its first entry lies in the pack's folder. */
export function archiveOf({ id }: Manifest): OutputKind {
  const fits = (start: Buffer) =>
    start.readUInt8() === GZIP_MARK &&
    gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH })
      .subarray(0, 2 * BLOCK)
      .includes(`${id}/`);
  return { name: `an archive of ${id}`, fits };
}

/** A gzipped tar of the locked bytes, with no times or owners: the same pack always gives the same entries. */
export async function writeArchive(file: string, { files, lock, manifest }: LockedPack): Promise<void> {
  const { Header, Pax } = await import('tar');
  const entries = [...new Map(files).set(LOCK_FILE, Buffer.from(lockText(lock)))].toSorted(byKey);
  const blocks = entries.flatMap(([name, bytes]) => {
    const path = `${manifest.id}/${name}`;
    const header = new Header({ path, type: 'File', size: bytes.length, mode: 0o644, mtime: new Date(0) });
    const block = Buffer.alloc(BLOCK);
    const needsLongName = header.encode(block);
    const padding = Buffer.alloc((BLOCK - (bytes.length % BLOCK)) % BLOCK);
    return [...(needsLongName ? [new Pax({ path }).encode()] : []), block, bytes, padding];
  });
  writeOutput(file, gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)])), archiveOf(manifest));
}

function notAnArchive(name: string, why: string): Error {
  return fault('BAD_FILE', `${name} is not a whole .tgz archive, as gamehost pack --archive makes (${why}).`);
}

function inflate(name: string, bytes: Buffer): Buffer {
  let tar: Buffer;
  try {
    tar = gunzipSync(bytes, { maxOutputLength: ARCHIVE_BYTES });
  } catch (error) {
    if (errnoOf(error) === 'ERR_BUFFER_TOO_LARGE') throw fault('TOO_LARGE', `${name} holds more than ${MIB} MiB.`);
    throw notAnArchive(name, messageOf(error));
  }
  // The parser would inflate it once more, with no limit.
  if (tar.subarray(0, 2).equals(GZIP_MAGIC)) throw notAnArchive(name, 'it is compressed twice');
  return tar;
}

/** An entry's path, if it is safe on every system; undefined for a folder or for litter. */
function pathOf(name: string, { path, type }: ReadEntry): string | undefined {
  const refusal = (why: string) => fault('BAD_PACK', `${name} is refused: ${quote(shorten(path, 200))} ${why}.`);
  const parts = path.split('/').filter((part) => part !== '.' && part !== '');
  if (path.startsWith('/') || parts.some((part) => /^[. ]+$|[\\:]/.test(part))) throw refusal('would leave its folder');
  if (type === 'Directory' || parts.some(isLitter)) return undefined;
  if (type !== 'File' && type !== 'OldFile') throw refusal('is a link or a device, not a file');
  return parts.join('/').normalize('NFC');
}

/** Reads an archive in memory, so that nothing of it reaches the disk before it has been checked. */
export async function readArchive(name: string, bytes: Buffer): Promise<Folder> {
  const { Parser } = await import('tar');
  const tar = inflate(name, bytes);
  const entries: { entry: ReadEntry; chunks: Buffer[] }[] = [];
  await new Promise((resolve, reject) => {
    const parser = new Parser({ strict: true, brotli: false, zstd: false });
    parser.on('entry', (entry: ReadEntry) => {
      const chunks: Buffer[] = [];
      entries.push({ entry, chunks });
      entry.on('data', (chunk) => chunks.push(chunk));
    });
    parser.on('error', (error) => reject(notAnArchive(name, messageOf(error)))).on('end', resolve);
    parser.end(tar);
  });

  const files = new Map<string, Buffer>();
  const taken = new Set<string>();
  let size = 0;
  for (const { entry, chunks } of entries) {
    const path = pathOf(name, entry);
    if (path === undefined) continue;
    if (taken.has(path.toLowerCase())) throw fault('BAD_PACK', `${name} is refused: it holds ${quote(path)} twice.`);
    if (taken.add(path.toLowerCase()).size > LIMITS.packFiles)
      throw fault('TOO_LARGE', `${name} holds more than ${LIMITS.packFiles} files.`);
    if ((size += entry.size) > LIMITS.packBytes) throw fault('TOO_LARGE', `${name} holds more than ${MIB} MiB.`);
    files.set(path, Buffer.concat(chunks));
  }
  const pack = withoutTopFolder(files);
  const lockBytes = pack.get(LOCK_FILE);
  pack.delete(LOCK_FILE);
  return { files: pack, lockBytes, findings: [] };
}

function withoutTopFolder(files: Map<string, Buffer>): Map<string, Buffer> {
  const tops = new Set([...files.keys()].map((path) => path.split('/')[0]));
  if (files.has(MANIFEST_FILE) || tops.size !== 1) return files;
  return new Map([...files].map(([path, bytes]) => [path.slice(path.indexOf('/') + 1), bytes]));
}
