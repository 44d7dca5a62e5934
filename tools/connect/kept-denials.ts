import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { denialKey, denialVariable, withDenialsAdded } from '../../core/packaging/denial-keys.ts';
import { fault } from '../../core/protocol/errors.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';
import { readEnvFile } from '../client/options.ts';

const DENIAL_IN_WORD = /(?:^|[\s"'._=])deny=/i;

/** The new entry with every denial of the one that it replaces: in variables, in arguments and in a file of variables. */
export function withDenialsOf(old: unknown, entry: JsonObject): JsonObject {
  if (!isObject(old)) return entry;
  const words = wordsOf(old);
  const sets = valuesOf('--set', words).filter((pair) => denialKey(pair.split('=')[0] ?? ''));
  const unread = [String(old.command), ...words].find(
    (word) => DENIAL_IN_WORD.test(word) && !sets.includes(word.replace(/^--set=/, '')),
  );
  if (unread !== undefined) throw wouldLose('its command line', 'Give it as --set GAME.deny=… there');
  const isStdio = wordsOf(entry).includes('mcp');
  const [oldFiles, newFiles] = [valuesOf('--env-file', words), valuesOf('--env-file', wordsOf(entry))];
  const files = isStdio && newFiles.length === 0 ? oldFiles : [];
  const dropped = oldFiles.filter((file) => !files.includes(file) && !newFiles.includes(file));
  const variables = [...dropped.flatMap(variablesOfFile), ...variablesOf(old)].filter(
    ([name, value]) => value && denialVariable(name),
  );
  if (!isStdio) {
    const forwarded = Array.isArray(old.env_vars) ? old.env_vars.map(String).filter(denialVariable) : [];
    const [lost] = [
      ...sets.map((pair) => `--set ${pair.split('=')[0]}`),
      ...variables.map(([name]) => name),
      ...forwarded,
    ];
    if (lost) throw wouldLose(lost, 'An entry over HTTP has no settings. Move it to config.json or to gamehost serve');
    return entry;
  }
  const kept = [...sets.flatMap((pair) => ['--set', pair]), ...files.flatMap((file) => ['--env-file', file])];
  const env = withDenialsAdded([...variables, ...variablesOf(entry)], denialVariable);
  return { ...entry, args: [...wordsOf(entry), ...kept], env };
}

function wordsOf({ args }: JsonObject): string[] {
  return Array.isArray(args) ? args.map(String) : [];
}

function variablesOf({ env }: JsonObject): [string, unknown][] {
  return isObject(env) ? Object.entries(env) : [];
}

function variablesOfFile(file: string): [string, string][] {
  if (existsSync(file)) return readEnvFile(file);
  if (isAbsolute(file)) return [];
  throw fault(
    'USAGE',
    `The entry names ${file}, which may deny something and cannot be found from here. Take it out, then try again.`,
  );
}

function valuesOf(flag: string, words: string[]): string[] {
  return words.flatMap((word, place) => {
    if (word.startsWith(`${flag}=`)) return [word.slice(flag.length + 1)];
    return words[place - 1] === flag ? [word] : [];
  });
}

function wouldLose(place: string, fix: string) {
  return fault(
    'USAGE',
    `The entry denies something in ${place}, which the new entry would lose. ${fix}, then try again.`,
  );
}
