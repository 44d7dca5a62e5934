import { randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { fault, isGameError, messageOf } from '../../core/protocol/errors.ts';
import { decodeText } from '../../core/schema/documents.ts';
import { isObject, own, type JsonObject } from '../../core/util/json.ts';
import { readIfPresent, writeAtomically } from '../../host/storage/files.ts';
import type { ClientSpec } from './clients.ts';
import { renewedEntry } from './entry.ts';
import { FORMATS } from './formats.ts';
import { withDenialsOf } from './kept-denials.ts';

const BYTE_ORDER_MARK = '\ufeff';
const PRIVATE = 0o600;

type Format = Pick<ClientSpec, 'format' | 'key'>;

/** The text with one entry set. It is parsed again, and must differ from the original in that entry alone. */
export function mergedText(client: Format, file: string, text: string, name: string, entry: JsonObject): string {
  const { document, servers } = contentsOf(client, file, text);
  const old = own(servers, name);
  const wanted = renewedEntry(old, withDenialsOf(old, entry));
  const expected = { ...document, [client.key]: { ...servers, [name]: wanted } };
  if (isSame(document, expected)) return text;
  try {
    const edited = FORMATS[client.format].edit(text, [client.key, name], old, wanted);
    if (isSame(contentsOf(client, file, edited).document, expected)) return edited;
  } catch {
    // Refused below, like any edit that does not come out right.
  }
  throw fault(
    'BAD_FILE',
    `The way that ${file} writes ${client.key} cannot be edited safely. Leave out --write, and add the entry by hand.`,
  );
}

/** A client's file as it is on disk. */
export class ClientFile {
  readonly #client: Format;
  readonly #bytes?: Buffer;
  readonly #text: string;
  readonly path: string;
  readonly servers: JsonObject;

  constructor(client: Format, path: string) {
    this.#client = client;
    this.path = path;
    this.#bytes = onFile(path, 'read', () => readIfPresent(path));
    this.#text = onFile(path, 'read as UTF-8', () => decodeText(this.#bytes ?? Buffer.alloc(0)));
    this.servers = contentsOf(client, path, this.#text).servers;
  }

  /** Throws if `write` would. */
  merged(name: string, entry: JsonObject): string {
    return mergedText(this.#client, this.path, this.#text, name, entry);
  }

  write(
    name: string,
    entry: JsonObject,
    { home, holdsToken }: { home: string; holdsToken: boolean },
  ): { changed: boolean; backup?: string } {
    const text = this.merged(name, entry);
    const bytes = this.#bytes;
    if (text === this.#text) return { changed: false };
    return onFile(this.path, 'written', () => {
      if (!isDeepStrictEqual(readIfPresent(this.path), bytes))
        throw fault('BAD_FILE', `${this.path} was changed by another program meanwhile.`);
      const backup = bytes && backUp(home, this.path, bytes);
      const marked = bytes?.toString().startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK + text : text;
      writeAtomically(this.path, marked, { mode: holdsToken ? PRIVATE : undefined });
      return { changed: true, backup };
    });
  }
}

function contentsOf({ format, key }: Format, file: string, text: string) {
  const document = FORMATS[format].read(file, text);
  const servers = isObject(document) && (key in document ? document[key] : {});
  if (!isObject(document) || !isObject(servers))
    throw fault('BAD_FILE', `${file} must hold an object, in which ${key} lists servers by name.`);
  return { document, servers };
}

/** Cloning evens out the prototypes, in which parsers differ. */
function isSame(one: unknown, other: unknown): boolean {
  return isDeepStrictEqual(structuredClone(one), structuredClone(other));
}

/** The file may hold API keys, so its copy goes into the home: beside it, it could be committed. */
function backUp(home: string, path: string, bytes: Buffer): string {
  const stamp = `${new Date().toISOString().slice(0, 19).replaceAll(':', '-')}-${randomBytes(2).toString('hex')}`;
  const backup = join(home, 'client-backups', `${stamp}-${basename(path)}`);
  writeAtomically(backup, bytes, { existing: 'refuse' });
  return backup;
}

function onFile<Value>(path: string, verb: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw isGameError(error) ? error : fault('BAD_FILE', `${path} cannot be ${verb}: ${messageOf(error)}`);
  }
}
