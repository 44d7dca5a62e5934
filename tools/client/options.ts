import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { isatty } from 'node:tty';
import { denialKey, denialVariable, withDenialsAdded } from '../../core/packaging/denial-keys.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { variableName, withSystemNames } from '../../core/protocol/variables.ts';
import type { ClientOptions } from '../../core/protocol/wire.ts';
import { variablesIn } from './env-file.ts';

/** The flags of every command that talks to a game. */
export const CLIENT_FLAGS = {
  json: { type: 'boolean', help: 'Reply with one JSON object' },
  as: {
    type: 'string',
    value: 'NAME',
    help: 'Your name; commands that share it count as one player (or GAMEHOST_CLIENT)',
  },
  set: { type: 'string', multiple: true, value: 'KEY=VALUE', help: "Set one of the game's settings; may be repeated" },
  'env-file': { type: 'string', multiple: true, value: 'FILE', help: 'Read variables from a file of NAME=value lines' },
  record: { type: 'string', value: 'FILE', help: 'Record the traffic with the game in this file' },
  replay: { type: 'string', value: 'FILE', help: 'Play against this recording in place of the game' },
  trace: { type: 'string', value: 'DIR', help: 'Keep each call, reply and screenshot in this folder' },
} as const;

export interface ClientFlags {
  json?: boolean;
  as?: string;
  set?: string[];
  'env-file'?: string | string[];
  record?: string;
  replay?: string;
  trace?: string;
}

export function readUserFile(path: string): Buffer {
  try {
    return readFileSync(path === '-' ? 0 : path);
  } catch (error) {
    throw fault('BAD_FILE', `${path} cannot be read: ${messageOf(error)}`);
  }
}

export function keyAndValue(pair: string, what: string): [string, string] {
  const at = pair.indexOf('=');
  if (at < 1) throw fault('USAGE', `${what} is key=value, not ${JSON.stringify(pair)}.`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}

/** What was typed is not repeated, as it may be a password. */
function settingOf(pair: string, index: number): [string, string] {
  if (pair.indexOf('=') < 1) throw fault('USAGE', `--set is key=value, but number ${index + 1} has no key and "=".`);
  return keyAndValue(pair, '--set');
}

export function readEnvFile(file: string): [name: string, value: string][] {
  const bytes = readUserFile(file);
  if (!isUtf8(bytes)) throw fault('BAD_FILE', `${file} is not UTF-8 text. Save it as UTF-8.`);
  return variablesIn(file, new TextDecoder().decode(bytes)).map(([name, value]) => [variableName(name), value]);
}

/** As with Node's own --env-file, a variable that is already set wins, and then a later file. Denials add up instead. */
function environment(files: string | string[] = []): Record<string, string | undefined> {
  // The host resolves a setting's path against PWD, which only a POSIX shell keeps true.
  const own = withSystemNames({ ...process.env, PWD: workingFolder() });
  if (files.length === 0) return own;
  return withDenialsAdded([...[files].flat().flatMap(readEnvFile), ...Object.entries(own)], denialVariable);
}

let clientsMade = 0;

/** Undefined if it has been deleted, which stops no command. */
function workingFolder(): string | undefined {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

export function clientOptions(
  flags: ClientFlags,
  games: string[],
): ClientOptions & { env: Record<string, string | undefined> } {
  const env = environment(flags['env-file']);
  const set = withDenialsAdded((flags.set ?? []).map(settingOf), denialKey);
  for (const name of ['record', 'replay'] as const) {
    const path = flags[name] ?? set[name];
    if (path !== undefined) set[name] = resolve(path);
  }
  return {
    name: flags.as || env.GAMEHOST_CLIENT || undefined,
    identity: `${process.pid}-${Date.now()}-${clientsMade++}`,
    json: flags.json,
    games,
    set,
    env,
    trace: flags.trace && resolve(flags.trace),
  };
}

/** In a terminal, one shell is one client. */
export function terminalName(): string | undefined {
  return isatty(0) && isatty(2) ? `shell-${process.ppid}` : undefined;
}
