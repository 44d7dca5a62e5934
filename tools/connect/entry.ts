import { fault } from '../../core/protocol/errors.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';
import type { ClientSpec, Credential } from './clients.ts';

/** Makes a client's entry. Nothing here reads or writes. */

export const SERVER_NAME = 'gamehost';
export const TOKEN_VARIABLE = 'GAMEHOST_TOKEN';

interface Common {
  /** Absolute paths, because a client may have neither on its PATH. */
  node: string;
  cli: string;
  games?: string[];
  tools?: string;
}

export interface StdioPlan extends Common {
  home: string;
  envFiles?: string[];
  /** Variables whose values may be written down. */
  env?: Record<string, string>;
  /** Variables that hold secrets, which the client is to hand on from its own environment. */
  forwarded?: string[];
}

export interface HttpPlan extends Common {
  url: string;
  credential: Credential;
}

/** The keys that say how to reach a server. An entry's other keys are its owner's. */
const TRANSPORT_KEYS = [
  'type',
  'transport',
  'command',
  'args',
  'env',
  'env_vars',
  'url',
  'httpUrl',
  'headers',
  'http_headers',
  'bearer_token_env_var',
];

export function stdioEntry(client: ClientSpec, plan: StdioPlan): JsonObject {
  const { node, cli, home, games = [], tools, envFiles = [], env, forwarded = [] } = plan;
  const args = [
    // Without the dashes, Node takes a later --env-file for its own.
    ...(envFiles.length > 0 ? ['--'] : []),
    cli,
    'mcp',
    ...games,
    ...(tools ? ['--tools', tools] : []),
    ...envFiles.flatMap((file) => ['--env-file', file]),
  ];
  const written = { GAMEHOST_HOME: home, ...env };
  refuseExpansion(client, [node, ...args, ...Object.values(written)]);
  const passed = forwarded.length > 0 ? client.forward?.(forwarded) : undefined;
  return { ...client.stdio, command: node, args, ...passed, env: { ...written, ...passed?.env } };
}

export function httpEntry(client: ClientSpec, { node, cli, games = [], tools, url, credential }: HttpPlan): JsonObject {
  const address = new URL(url);
  for (const game of games) address.searchParams.append('game', game);
  if (tools) address.searchParams.set('tools', tools);
  refuseExpansion(client, [address.href]);
  if ('variable' in credential && !client.forward)
    throw fault('USAGE', `${client.title} cannot take a token from a variable.`);
  if (client.http) return client.http(address.href, credential);
  const env = 'token' in credential ? { [TOKEN_VARIABLE]: credential.token } : {};
  return { command: node, args: [cli, 'bridge', address.href], env };
}

/** A new entry in an old one's place keeps what the owner has added, such as a time limit or a variable. */
export function renewedEntry(old: unknown, entry: JsonObject): JsonObject {
  if (!isObject(old)) return entry;
  const renewed = { ...old, ...entry };
  for (const key of TRANSPORT_KEYS) {
    const [before, after] = [old[key], entry[key]];
    const staysForwarded = key === 'env_vars' && 'command' in entry && Array.isArray(before);
    if (staysForwarded) renewed[key] = [...new Set([...before, ...((after ?? []) as string[])])];
    else if (after === undefined) delete renewed[key];
    else if (isObject(before) && isObject(after)) renewed[key] = { ...before, ...after };
  }
  return renewed;
}

/** The token that an entry holds, if it holds one of ours. */
export function tokenIn(entry: unknown): string | undefined {
  return /(?:"|Bearer )(gamehost\.[\w-]+\.[\w-]{16,})"/.exec(JSON.stringify(entry) ?? '')?.[1];
}

function refuseExpansion({ title, expands }: ClientSpec, values: string[]): void {
  const unsafe = values.find((value) => expands?.test(value));
  if (unsafe !== undefined)
    throw fault(
      'USAGE',
      `${title} would take the $ in ${JSON.stringify(unsafe)} for a variable. Use a path without it, or put the setting in config.json.`,
    );
}
