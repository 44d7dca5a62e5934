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
  const [oldFile, newFile] = [words, wordsOf(entry)].map((each) => valuesOf('--env-file', each).at(-1));
  const isStdio = wordsOf(entry).includes('mcp');
  const dropsFile = oldFile !== undefined && (newFile ? newFile !== oldFile : !isStdio);
  if (dropsFile && !isAbsolute(oldFile) && !existsSync(oldFile))
    throw fault(
      'USAGE',
      `The entry names ${oldFile}, which may deny something and cannot be found from here. Take it out, then try again.`,
    );
  const variables = [...(dropsFile && existsSync(oldFile) ? readEnvFile(oldFile) : []), ...variablesOf(old)].filter(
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
  const kept = [...sets.flatMap((pair) => ['--set', pair]), ...(oldFile && !newFile ? ['--env-file', oldFile] : [])];
  const env = withDenialsAdded([...variables, ...variablesOf(entry)], denialVariable);
  return { ...entry, args: [...wordsOf(entry), ...kept], env };
}

function wordsOf({ args }: JsonObject): string[] {
  return Array.isArray(args) ? args.map(String) : [];
}

function variablesOf({ env }: JsonObject): [string, unknown][] {
  return isObject(env) ? Object.entries(env) : [];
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
