import { Document, isMap, isSeq, parseDocument, type ScalarTag, type YAMLMap } from 'yaml';
import { fault } from '../../core/protocol/errors.ts';
import { lineEndOf } from '../../core/schema/json-edits.ts';
import { isObject, type JsonObject } from '../../core/util/json.ts';

/** DSH's file is a YAML list of patches. A server is a row of its MCP plugin, which one of the patches inserts. */

const PLUGIN = '@deepseek-ai/dsh-mcp-client';
const LAYOUT = { lineWidth: 0, flowCollectionPadding: false };
const SCRIPT_KEY = '!!js';

/** A value that DSH computes as it starts. We never run one. */
export function script(source: string): JsonObject {
  return { [SCRIPT_KEY]: source };
}

const SCRIPT: ScalarTag = {
  tag: 'tag:yaml.org,2002:js',
  identify: (value) => isObject(value) && SCRIPT_KEY in value,
  resolve: script,
  stringify: ({ value }) => JSON.stringify((value as JsonObject)[SCRIPT_KEY]),
};
const OPTIONS = { customTags: [SCRIPT], aliasDuplicateObjects: false };

function patchFor(name: string, entry: JsonObject): JsonObject {
  return { insert: [{ id: `mcp-${name}`, name: PLUGIN, config: { serverName: name, ...entry } }] };
}

function isServer(row: unknown): row is { config: JsonObject } {
  return isObject(row) && row.name === PLUGIN && isObject(row.config);
}

export function printCordis(name: string, entry: JsonObject): string {
  return new Document([patchFor(name, entry)], OPTIONS).toString(LAYOUT).trimEnd();
}

/** The servers by name, and all else that the file says. */
export function readCordis(file: string, text: string): { servers: JsonObject; rest: unknown[] } {
  const document = parseDocument(text, OPTIONS);
  const [error] = document.errors;
  // The message quotes the file, which may hold keys.
  if (error) throw fault('BAD_FILE', `${file}:${error.linePos?.[0].line}: This is not valid YAML (${error.code}).`);
  const patches: unknown = document.toJS() ?? [];
  if (!Array.isArray(patches)) throw fault('BAD_FILE', `${file} must hold a list of patches.`);
  const servers: [string, JsonObject][] = [];
  const rest = patches.flatMap((patch: unknown) => {
    if (!isObject(patch) || !Array.isArray(patch.insert)) return [patch];
    for (const { serverName, ...entry } of patch.insert.filter(isServer).map(({ config }) => config))
      servers.push([String(serverName), entry]);
    const insert = patch.insert.filter((row) => !isServer(row));
    return insert.length > 0 ? [{ ...patch, insert }] : [];
  });
  return { servers: Object.fromEntries(servers), rest };
}

export function editCordis(text: string, name: string, wanted: JsonObject): string {
  const document: Document = parseDocument(text, OPTIONS);
  if (!isSeq(document.contents)) document.contents = document.createNode([]);
  const patches = document.contents;
  if (!isSeq(patches)) return text;
  const config = patches.items
    .flatMap((patch) => (isMap(patch) ? [patch.get('insert')].filter(isSeq) : []))
    .flatMap(({ items }) => items.filter(isMap))
    .map((row) => row.get('name') === PLUGIN && row.get('config'))
    .find((each): each is YAMLMap => isMap(each) && each.get('serverName') === name);
  if (config) setValues(document, config, { serverName: name, ...wanted });
  else {
    if (patches.items.length === 0) patches.flow = false;
    patches.add(document.createNode(patchFor(name, wanted), OPTIONS));
  }
  return document.toString(LAYOUT).replaceAll('\n', lineEndOf(text));
}

/** Changes only the values that differ, so that the comments beside the others stay. */
function setValues(document: Document, map: YAMLMap, wanted: JsonObject): void {
  const old = map.toJS(document) as JsonObject;
  for (const key of Object.keys({ ...old, ...wanted })) {
    const [node, value] = [map.get(key, true), wanted[key]];
    if (JSON.stringify(old[key]) === JSON.stringify(value)) continue;
    if (value === undefined) map.delete(key);
    else if (isMap(node) && isObject(value) && !SCRIPT.identify?.(value)) setValues(document, node, value);
    else map.set(key, document.createNode(value, OPTIONS));
  }
}
