import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';

/**
 * What SQLite would open without a word, or make worse: it takes an empty file for a new database, reads a missing
 * end as zeros, and cannot know of a log that is not there. The offsets are those of its documented file format.
 */

/** The `application_id` in a file whose newest commits are in its log. The log itself sets it back to 0. */
export const NEEDS_LOG = 0x67_68_6c_67;

const HEADER_BYTES = 100;
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

export const logOf = (path: string) => `${path}-wal`;
export const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

export function damagedLedger(path: string, how: string): Error {
  return new Error(
    `it ${how}. Put a whole copy in its place, or move ${path}* away to begin with no history, takeovers or saved games.`,
  );
}

function headerOf(path: string): Buffer {
  const header = Buffer.alloc(HEADER_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, header);
  } finally {
    closeSync(descriptor);
  }
  return header;
}

/** Frames with another salt than the log's are left over from before it was last begun anew. */
function pagesInLog(log: Buffer, pageBytes: number): Set<number> {
  const pages = new Set<number>();
  const frameBytes = FRAME_HEADER_BYTES + pageBytes;
  for (let at = LOG_HEADER_BYTES; at + frameBytes <= log.length; at += frameBytes)
    if (log.readBigUInt64BE(at + 8) === log.readBigUInt64BE(16)) pages.add(log.readUInt32BE(at));
  return pages;
}

/** Only before this process opens the ledger: closing a descriptor drops all of a process's locks on that file. */
export function refuseDamaged(path: string): void {
  const log = logOf(path);
  const size = sizeOf(path);
  if (size === undefined) throw damagedLedger(path, `is missing beside ${log}`);
  if (size < HEADER_BYTES) throw damagedLedger(path, size === 0 ? 'is empty' : 'is cut short');
  const header = headerOf(path);
  if (header.toString('latin1', 0, 15) !== 'SQLite format 3') throw damagedLedger(path, 'is not a database');
  const hasLog = Boolean(sizeOf(log));
  const pageBytes = header.readUInt16BE(16);
  const [pages, wholePages] = [header.readUInt32BE(28), Math.floor(size / pageBytes)];
  if (wholePages < pages) {
    // A checkpoint that was cut off leaves the file short too, but the log then still has the rest.
    const logged = [...(hasLog ? pagesInLog(readFileSync(log), pageBytes) : [])];
    if (logged.filter((page) => page > wholePages && page <= pages).length < pages - wholePages)
      throw damagedLedger(path, 'is cut short');
  }
  // Version 0.1 left the format, with all else, in the log.
  const needsLog = header.readUInt32BE(68) === NEEDS_LOG || header.readUInt32BE(60) === 0;
  if (needsLog && !hasLog) throw damagedLedger(path, `is only a part, without the ${log} that holds its newest play`);
}
