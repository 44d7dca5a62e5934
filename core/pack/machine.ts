/** The owner's machine as a pack sees it. The host does the work, so a pack needs no Node module for it. */

export type Platform = 'windows' | 'macos' | 'linux';

export interface FileEntry {
  /** Without its folder. */
  name: string;
  /** For a link, the kind of what it leads to. */
  kind: 'file' | 'folder' | 'other';
  /** The file's size. */
  bytes: number;
  /** Epoch milliseconds. */
  modifiedAt: number;
  /** Other users of the machine have some right to it. Never true on Windows. */
  isShared: boolean;
}

/**
 * Paths are relative to the folder, with forward slashes. One that leaves it, also through `..` or a link, fails with
 * NOT_ALLOWED, as does a change to a folder that is only for reading, or while the doctor is asking. A failure of the
 * disk is BAD_FILE, with `detail.errno`. A folder that is not there reads as an empty one.
 */
export interface Folder {
  /** The full path, for a command or a message. It need not exist. NOT_FOUND if the folder's place is not known. */
  path(path?: string): Promise<string>;
  /** Undefined if nothing is there. */
  stat(path?: string): Promise<FileEntry | undefined>;
  /** Sorted by name, without links that lead out of the folder or nowhere. */
  list(path?: string): Promise<FileEntry[]>;
  /** UTF-8, without a byte order mark. Undefined if nothing is there; other text is refused. */
  readText(path: string): Promise<string | undefined>;
  /** `start` and `end` work as in `slice`. One read gives at most 64 MiB. */
  readBytes(path: string, start?: number, end?: number): Promise<Uint8Array | undefined>;
  /** Replaces the file in one step, and makes the folders above it. Only the owner can open what is made. */
  write(path: string, content: string | Uint8Array): Promise<void>;
  /** Renames a file or a folder in one step. A folder does not replace one that holds something. */
  move(from: string, to: string): Promise<void>;
  /** A file, or a folder with all that it holds. It need not exist. */
  remove(path: string): Promise<void>;
}

export interface ProgramSearch {
  /** The setting through which the owner names the program. If it is set, nothing else is tried. */
  setting?: string;
  /** What its installer calls it: `NAME.app` in macOS's Applications, `NAME` in Windows's Program Files. */
  app?: string;
}

/** `absence` is a sentence for the owner that says where the host looked. */
export type FoundProgram = { path: string; absence?: undefined } | { path?: undefined; absence: string };
