import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../core/packaging/lock.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { checker, mistakeText } from '../../../core/schema/checker.ts';
import { noSuch } from '../../../core/util/suggest.ts';
import tokenSchema from '../../../schemas/tokens.schema.json' with { type: 'json' };
import type { TokenRecord } from '../../../schemas/types/tokens.js';
import { namesIn, writeAtomically } from '../../storage/files.ts';
import { readHomeFile } from '../../storage/home-files.ts';
import { isSameSecret, newSecret } from './secrets.ts';

/** The tokens of HTTP clients. Each has a file of its own, so that two commands at once cannot undo each other. */

export const DEFAULT_HOST = '127.0.0.1';
export const DEFAULT_PORT = 17650;

export type TokenLimits = Pick<TokenRecord, 'watchOnly' | 'games'>;
export type NamedRecord = TokenRecord & { name: string };

/** Lower case, because some file systems ignore case. */
const NAME = /^[a-z0-9][a-z0-9_-]{0,39}$/;
const checkRecord = checker(tokenSchema);

/** Returns the token, which cannot be had again. */
export function issueToken(home: string, name: string, limits: TokenLimits = {}): string {
  if (tokenNames(home).includes(name))
    throw fault('USAGE', `The client ${name} has a token already; rotate or revoke it.`);
  return writeNewToken(home, name, limits);
}

/** A new token with the same limits. The old one stops working. */
export function rotateToken(home: string, name: string): string {
  return writeNewToken(home, name, existingRecord(home, name));
}

/** Issues a token, or rotates the one that the client has. Limits that are not given stay as they were. */
export function renewToken(home: string, name: string, limits: TokenLimits = {}): string {
  const before = readRecord(home, name);
  return writeNewToken(home, name, {
    watchOnly: limits.watchOnly ?? before?.watchOnly,
    games: limits.games?.length ? limits.games : before?.games,
  });
}

export function limitToken(home: string, name: string, limits: TokenLimits): void {
  writeRecord(home, name, existingRecord(home, name), limits);
}

export function revokeToken(home: string, name: string): void {
  if (!tokenNames(home).includes(name)) throw noSuchClient(home, name);
  rmSync(recordFile(home, name));
}

export function tokenNames(home: string): string[] {
  const names = namesIn(join(home, 'tokens')).flatMap((file) => /^client-(.+)\.json$/.exec(file)?.[1] ?? []);
  return names.filter((name) => NAME.test(name));
}

export function readRecord(home: string, name: string): NamedRecord | undefined {
  const remedy = `Its client is shut out. Run gamehost token revoke ${name}, then issue a new token with its limits.`;
  const record = readHomeFile<TokenRecord>(recordFile(home, name), (value) => checkRecord(value).length === 0, remedy);
  return record && { name, ...record };
}

/** Whose token this is now. The file is read each time, so no restart is ever needed. */
export function recordOfToken(home: string, token: string): NamedRecord | undefined {
  const [, name = ''] = token.split('.');
  const record = NAME.test(name) ? readRecord(home, name) : undefined;
  return record && isSameSecret(sha256(token), record.sha256) ? record : undefined;
}

function recordFile(home: string, name: string): string {
  if (!NAME.test(name))
    throw fault('USAGE', `A client's name has 1 to 40 of a-z, 0-9, - and _, so not ${JSON.stringify(name)}.`);
  // The prefix keeps names such as "con" usable on Windows.
  return join(home, 'tokens', `client-${name}.json`);
}

function existingRecord(home: string, name: string): NamedRecord {
  const record = readRecord(home, name);
  if (!record) throw noSuchClient(home, name);
  return record;
}

function noSuchClient(home: string, name: string): Error {
  return fault('NOT_FOUND', noSuch('client', name, tokenNames(home)));
}

function writeNewToken(home: string, name: string, limits: TokenLimits): string {
  const token = `gamehost.${name}.${newSecret()}`;
  writeRecord(home, name, { sha256: sha256(token), issued: new Date().toISOString() }, limits);
  return token;
}

function writeRecord(
  home: string,
  name: string,
  token: Pick<TokenRecord, 'sha256' | 'issued'>,
  { watchOnly, games }: TokenLimits,
): void {
  const record: TokenRecord = {
    format: 1,
    sha256: token.sha256,
    issued: token.issued,
    ...(watchOnly && { watchOnly }),
    ...(games?.length && { games }),
  };
  const [mistake] = checkRecord(record);
  if (mistake) throw fault('USAGE', `A token is limited to packs by their ids: ${mistakeText(mistake)}.`);
  writeAtomically(recordFile(home, name), `${JSON.stringify(record, null, 2)}\n`);
}
