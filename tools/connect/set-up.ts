import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { fault } from '../../core/protocol/errors.ts';
import { withSystemNames } from '../../core/protocol/variables.ts';
import { own, type JsonObject } from '../../core/util/json.ts';
import { noSuch } from '../../core/util/suggest.ts';
import * as tokens from '../../host/doors/http/tokens.ts';
import { idsIn, listPack, scanPackFolders } from '../../host/packs/catalogue.ts';
import { knownPacks } from '../../host/packs/known-packs.ts';
import { CLI_FILE } from '../../host/paths.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { ClientFile } from './client-file.ts';
import { clientNamed, fileOf, type ClientSpec, type Credential, type Machine } from './clients.ts';
import { httpEntry, SERVER_NAME, stdioEntry, tokenIn, TOKEN_VARIABLE } from './entry.ts';
import { FORMATS } from './formats.ts';
import { carriedSettings } from './settings.ts';

export interface Wishes {
  client: string;
  games: string[];
  home: string;
  set: Record<string, unknown>;
  envFile?: string[];
  write?: boolean;
  scope?: string;
  file?: string;
  name?: string;
  tools?: string;
  http?: boolean;
  url?: string;
  as?: string;
  tokenEnv?: string;
  rotate?: boolean;
  watchOnly?: boolean;
}

export interface SetUp {
  client: string;
  name: string;
  file: string;
  entry: JsonObject;
  /** The entry in the format of the client's file. */
  snippet: string;
  /** What the person has yet to do. */
  next: string[];
  /** A new token, when the entry does not hold it. */
  token?: string;
  changed?: boolean;
  backup?: string;
}

type Made = Pick<SetUp, 'entry' | 'next' | 'token'>;

const PROGRAM = { node: process.execPath, cli: CLI_FILE };
const DEFAULT_URL = `http://${tokens.DEFAULT_HOST}:${tokens.DEFAULT_PORT}/mcp`;

export function thisMachine(): Machine {
  return { platform: process.platform, userHome: homedir(), cwd: process.cwd(), env: process.env };
}

export function setUp(wishes: Wishes): SetUp {
  const client = clientNamed(wishes.client);
  const { name = SERVER_NAME } = wishes;
  if (!/^[a-z][a-z\d-]{0,29}$/i.test(name))
    throw fault('USAGE', '--name starts with a letter and has at most 30 letters, digits and hyphens.');
  const { scope, path: usual } = fileOf(client, thisMachine(), wishes.scope);
  const path = wishes.file === undefined ? usual : resolve(wishes.file);
  const file = wishes.write ? new ClientFile(client, path) : undefined;
  const isHttp = wishes.http || wishes.url !== undefined;
  const made = isHttp ? overHttp(client, { ...wishes, name, scope }, file) : overStdio(client, wishes);
  return {
    client: client.id,
    name,
    file: path,
    ...made,
    snippet: FORMATS[client.format].print([client.key, name], made.entry),
    next: [...made.next, client.afterwards],
    ...file?.write(name, made.entry, { home: wishes.home, holdsToken: tokenIn(made.entry) !== undefined }),
  };
}

function overStdio(client: ClientSpec, wishes: Wishes): Made {
  const { home, games, set, tools, envFile } = wishes;
  if (wishes.as ?? wishes.tokenEnv ?? wishes.rotate ?? wishes.watchOnly)
    throw fault('USAGE', '--as, --token-env, --rotate and --watch-only are about a token, so they need --http.');
  // What the file of variables holds is left there.
  const carried = carriedSettings(
    manifestsOf(home, games),
    { set, env: withSystemNames(process.env) },
    knownPacks(home),
  );
  const entry = stdioEntry(client, {
    ...PROGRAM,
    ...carried,
    home,
    games,
    tools,
    envFiles: envFile?.map((file) => resolve(file)),
  });
  const next = carried.forwarded.map((variable) =>
    client.forward
      ? `${variable} is secret, so the entry only names it. Start ${client.title} with it set, or use --env-file.`
      : `${variable} is secret and was left out. Put it in a file of your own, and name that with --env-file.`,
  );
  return { entry, next };
}

function manifestsOf(home: string, games: string[]): Manifest[] {
  const folders = scanPackFolders(home);
  if (games.length === 0)
    return idsIn(folders).flatMap((id) => listPack(home, id, folders, true)?.pack?.manifest ?? []);
  return games.map((game) => {
    const listing = listPack(home, packIdIn(game), folders, true);
    if (!listing?.pack) throw listing?.problem ?? fault('UNKNOWN_GAME', noSuch('game', game, idsIn(folders)));
    return listing.pack.manifest;
  });
}

function packIdIn(game: string): string {
  return game.replace(/:[1-9]\d{0,3}$/, '');
}

function overHttp(client: ClientSpec, wishes: Wishes & { name: string }, file: ClientFile | undefined): Made {
  const { home, games, tools, tokenEnv, as: holder = client.id, name } = wishes;
  if (wishes.envFile !== undefined || Object.keys(wishes.set).length > 0)
    throw fault('USAGE', 'A client over HTTP cannot choose settings. Give them to gamehost serve.');
  const url = urlOf(wishes.url ?? DEFAULT_URL);
  const entryWith = (credential: Credential) => httpEntry(client, { ...PROGRAM, games, tools, url, credential });
  const serve = `Keep gamehost serve running for ${url}.`;
  if (tokenEnv !== undefined) {
    if (!/^[a-z_]\w*$/i.test(tokenEnv)) throw fault('USAGE', "--token-env takes a variable's name, not the token.");
    if (wishes.as ?? wishes.rotate ?? wishes.watchOnly)
      throw fault('USAGE', 'With --token-env no token is issued, so --as, --rotate and --watch-only do not apply.');
    return { entry: entryWith({ variable: tokenEnv }), next: [serve, `Start ${client.title} with ${tokenEnv} set.`] };
  }

  manifestsOf(home, games);
  // A project's file tends to be committed, so it only names the token.
  const byVariable = client.tokenByVariable || wishes.scope === 'project';
  const variable = `${TOKEN_VARIABLE}_${holder.toUpperCase().replaceAll('-', '_')}`;
  const entryFor = (token = '') => entryWith(byVariable ? { variable } : { token });
  const trial = entryFor();
  // No token is replaced for an entry that cannot be written.
  file?.merged(name, trial);
  const token = tokenFor({ ...wishes, as: holder }, byVariable, tokenIn(own(file?.servers, name)));
  if (!byVariable) return { entry: entryFor(token), next: [serve] };
  const value = token ? `${token} (shown this once)` : `the token of ${holder}`;
  return { entry: trial, token, next: [serve, `Start ${client.title} with the variable ${variable} set to ${value}.`] };
}

/** A token that is in use is replaced only on request. Undefined if it stays, and need not be known. */
function tokenFor(
  wishes: Wishes & { as: string },
  byVariable: boolean,
  inFile: string | undefined,
): string | undefined {
  const { home, as: holder, games, watchOnly, rotate } = wishes;
  const limits = { watchOnly, games: games.map(packIdIn) };
  const record = tokens.readRecord(home, holder);
  if (!record || rotate) return tokens.renewToken(home, holder, limits);
  const isAtHand = inFile !== undefined && tokens.recordOfToken(home, inFile)?.name === holder;
  if (!byVariable && !isAtHand)
    throw fault(
      'USAGE',
      `The client ${holder} has a token, which cannot be shown again. Replace it with --rotate, or name another client with --as.`,
    );
  tokens.limitToken(home, holder, {
    watchOnly: watchOnly ?? record.watchOnly,
    games: games.length > 0 ? limits.games : record.games,
  });
  return byVariable ? undefined : inFile;
}

function urlOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw fault('USAGE', `--url is an http or https address without a password, such as ${DEFAULT_URL}.`);
  if (url.pathname === '/') url.pathname = '/mcp';
  return url.href;
}
