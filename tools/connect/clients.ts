import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fault } from '../../core/protocol/errors.ts';
import { own, type JsonObject } from '../../core/util/json.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { namesIn } from '../../host/storage/files.ts';
import { script } from './cordis-file.ts';
import type { FORMATS } from './formats.ts';

/** What differs between MCP clients: where their entries live, and how one is spelt. */

export type Scope = 'user' | 'project';

export interface Machine {
  platform: NodeJS.Platform;
  userHome: string;
  cwd: string;
  env: Record<string, string | undefined>;
}

/** A token itself, or the variable that holds it. */
export type Credential = { token: string } | { variable: string };

export interface ClientSpec {
  id: string;
  title: string;
  format: keyof typeof FORMATS;
  /** The key under which the file lists its servers. */
  key: string;
  /** The first is the default. */
  files: Partial<Record<Scope, (machine: Machine) => string>>;
  /** What marks an entry as stdio. */
  stdio?: JsonObject;
  /** Absent for a client whose file takes stdio alone. */
  http?: (url: string, credential: Credential) => JsonObject;
  /** Its entries name the token's variable, never the token. */
  tokenByVariable?: boolean;
  /** The part of an entry that hands these variables of the client's own environment to the server. */
  forward?: (variables: string[]) => { env?: JsonObject; env_vars?: string[] };
  /** Text that the client would replace in an entry's values. */
  expands?: RegExp;
  afterwards: string;
}

type Reference = (variable: string) => string;

const plain: Reference = (variable) => `\${${variable}}`;
const prefixed: Reference = (variable) => `\${env:${variable}}`;
const BRACED = /\$\{/;

function forwardAs(reference: (variable: string) => unknown): ClientSpec['forward'] {
  return (variables) => ({ env: Object.fromEntries(variables.map((name) => [name, reference(name)])) });
}

function headers(credential: Credential, reference = plain): JsonObject {
  return { Authorization: `Bearer ${'token' in credential ? credential.token : reference(credential.variable)}` };
}

function appData({ platform, userHome, env }: Machine): string {
  if (platform === 'win32') return env.APPDATA || join(userHome, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(userHome, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(userHome, '.config');
}

/**
 * The packaged app has kept its data in `Claude-Data` since its version 2.4. Before, Windows gave it its own copy of the
 * application data, which hides the usual one file by file.
 */
function claudeDesktopFile(machine: Machine): string {
  const name = 'claude_desktop_config.json';
  const usual = join(appData(machine), 'Claude', name);
  if (machine.platform !== 'win32') return usual;
  const local = machine.env.LOCALAPPDATA || join(machine.userHome, 'AppData', 'Local');
  const filesIn = (folder: string, ...below: string[]) =>
    namesIn(join(local, folder))
      .filter((app) => /^Claude_/i.test(app))
      .map((app) => join(local, folder, app, ...below, name));
  const current = filesIn('Claude-Data');
  const packaged = filesIn('Packages', 'LocalCache', 'Roaming', 'Claude');
  // A new file in the package would hide the servers of a usual one that the app still reads.
  const candidates = current.length > 0 ? current : [...packaged, usual];
  return candidates.find((file) => existsSync(file)) ?? candidates[0] ?? usual;
}

function dshHome({ env, userHome }: Machine): string {
  return env.DSH_HOME?.trim() ? env.DSH_HOME.replace(/^~(?=$|[\\/])/, () => userHome) : join(userHome, '.dsh');
}

export const CLIENTS: ClientSpec[] = [
  {
    id: 'claude-code',
    title: 'Claude Code',
    format: 'json',
    key: 'mcpServers',
    files: {
      user: ({ env, userHome }) => join(env.CLAUDE_CONFIG_DIR || userHome, '.claude.json'),
      project: ({ cwd }) => join(cwd, '.mcp.json'),
    },
    stdio: { type: 'stdio' },
    http: (url, credential) => ({ type: 'http', url, headers: headers(credential) }),
    // Without a default, a variable that is not set spoils the entry.
    forward: forwardAs((variable) => `\${${variable}:-}`),
    expands: BRACED,
    afterwards: 'Start Claude Code again; /mcp lists the server.',
  },
  {
    id: 'claude-desktop',
    title: 'Claude Desktop',
    format: 'json',
    key: 'mcpServers',
    files: { user: claudeDesktopFile },
    afterwards: 'Quit Claude Desktop and open it again.',
  },
  {
    id: 'codex',
    title: 'Codex',
    format: 'toml',
    key: 'mcp_servers',
    files: {
      user: ({ env, userHome }) => join(env.CODEX_HOME || join(userHome, '.codex'), 'config.toml'),
      project: ({ cwd }) => join(cwd, '.codex', 'config.toml'),
    },
    http: (url, credential) =>
      'variable' in credential
        ? { url, bearer_token_env_var: credential.variable }
        : { url, http_headers: headers(credential) },
    tokenByVariable: true,
    forward: (variables) => ({ env_vars: variables }),
    afterwards: 'Start Codex again; /mcp lists the server.',
  },
  {
    id: 'cursor',
    title: 'Cursor',
    format: 'json',
    key: 'mcpServers',
    files: {
      user: ({ userHome }) => join(userHome, '.cursor', 'mcp.json'),
      project: ({ cwd }) => join(cwd, '.cursor', 'mcp.json'),
    },
    http: (url, credential) => ({ url, headers: headers(credential, prefixed) }),
    forward: forwardAs(prefixed),
    expands: BRACED,
    afterwards: "Switch the server on in Cursor's MCP settings.",
  },
  {
    id: 'vscode',
    title: 'VS Code',
    format: 'json',
    key: 'servers',
    files: {
      project: ({ cwd }) => join(cwd, '.vscode', 'mcp.json'),
      user: (machine) => join(appData(machine), 'Code', 'User', 'mcp.json'),
    },
    stdio: { type: 'stdio' },
    http: (url, credential) => ({ type: 'http', url, headers: headers(credential, prefixed) }),
    forward: forwardAs(prefixed),
    expands: BRACED,
    afterwards: 'In VS Code, start the server from "MCP: List Servers".',
  },
  {
    id: 'gemini',
    title: 'Gemini CLI',
    format: 'json',
    key: 'mcpServers',
    files: {
      user: ({ env, userHome }) => join(env.GEMINI_CLI_HOME || userHome, '.gemini', 'settings.json'),
      project: ({ cwd }) => join(cwd, '.gemini', 'settings.json'),
    },
    http: (url, credential) => ({ httpUrl: url, headers: headers(credential) }),
    forward: forwardAs(plain),
    expands: /\$[\w{]/,
    afterwards: 'Start Gemini CLI again, in a folder that it trusts; /mcp lists the server.',
  },
  {
    id: 'dsh',
    title: 'DSH',
    format: 'cordis',
    key: 'servers',
    files: { user: (machine) => join(dshHome(machine), 'cordis.patch.yml') },
    stdio: { transport: 'stdio' },
    http: (url, credential) => ({
      transport: 'streamable-http',
      url,
      headers:
        'token' in credential
          ? headers(credential)
          : { Authorization: script(`'Bearer ' + process.env.${credential.variable}`) },
    }),
    forward: forwardAs((variable) => script(`process.env.${variable} ?? ''`)),
    afterwards: 'Start DSH again.',
  },
];

export function clientNamed(id: string): ClientSpec {
  const client = CLIENTS.find((candidate) => candidate.id === id);
  const ids = CLIENTS.map((known) => known.id);
  if (!client) throw fault('USAGE', noSuch('client', id, ids));
  return client;
}

export function fileOf(client: ClientSpec, machine: Machine, asked?: string): { scope: Scope; path: string } {
  const scopes = Object.keys(client.files);
  const scope = (asked ?? scopes[0]) as Scope;
  const pathOn = own(client.files, scope);
  if (!pathOn) throw fault('USAGE', `For ${client.title}, --scope is ${scopes.join(' or ')}.`);
  return { scope, path: pathOn(machine) };
}
