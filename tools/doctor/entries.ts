import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { createServer } from 'node:net';
import { isAbsolute } from 'node:path';
import { homeFolder } from '../../core/protocol/home.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';
import { DEFAULT_HOST, recordOfToken, tokenNames } from '../../host/doors/http/tokens.ts';
import { fine, note, problem, type Diagnosis } from '../../host/operations/doctor/diagnosis.ts';
import { CLI_FILE } from '../../host/paths.ts';
import { ClientFile } from '../connect/client-file.ts';
import { CLIENTS, fileOf, type ClientSpec } from '../connect/clients.ts';
import { SERVER_NAME, tokenIn } from '../connect/entry.ts';
import { thisMachine } from '../connect/set-up.ts';

interface Found {
  client: ClientSpec;
  path: string;
  scope: string;
  name: string;
  entry: JsonObject;
}

const OUR_COMMAND = /[\\/]dist[\\/]cli\.cjs$/;

/** The entries for gamehost in every client's files, of the user and of the working folder. */
export async function checkEntries(home: string, hostRuns: boolean): Promise<Diagnosis[]> {
  const checks: Diagnosis[] = [];
  for (const client of CLIENTS) {
    const files = Object.keys(client.files).map((scope) => fileOf(client, thisMachine(), scope));
    // In the user's home folder, both scopes are one file.
    for (const file of files.filter(({ path }, index) => files.findIndex((other) => other.path === path) === index)) {
      const servers = serversIn(client, file.path);
      if (!servers) checks.push(note(client.id, `${file.path} cannot be read, so its entries were not checked.`));
      for (const [name, entry] of Object.entries(servers ?? {})) {
        if (!isObject(entry) || !isOurs(name, entry)) continue;
        const found = { client, ...file, name, entry };
        checks.push(checkPaths(found) ?? (await checkHttp(found, home, hostRuns)) ?? checkTarget(found, home));
      }
    }
  }
  return checks.length > 0
    ? checks
    : [note('clients', 'No MCP client has an entry for gamehost.', 'Run gamehost connect CLIENT --write.')];
}

function serversIn(client: ClientSpec, path: string): JsonObject | undefined {
  try {
    return new ClientFile(client, path).servers;
  } catch {
    return undefined;
  }
}

function argsOf({ args }: JsonObject): string[] {
  return Array.isArray(args) ? args.slice(args[0] === '--' ? 1 : 0).map(String) : [];
}

function isOurs(name: string, entry: JsonObject): boolean {
  const hasOurHome = isObject(entry.env) && 'GAMEHOST_HOME' in entry.env;
  return (
    name === SERVER_NAME ||
    hasOurHome ||
    JSON.stringify(entry).includes('GAMEHOST_TOKEN') ||
    tokenIn(entry) !== undefined
  );
}

function subject({ name, path }: Found): string {
  return `The entry ${name} in ${path}`;
}

/** The command that writes this entry anew, for the same games. */
function connectAgain({ client, scope, name, entry }: Found, more: string[] = []): string {
  const [, door, ...rest] = argsOf(entry);
  const url = urlOf(entry);
  const choices = url
    ? ['--url', url.origin + url.pathname, ...url.searchParams.getAll('game')]
    : door === 'mcp'
      ? rest
      : [];
  const words = [client.id, ...choices, ...(name === SERVER_NAME ? [] : ['--name', name]), '--scope', scope, ...more];
  // People paste this line, so a word that a shell could misread is left for them to fill in.
  const safe = words.map((word) => (/^[\w:/.-]+$/.test(word) ? word : 'PATH'));
  return `Run gamehost connect ${safe.join(' ')} --write.`;
}

function checkPaths(found: Found): Diagnosis | undefined {
  const args = argsOf(found.entry);
  const envFile = args.includes('--env-file') ? args[args.indexOf('--env-file') + 1] : undefined;
  const paths = [found.entry.command, args[0], envFile].filter((path) => typeof path === 'string');
  const gone = paths.find((path) => isAbsolute(path) && !existsSync(path));
  if (gone === undefined) return undefined;
  const fix = gone === envFile ? 'Put that file back, or take it out of the entry.' : connectAgain(found);
  return problem(found.client.id, `${subject(found)} points at ${gone}, which is gone.`, fix);
}

function checkTarget(found: Found, home: string): Diagnosis {
  const { client, entry } = found;
  const [cli = ''] = argsOf(entry);
  const { GAMEHOST_HOME } = isObject(entry.env) ? entry.env : {};
  const itsHome = homeFolder({ GAMEHOST_HOME: typeof GAMEHOST_HOME === 'string' ? GAMEHOST_HOME : undefined });
  const amiss = (what: string) =>
    note(client.id, `${subject(found)} ${what}.`, `If that is not meant: ${connectAgain(found)}`);
  if (!isAbsolute(String(entry.command)) || !isAbsolute(cli) || !OUR_COMMAND.test(cli))
    return amiss("rests on the client's PATH, where Node or gamehost may be missing");
  if (realpathSync(cli) !== realpathSync(CLI_FILE)) return amiss(`starts another copy of gamehost, ${cli}`);
  return itsHome === home
    ? fine(client.id, `${subject(found)} starts this gamehost.`)
    : amiss(`uses another home, ${itsHome}`);
}

function urlOf(entry: JsonObject): URL | undefined {
  const [, door, bridged] = argsOf(entry);
  const url = entry.url ?? entry.httpUrl ?? (door === 'bridge' && bridged);
  return typeof url === 'string' && URL.canParse(url) ? new URL(url) : undefined;
}

async function checkHttp(found: Found, home: string, hostRuns: boolean): Promise<Diagnosis | undefined> {
  const { id } = found.client;
  const url = urlOf(found.entry);
  if (!url) return undefined;
  const uses = `${subject(found)} uses ${url.origin}`;
  if (![DEFAULT_HOST, 'localhost'].includes(url.hostname) || !url.port)
    return note(id, `${uses}, which was not tried.`);
  const token = tokenIn(found.entry);
  if (token && !recordOfToken(home, token)) {
    const [, holder = ''] = token.split('.');
    const fix = connectAgain(found, ['--as', holder, '--rotate']);
    return tokenNames(home).includes(holder)
      ? problem(id, `${subject(found)} holds a token that has been replaced.`, fix)
      : note(id, `${subject(found)} holds a token that is revoked, or of another home.`, fix);
  }
  if (await isFree(Number(url.port)))
    return note(id, `${uses}, where nothing is serving.`, `Run gamehost serve --port ${url.port}.`);
  return hostRuns
    ? fine(id, `${uses}, where a server is listening.`)
    : problem(
        id,
        `${uses}, but that port belongs to a program other than this home's host.`,
        'Serve on another port, and connect with --url.',
      );
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer();
  try {
    await once(server.listen(port, DEFAULT_HOST), 'listening');
    await once(server.close(), 'close');
    return true;
  } catch {
    return false;
  }
}
