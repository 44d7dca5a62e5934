import { existsSync } from 'node:fs';
import { win32 } from 'node:path';

/** Only cmd.exe runs a .cmd or .bat file, and it reads a command line in its own way. */

type Variables = Record<string, string | undefined>;

const ENDINGS = ['.com', '.exe', '.bat', '.cmd'];
const BATCH = /\.(bat|cmd)$/i;
const LONGEST_LINE = 8_100;
const LINE_VARIABLE = 'GAMEHOST_BATCH_LINE';

/** The batch file that a program's name stands for, if it stands for one. Like cmd.exe, it needs no ending. */
function batchFileFor(program: string, cwd: string, path = ''): string | undefined {
  const endings = ENDINGS.includes(win32.extname(program).toLowerCase()) ? [''] : ENDINGS;
  if (endings.length === 1 && !BATCH.test(program)) return undefined;
  const folders = program === win32.basename(program) ? ['', ...path.replaceAll('"', '').split(';')] : [''];
  const found = folders
    .flatMap((folder) => endings.map((ending) => win32.resolve(cwd, folder, program + ending)))
    .find((file) => existsSync(file));
  if (!found && BATCH.test(program)) throw Object.assign(new Error(`${program} does not exist`), { code: 'ENOENT' });
  return found && BATCH.test(found) ? found : undefined;
}

/** A doubled quote keeps cmd.exe inside the quotes, and is one quote to the program that the script starts. */
function quoted(word: string): string {
  return /^[\w.:/\\+-]+$/.test(word) ? word : `"${word.replace(/(\\*)("|$)/g, '$1$1$2$2')}"`;
}

export function batchLine(words: string[]): string {
  const line = words.map(quoted).join(' ');
  if (/[\r\n]/.test(line)) throw new Error('a .cmd or .bat file cannot be given an argument with a line break');
  if (line.length > LONGEST_LINE)
    throw new Error(`a .cmd or .bat file takes a command of at most ${LONGEST_LINE} characters`);
  return line;
}

/** Undefined if the program is no batch file. The line travels in a variable, since cmd.exe expands no % in a value. */
export function throughCmd(program: string, args: string[], cwd: string, env: Variables) {
  const file = batchFileFor(program, cwd, env.PATH);
  if (!file) return undefined;
  return {
    program: win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe'),
    args: ['/d', '/v:off', '/s', '/c', `"%${LINE_VARIABLE}%"`],
    options: { env: { ...env, [LINE_VARIABLE]: batchLine([file, ...args]) }, windowsVerbatimArguments: true },
  };
}
