import { isUtf8 } from 'node:buffer';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { getMimeType } from 'hono/utils/mime';
import type { WebOptions } from '../../../../core/pack/web.ts';
import { fault } from '../../../../core/protocol/errors.ts';
import { quote } from '../../../../core/util/text.ts';
import { isInside } from '../../../machine/names.ts';

/** Where the game is, and what its page may reach. */

/** A folder is served inside the browser, on no port. Browsers count this name as secure. */
const FOLDER_ORIGIN = 'http://game.localhost';
const NOWHERE = 'blocked.invalid';
const LARGEST_FILE = 150 * 1024 * 1024;
/** `dist`, `dist/play.html` and `play.html` would pass for the names of hosts. */
const RELATIVE_PATH = /^(?!localhost(?![\w-]))([\w-]+|[\w.-]+\.html?)([/\\?#]|$)/i;

export interface Served {
  status: number;
  headers?: Record<string, string>;
  body?: Buffer;
}

function webUrl(text: string, setting: string): URL {
  const isLocal = /^(localhost|127\.|\[::1\])/.test(text);
  const spelt = /^[a-z]+:\/\//i.test(text) ? text : `${isLocal ? 'http' : 'https'}://${text}`;
  const url = URL.canParse(spelt) ? new URL(spelt.replace(/^ws/, 'http')) : undefined;
  if (
    url &&
    /^https?:$/.test(url.protocol) &&
    /^([\w-][\w.-]*|\[[\da-f:]+\])$/.test(url.hostname) &&
    !/^[./~]|^[a-z]:\\/i.test(text) &&
    !(setting === 'url' && RELATIVE_PATH.test(text))
  )
    return url;
  const hint = setting === 'url' ? ' For a folder or a file, use the setting root.' : '';
  throw fault(
    'BAD_SETTING',
    `The setting ${setting} must hold an http or https address, such as http://localhost:8080.${hint}`,
  );
}

function folderPage(root: string, page = ''): { folder: string; start: URL } {
  if (!isAbsolute(root)) throw fault('BAD_SETTING', `The setting root must be a full path, not ${quote(root)}.`);
  if (!existsSync(root)) throw fault('BAD_SETTING', `The setting root names ${quote(root)}, which does not exist.`);
  const real = realpathSync(root);
  const isFile = statSync(real).isFile();
  const pages = isFile ? [basename(real)] : readdirSync(real).filter((name) => /\.html?$/i.test(name));
  const only = pages.length === 1 && pages[0] !== 'index.html' ? pages[0] : undefined;
  const start = new URL(page, `${FOLDER_ORIGIN}/${encodeURIComponent(only ?? '')}`);
  if (start.origin !== FOLDER_ORIGIN)
    throw fault(
      'BAD_SETTING',
      'The settings root and url are both set, so url must be a page in that folder, such as play.html.',
    );
  if (!isFile && start.pathname === '/' && !existsSync(join(real, 'index.html')))
    throw fault(
      'BAD_SETTING',
      `${quote(root)} has no index.html. Set root to the built game, or url to its page in that folder.`,
    );
  const folder = isFile ? dirname(real) : real;
  if (!existsSync(join(folder, unescape(start.pathname))))
    throw fault('BAD_SETTING', `The setting url names the page ${quote(page)}, which is not in ${quote(folder)}.`);
  return { folder, start };
}

export class Site {
  readonly start: URL;
  readonly #folder?: string;
  /** Undefined if all may be reached. */
  readonly #reachable?: URL[];

  constructor({ url, root, origins = [] }: WebOptions) {
    if (root) ({ folder: this.#folder, start: this.start } = folderPage(root, url));
    else if (url?.startsWith('file:')) ({ folder: this.#folder, start: this.start } = folderPage(fileURLToPath(url)));
    else if (url) this.start = webUrl(url, 'url');
    else throw fault('BAD_SETTING', "No game is named. Set root to the game's folder, or url to its address.");
    if (origins.includes('*')) return;
    this.#reachable = [...(this.#folder ? [] : [this.start]), ...origins.map((origin) => webUrl(origin, 'origins'))];
  }

  get isLocal(): boolean {
    return /^((.+\.)?localhost|127\.[\d.]+|\[::1\])$/.test(this.start.hostname);
  }

  /** All else goes to a proxy that does not exist, which also stops sockets, workers and redirects. */
  get browserFlags(): string[] {
    if (!this.#reachable) return [];
    const direct = this.#reachable.flatMap(({ protocol, hostname, port }) =>
      [protocol, protocol.replace('http', 'ws')].map(
        (scheme) => `${scheme}//${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`,
      ),
    );
    const known = this.#reachable.map(({ hostname }) => `EXCLUDE ${hostname.replace(/[[\]]/g, '')}`);
    return [
      `--proxy-server=${NOWHERE}:1`,
      `--proxy-bypass-list=${['<-loopback>', ...direct].join(';')}`,
      `--host-resolver-rules=${['MAP * ~NOTFOUND', ...known].join(', ')}`,
      '--webrtc-ip-handling-policy=disable_non_proxied_udp',
    ];
  }

  serves(url: URL): boolean {
    return this.#folder !== undefined && url.origin === FOLDER_ORIGIN;
  }

  mayReach({ origin }: URL): boolean {
    return this.#reachable?.some((allowed) => allowed.origin === origin.replace(/^ws/, 'http')) ?? true;
  }

  /** Text with the game's own addresses as paths. */
  shortened(text: string): string {
    return text.replaceAll(`${this.start.origin}/`, '');
  }

  /** Neither hidden files, such as `.env`, nor links that lead out of the folder are served. */
  async serve({ pathname }: URL, range: string | undefined): Promise<Served> {
    const file = await this.#fileAt(pathname).catch(() => undefined);
    if (!file) return { status: 404 };
    const body = await readFile(file);
    const [type = 'application/octet-stream'] = getMimeType(file.toLowerCase())?.split(';') ?? [];
    const headers = {
      'content-type': type.startsWith('text/') && isUtf8(body) ? `${type}; charset=utf-8` : type,
      'accept-ranges': 'bytes',
    };
    const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(range ?? '') ?? [];
    if (first === undefined) return { status: 200, headers, body };
    const part = body.subarray(Number(first), last ? Number(last) + 1 : undefined);
    const span = `bytes ${first}-${Number(first) + part.length - 1}/${body.length}`;
    return { status: 206, headers: { ...headers, 'content-range': span }, body: part };
  }

  async #fileAt(pathname: string): Promise<string | undefined> {
    const [folder = '', path] = [this.#folder, decodeURIComponent(pathname)];
    if (/[/\\]\./.test(path)) return undefined;
    const named = join(folder, path);
    const file = await realpath((await stat(named)).isDirectory() ? join(named, 'index.html') : named);
    const found = await stat(file);
    return isInside(folder, file) && found.isFile() && found.size <= LARGEST_FILE ? file : undefined;
  }
}
