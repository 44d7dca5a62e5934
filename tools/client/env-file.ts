import { parseEnv } from 'node:util';
import { fault } from '../../core/protocol/errors.ts';
import { onFirstUse } from '../../core/util/text.ts';

const SAYS_NOTHING = /^\s*(#.*|::.*|@?rem(\s.*)?|@?echo off\s*)?$/is;
/** `NAME=value`, also as a shell, a batch file or PowerShell sets a variable. */
const assignment = onFirstUse(String.raw`^\s*(?:export\s+|set\s+|\$env:)?([\p{L}\p{N}_.-]+)\s*=\s*(.*)$`, 'isu');
const BATCH_QUOTED = /^\s*set\s+"([\w.-]+)=(.*)"\s*$/i;
const AFTER_QUOTE = /^\s*;?\s*(#.*)?$/;
const HIDES_DENIAL = /_deny\s*=/i;

/**
 * The variables of an env file, in order. Node's parser takes a line that it does not understand into the next name,
 * so it is given one value at a time. No message quotes the file, which may hold passwords.
 */
export function variablesIn(file: string, text: string): [name: string, value: string][] {
  const lines = text.split(/\r\n?|\n/);
  const variables: [string, string][] = [];
  for (let at = 0; at < lines.length; at++) {
    const [line = '', number] = [lines[at], at + 1];
    const refusal = (why: string) => fault('BAD_FILE', `${file}:${number}: ${why}`);
    if (SAYS_NOTHING.test(line)) continue;
    if (line.includes('\0')) throw refusal('It is not UTF-8 text. Save it as UTF-8.');
    const [, batchName, batchValue] = BATCH_QUOTED.exec(line) ?? [];
    const [, name = batchName, written = ''] = assignment().exec(line) ?? [];
    if (name === undefined) throw refusal('This line is not NAME=value. Correct it, or start it with #.');
    let value = batchValue ?? written;
    const quote = batchValue === undefined ? /^["'`]/.exec(value)?.[0] : undefined;
    if (quote) {
      while (!value.includes(quote, 1) && ++at < lines.length) value += `\n${lines[at]}`;
      const end = value.indexOf(quote, 1) + 1;
      if (end === 0) throw refusal(`The quote in the value of ${name} is never closed.`);
      if (!AFTER_QUOTE.test(value.slice(end)))
        throw refusal(`The value of ${name} goes on after its closing quote. Put one pair of quotes around all of it.`);
      value = value.slice(0, end);
    }
    value = batchValue ?? (parseEnv(`VALUE=${value}\n`) as { VALUE?: string }).VALUE ?? '';
    if (HIDES_DENIAL.test(value)) throw refusal(`The value of ${name} holds another variable. Give each a line.`);
    variables.push([name, value]);
  }
  return variables;
}
