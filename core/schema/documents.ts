import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { fault, type ErrorCode } from '../protocol/errors.ts';
import { isText, NOT_TEXT } from '../util/utf8.ts';
import { mistakeText, type Checker } from './checker.ts';

export interface Finding {
  file: string;
  line?: number;
  message: string;
  fix?: string;
}

export interface Document<Value> {
  /** Absent if the file could not be parsed. It fits the schema only if there are no findings. */
  value?: Value;
  findings: Finding[];
  /** The line of the value at a path, or of the nearest thing around it. */
  lineOf: (path: (string | number)[]) => number;
  columnOf: (path: (string | number)[]) => number;
}

export function findingText({ file, line, message, fix }: Finding): string {
  const sentence = /[.?]$/.test(message) ? message : `${message}.`;
  return `${file}${line ? `:${line}` : ''}: ${sentence}${fix ? ` ${fix}` : ''}`;
}

/** Drops a byte order mark, and throws on anything but UTF-8. */
export function decodeText(bytes: Uint8Array): string {
  if (!isText(bytes)) throw new Error(`${NOT_TEXT.message}. ${NOT_TEXT.fix}`);
  return new TextDecoder().decode(bytes);
}

/** The one reader of JSON that people write: manifests, config, flows and step files, with comments and trailing commas. */
export function readDocument<Value>(file: string, bytes: Uint8Array, check?: Checker): Document<Value> {
  const errors: ParseError[] = [];
  const unreadable = (message: string, fix: string, line?: number) => ({
    findings: [{ file, line, message, fix }],
    lineOf: () => 1,
    columnOf: () => 1,
  });
  let text: string;
  let tree: Node | undefined;
  let value: Value;
  try {
    text = decodeText(bytes);
  } catch {
    return unreadable(NOT_TEXT.message, NOT_TEXT.fix);
  }
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true });
    // Through JSON once more, because the parser's objects have no prototype.
    value = JSON.parse(JSON.stringify(tree ? getNodeValue(tree) : null)) as Value;
  } catch {
    return unreadable('It is nested too deeply', 'Flatten it.');
  }
  const linesBefore = (offset: number) => text.slice(0, offset).split(/\r\n|\r|\n/);
  const lineAt = (offset: number) => linesBefore(offset).length;
  const columnAt = (offset: number) => (linesBefore(offset).at(-1)?.length ?? 0) + 1;
  const [error] = errors;
  if (error || !tree) {
    const what = error
      ? printParseErrorCode(error.error)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase()
      : 'value expected';
    // The text there is never quoted, as it may be a password.
    return unreadable(
      `It is not valid JSON: ${what} at column ${columnAt(error?.offset ?? 0)}`,
      'Check quotes, commas and brackets there.',
      lineAt(error?.offset ?? 0),
    );
  }
  const root = tree;
  const offsetOf = (path: (string | number)[]): number => {
    let node = root;
    for (const key of path) {
      const inner = findNodeAtLocation(node, [node.type === 'array' ? Number(key) : String(key)]);
      if (!inner) break;
      node = inner;
    }
    return node.offset;
  };
  const lineOf = (path: (string | number)[]) => lineAt(offsetOf(path));
  const findings: Finding[] = repeatedKeys(root).map((key) => ({
    file,
    line: lineAt(key.offset),
    message: `${JSON.stringify(key.value)} is given twice`,
    fix: 'Keep one.',
  }));
  for (const mistake of check?.(value) ?? [])
    findings.push({ file, line: lineOf(mistake.path), message: mistakeText(mistake) });
  return { value, findings, lineOf, columnOf: (path) => columnAt(offsetOf(path)) };
}

/** As `readDocument`, for callers that stop at a mistake. */
export function parseDocument<Value>(
  file: string,
  bytes: Uint8Array,
  check?: Checker,
  code: ErrorCode = 'BAD_FILE',
): Value {
  const { value, findings } = readDocument<Value>(file, bytes, check);
  refuseFindings(findings, code);
  return value as Value;
}

export function refuseFindings(findings: Finding[], code: ErrorCode): void {
  if (findings.length > 0) throw fault(code, findings.slice(0, 5).map(findingText).join(' '));
}

function repeatedKeys({ type, children = [] }: Node): Node[] {
  const seen = new Set<unknown>();
  const keys = type === 'object' ? children.flatMap((property) => property.children?.slice(0, 1) ?? []) : [];
  return [...keys.filter((key) => seen.has(key.value) || !seen.add(key.value)), ...children.flatMap(repeatedKeys)];
}
