import { GameError, quote, wordsOf, type OpenOptions, type TerminalOptions } from 'gamehost/pack';
import type { Settings } from './plugin.js';

export const HOW_TO_SET = 'Give the program and its arguments, as in --set command="robots -j".';

function variableOf(entry: string): [string, string] {
  const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(entry) ?? [];
  if (name) return [name, value];
  throw new GameError('BAD_SETTING', 'Each item of the setting env must be NAME=value.');
}

export function openOptions(settings: Settings): OpenOptions {
  const { command = [], folder, env, columns, rows, hold, quiet_ms: quietMs } = settings;
  const words = wordsOf(command);
  if (words.length === 0) throw new GameError('BAD_SETTING', `The setting command names no game. ${HOW_TO_SET}`);
  if (folder !== undefined && !/^([a-z]:)?[\\/]/i.test(folder))
    throw new GameError('BAD_SETTING', `The setting folder must be a full path, not ${quote(folder)}.`);
  const options: TerminalOptions = { columns, rows, hold, quietMs };
  return { command: words, cwd: folder, env: Object.fromEntries(env.map(variableOf)), options };
}
