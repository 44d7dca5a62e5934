import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import { fault } from '../../../core/protocol/errors.ts';
import { findingText } from '../../../core/schema/documents.ts';
import { isText, NOT_TEXT } from '../../../core/util/utf8.ts';
import { readIfPresent } from '../../../host/storage/files.ts';

const SUMS_FILE = 'SHA256SUMS';
const GNU_LINE = /^(?<sha256>[0-9a-f]{64})[ \t]+\*?(?<name>\S.*)$/i;
const BSD_LINE = /^SHA(?:2-)?256 ?\((?<name>.+)\) ?= (?<sha256>[0-9a-f]{64})$/i;

export interface ModFile {
  name: string;
  /** The bytes that were hashed are the ones that get installed. */
  bytes: Buffer;
  sha256: string;
}

export function sha256Of(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** The lines of `sha256sum`: a digest, then a name that `*` marks as binary; or BSD's and OpenSSL's form. Other lines list nothing. */
export function parseSums(text: string): { name: string; sha256: string }[] {
  return text.split(/[\r\n]/).flatMap((line) => {
    const { sha256, name } = (GNU_LINE.exec(line.trim()) ?? BSD_LINE.exec(line.trim()))?.groups ?? {};
    return sha256 && name ? [{ name: posix.normalize(name.replaceAll('\\', '/')), sha256: sha256.toLowerCase() }] : [];
  });
}

/** Reads the mod's files, each of which must be listed with its digest. */
export function verifiedFiles(folder: string, names: string[], sumsPath = join(folder, SUMS_FILE)): ModFile[] {
  const files = names.map((name) => {
    const bytes = readIfPresent(join(folder, name));
    if (!bytes) throw fault('BAD_FILE', `${folder} has no ${name}. The mod's files are ${names.join(', ')}.`);
    return { name, bytes, sha256: sha256Of(bytes) };
  });
  const listing = readIfPresent(sumsPath);
  if (!listing)
    throw fault(
      'BAD_FILE',
      `There is no ${sumsPath} to check the files against. Put the publisher's digests there, or name their file with --sums.`,
    );
  if (!isText(listing)) throw fault('BAD_FILE', findingText({ file: sumsPath, ...NOT_TEXT }));
  const sums = parseSums(new TextDecoder().decode(listing));
  if (sums.length === 0)
    throw fault('BAD_FILE', `${sumsPath} has no line with a SHA-256 digest and then a name, as sha256sum writes.`);
  for (const { name, sha256 } of files) {
    const exact = sums.filter((sum) => sum.name === name);
    // A release may list its files from a folder above them.
    const listed = exact.length > 0 ? exact : sums.filter((sum) => sum.name.endsWith(`/${name}`));
    if (listed.length === 0) throw fault('BAD_FILE', `${sumsPath} does not list ${name}.`);
    const other = listed.find((sum) => sum.sha256 !== sha256);
    if (other) throw fault('BAD_FILE', `${name} has the SHA-256 ${sha256}, but ${sumsPath} lists ${other.sha256}.`);
  }
  return files;
}
