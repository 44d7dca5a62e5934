import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { MANIFEST_FILE, sha256 } from '../../core/packaging/lock.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { printable } from '../../core/util/text.ts';
import { shownAddress } from '../../host/links/link.ts';
import { readFolder, type Folder } from '../../host/packs/folder.ts';
import { errnoOf } from '../../host/storage/files.ts';
import { readUserFile } from '../client/options.ts';
import { isInside } from '../../host/machine/names.ts';
import { ARCHIVE_BYTES, readArchive } from './archive.ts';

const GIT_URL = /^(?:git\+)?((?:https?|ssh|git|file):\/\/[^#]+|[\w.][\w.-]*@[\w.-]+:[^#]+)(?:#(.+))?$/;
const ARCHIVE_NAME = /\.(tgz|tar\.gz|zip)$/i;

export interface Fetched extends Folder {
  /** Of the archive file, if the source is one. */
  fileHash?: string;
}

/** Reads a folder, an archive or a git URL into memory. `inner` is the pack's folder within a folder or repository. */
export async function fetchSource(source: string, inner?: string): Promise<Fetched> {
  const [, url, ref] = GIT_URL.exec(source) ?? [];
  if (url && ARCHIVE_NAME.test(url))
    throw fault(
      'USAGE',
      `Download ${shownAddress(url)} first, then add the file: a URL is taken for a git repository.`,
    );
  if (url) return fromGit(url, ref, inner);
  const stats = statSync(source, { throwIfNoEntry: false });
  if (!stats) throw fault('BAD_FILE', `${source} is not a folder, an archive or a git URL.`);
  if (stats.isDirectory()) return fromFolder(source, source, inner);
  if (inner) throw fault('USAGE', '--path is for a folder or a git URL; an archive holds one pack.');
  if (stats.size > ARCHIVE_BYTES)
    throw fault('TOO_LARGE', `${source} holds more than ${LIMITS.packBytes / 2 ** 20} MiB.`);
  const bytes = readUserFile(source);
  return { ...(await readArchive(source, bytes)), fileHash: sha256(bytes) };
}

function fromFolder(source: string, root: string, inner = ''): Folder {
  const dir = resolve(root, inner);
  if (!existsSync(join(dir, MANIFEST_FILE)))
    throw fault(
      'BAD_FILE',
      `${source} has no ${join(inner, MANIFEST_FILE)}. For a pack further inside, pass --path FOLDER.`,
    );
  if (!isInside(realpathSync(root), realpathSync(dir))) throw fault('BAD_PACK', `${inner} leaves ${source}.`);
  return readFolder(dir);
}

/** No hook runs and no submodule is fetched, and line endings stay as they were committed. */
async function fromGit(url: string, ref = 'HEAD', inner?: string): Promise<Folder> {
  const dir = mkdtempSync(join(tmpdir(), 'gamehost-add-'));
  const settings = [`core.hooksPath=${devNull}`, 'core.autocrlf=false', 'core.eol=lf', 'core.fsmonitor=false'];
  // Inside a git hook these would point every command at the user's own repository.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...env } = process.env;
  const git = (...args: string[]) =>
    promisify(execFile)('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd: dir, env });
  try {
    await git('init', '--quiet', '--template=');
    await git('fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules', '--', url, ref);
    await git('checkout', '--quiet', '--no-recurse-submodules', 'FETCH_HEAD');
  } catch (error) {
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
    if (errnoOf(error) === 'ENOENT') throw fault('NOT_SUPPORTED', 'A git URL needs git, which is not installed.');
    const said = printable((error as { stderr?: string }).stderr || messageOf(error)).split('\n')[0] ?? '';
    throw fault('BAD_FILE', `git cannot fetch ${shownAddress(url)}: ${said.replaceAll(url, shownAddress(url))}`);
  }
  try {
    return fromFolder(shownAddress(url), dir, inner);
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
