import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { hasOwnAccessList, makePrivate } from '../windows/privacy.ts';

const isWindows = process.platform === 'win32';
const RENAME_PAUSES_MS = [5, 10, 25, 50, 100, 200, 400, 600, 600];

export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (errnoOf(error) === 'ENOENT' || errnoOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** The system's own message often leaves the path out. */
function readNamed<Value>(path: string, read: () => Value): Value | undefined {
  try {
    return unlessMissing(read);
  } catch (error) {
    throw fault('BAD_FILE', `${path} cannot be read: ${messageOf(error)}.`, { errno: errnoOf(error) });
  }
}

export function readIfPresent(path: string): Buffer | undefined {
  return readNamed(path, () => readFileSync(path));
}

/** Differs whenever the file may have. */
export function stampOf({ ino, size, ctimeMs, mtimeMs }: Stats): string {
  return `${ino} ${size} ${ctimeMs} ${mtimeMs}`;
}

export function namesIn(folder: string): string[] {
  return readNamed(folder, () => readdirSync(folder).toSorted()) ?? [];
}

/** Without the ending. Hidden files are what systems and editors leave behind. */
export function jsonNamesIn(folder: string): string[] {
  return namesIn(folder).flatMap((file) => /^([^.].*)\.json$/.exec(file)?.[1] ?? []);
}

/** Windows refuses a rename while a reader, an indexer or a virus scanner has either file open, which soon passes. */
export function renamePatiently(from: string, to: string): void {
  for (const ms of isWindows ? RENAME_PAUSES_MS : []) {
    try {
      return renameSync(from, to);
    } catch (error) {
      const isHeld = ['EPERM', 'EACCES', 'EBUSY'].includes(errnoOf(error) ?? '');
      // A folder that is in the way gives the same codes, and stays.
      if (!isHeld || unlessMissing(() => statSync(to))?.isDirectory()) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    }
  }
  renameSync(from, to);
}

export interface WriteOptions {
  /** The file's rights. By default it keeps those that it has. */
  mode?: number;
  /** By default it keeps the owner that it has. */
  owner?: { uid: number; gid: number };
  /** A new file and its new folders get the rights that any program's would. By default they are private. */
  shared?: boolean;
  /**
   * What happens to something that is at the path already.
   * - `update`, the default: it gets the content, and keeps its rights and owner. A link stays, and its file is written.
   * - `replace`: a new file takes its place, also a link's.
   * - `refuse`: it is left alone, and the write fails with EEXIST.
   */
  existing?: 'update' | 'replace' | 'refuse';
}

/** Readers see the old file or the whole new one, also after a crash. A write that fails leaves what was there. */
export function writeAtomically(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  const { shared = false, existing = 'update' } = options;
  const old = existing === 'update' ? unlessMissing(() => statSync(path)) : undefined;
  // A device or a pipe, such as /dev/stdout, must not be replaced by a file.
  if (old && !old.isFile()) return writeFileSync(path, content);
  // A rename would not ask whether the file is read-only.
  if (old) accessSync(path, constants.W_OK);
  const target = existing === 'update' ? fileBehind(path) : path;
  const mode = options.mode ?? (old && old.mode & 0o7777);
  mkdirSync(dirname(target), { recursive: true, mode: shared ? 0o777 : 0o700 });
  const draft = join(dirname(target), `.${crypto.randomUUID()}.tmp`);
  try {
    if (isWindows && (!shared || options.mode === 0o600 || (old && hasOwnAccessList(target)))) {
      writeFileSync(draft, '');
      makePrivate(draft);
    }
    writeFileSync(draft, content, { mode: shared && mode === undefined ? 0o666 : 0o600, flush: true });
    const made = statSync(draft);
    const { uid, gid } = options.owner ?? old ?? made;
    if (uid !== made.uid || gid !== made.gid) chownSync(draft, uid, gid);
    if (mode !== undefined && mode !== (made.mode & 0o7777)) chmodSync(draft, mode);
    if (existing === 'refuse') moveToFreeName(draft, target);
    else renamePatiently(draft, target);
  } catch (error) {
    if (error instanceof Error) error.message = error.message.replace(`'${draft}' -> `, '').replace(draft, target);
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** As `writeAtomically`, for a file that a person named or will open. A failure is a BAD_FILE that names it. */
export function writeUserFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  try {
    writeAtomically(path, content, { shared: true, ...options });
  } catch (error) {
    const isTaken = errnoOf(error) === 'EEXIST' && unlessMissing(() => lstatSync(path));
    throw fault(
      'BAD_FILE',
      `${path} cannot be written: ${isTaken ? 'it exists already; choose another name' : messageOf(error)}`,
    );
  }
}

/** Where a path's links lead, also if no file is there yet. */
function fileBehind(path: string): string {
  if (!unlessMissing(() => lstatSync(path))?.isSymbolicLink()) return path;
  return fileBehind(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

function moveToFreeName(draft: string, path: string): void {
  try {
    linkSync(draft, path);
  } catch (error) {
    if (errnoOf(error) === 'EEXIST') throw error;
    // A drive with no hard links, such as FAT: the name is taken first.
    writeFileSync(path, '', { flag: 'wx' });
    renamePatiently(draft, path);
  }
}
