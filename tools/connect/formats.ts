import { stringify } from 'smol-toml';
import { editJson, readJson } from '../../core/schema/json-edits.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { editCordis, printCordis, readCordis } from './cordis-file.ts';
import { editToml, readToml } from './toml-file.ts';

type EntryPath = [key: string, name: string];

interface Format {
  /** The file's contents, with its servers by name under the client's key. */
  read(file: string, text: string): unknown;
  edit(text: string, path: EntryPath, old: unknown, wanted: JsonObject): string;
  /** The entry as it would stand alone in the file. */
  print(path: EntryPath, entry: JsonObject): string;
}

export const FORMATS = {
  json: {
    read: readJson,
    edit: editJson,
    print: ([key, name], entry) => JSON.stringify({ [key]: { [name]: entry } }, null, 2),
  },
  toml: {
    read: readToml,
    edit: (text, path, _, wanted) => editToml(text, path, wanted),
    print: ([key, name], entry) => stringify({ [key]: { [name]: entry } }).trimEnd(),
  },
  cordis: {
    read: readCordis,
    edit: (text, [, name], _, wanted) => editCordis(text, name, wanted),
    print: ([, name], entry) => printCordis(name, entry),
  },
} satisfies Record<string, Format>;
