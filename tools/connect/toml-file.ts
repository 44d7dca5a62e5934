import { parse, stringify, TomlError } from 'smol-toml';
import { fault } from '../../core/protocol/errors.ts';
import { isObject, own, type JsonObject } from '../../core/util/json.ts';
import { lineEndOf } from '../../core/schema/json-edits.ts';

const HEADER = /^\s*\[/;
const SAYS_NOTHING = /^\s*(#.*)?\s*$/;

function parsed(text: string): JsonObject {
  return parse(text, { integersAsBigInt: 'asNeeded' });
}

export function readToml(file: string, text: string): JsonObject {
  try {
    return parsed(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold keys.
    throw fault('BAD_FILE', `${file}:${error.line}: ${error.message.split('\n')[0]}.`);
  }
}

/** Takes out the statements that make up one table and writes the table anew. Every other byte stays. */
export function editToml(text: string, [key = '', name = '']: string[], wanted: JsonObject): string {
  const lineEnd = lineEndOf(text);
  let table = `${stringify({ [key]: { [name]: wanted } }).trimEnd()}\n`.replaceAll('\n', lineEnd);
  let header = '';
  let edited = '';
  for (const statement of statementsOf(text)) {
    const isHeader = HEADER.test(statement);
    if (isHeader) header = statement;
    const servers = SAYS_NOTHING.test(statement) ? undefined : parsed(isHeader ? header : header + statement)[key];
    if (!isObject(servers) || own(servers, name) === undefined) edited += statement;
    else if (isHeader) {
      edited += table;
      table = '';
    }
  }
  if (!table || !edited) return edited + table;
  return edited + (edited.endsWith('\n') ? '' : lineEnd) + lineEnd + table;
}

/** A statement ends at the first line end where it parses, which leaves strings and arrays to the parser. */
function* statementsOf(text: string): Generator<string> {
  let statement = '';
  for (const line of text.split(/(?<=\n)/)) {
    statement += line;
    if (!isWhole(statement)) continue;
    yield statement;
    statement = '';
  }
}

function isWhole(statement: string): boolean {
  try {
    parsed(statement);
    return true;
  } catch {
    return false;
  }
}
