import { homedir, release } from 'node:os';
import { join, resolve } from 'node:path';
import { BUILD } from '../../core/protocol/wire.ts';
import { readDocument } from '../../core/schema/documents.ts';
import { isObject } from '../../core/util/json.ts';
import type { Examination } from '../../host/operations/doctor/examine.ts';
import { PACKAGE_ROOT } from '../../host/paths.ts';
import { namesIn, readIfPresent, writeUserFile } from '../../host/storage/files.ts';
import { REDACTED } from '../../host/storage/redactor.ts';
import type { Consultation } from './diagnose.ts';

const LOG_LINES = 100;
/** A variable such as MAX_TOKENS=1 only has the name of a secret. */
const SHORTEST_GUESS = 4;
const SECRET_WORD = 'passw(?:or)?d|secret|token|authorization|api[_-]?key';
const SECRET_NAME = new RegExp(SECRET_WORD, 'i');

/** Secrets that no pack has declared, known by their shape or by what stands before them. */
const SECRET_SHAPES: [RegExp, string][] = [
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${REDACTED}`],
  [/\bgamehost\.[\w-]+\.[\w-]{16,}/g, REDACTED],
  [/(:\/\/)[^\s/]+@/g, `$1${REDACTED}@`],
  [
    new RegExp(`((?:${SECRET_WORD})\\w*\\\\?["']?\\s*[=:]\\s*)(?:\\\\?"[^"]*"|'[^']*'|[^\\s&,;]+)`, 'gi'),
    `$1${REDACTED}`,
  ],
  // A log that an older gamehost wrote may quote the middle of a password.
  [/ near \\?".*"/g, ''],
];

/** Writes the report for a bug, and returns its path. An existing file is never replaced. */
export function writeBundle(consultation: Consultation, found: Examination, file?: string): string {
  const made = new Date().toISOString();
  const report = {
    made,
    gamehost: BUILD.version,
    node: process.versions.node,
    system: `${process.platform} ${release()} ${process.arch}`,
    ...found,
    logs: { host: lastLines(consultation.home, 'host.log'), crash: lastLines(consultation.home, 'crash.log') },
  };
  const path = resolve(file ?? `gamehost-report-${made.replace(/\D/g, '').slice(0, 14)}.json`);
  writeUserFile(path, `${JSON.stringify(report, scrubber(consultation), 2)}\n`, { existing: 'refuse', mode: 0o600 });
  return path;
}

function lastLines(home: string, log: string): string[] {
  const text = readIfPresent(join(home, 'logs', log))?.toString() ?? '';
  return text.split('\n').filter(Boolean).slice(-LOG_LINES);
}

function scrubber({ home, options, redactor }: Consultation): (key: string, value: unknown) => unknown {
  for (const name of namesIn(join(home, 'secrets'))) {
    const { value } = readDocument(name, readIfPresent(join(home, 'secrets', name)) ?? Buffer.alloc(0));
    for (const secret of isObject(value) ? Object.values(value) : []) redactor.hide(secret);
  }
  for (const [name, value] of Object.entries({ ...options.env, ...options.set }))
    if (SECRET_NAME.test(name) && String(value).length >= SHORTEST_GUESS) redactor.hide(value);
  const places = Object.entries({ '<home>': home, '<gamehost>': PACKAGE_ROOT, '~': homedir() })
    .flatMap(([label, path]) => [path, JSON.stringify(path).slice(1, -1)].map((form) => ({ label, form })))
    .filter(({ form }) => form.length > 1)
    .toSorted((a, b) => b.form.length - a.form.length);

  return (_, value) => {
    if (Array.isArray(value))
      return value.map((part: unknown, index) => (followsSecretFlag(value, index) ? REDACTED : part));
    if (typeof value !== 'string') return value;
    let text = redactor.text(value);
    for (const [shape, replacement] of SECRET_SHAPES) text = text.replace(shape, replacement);
    for (const { label, form } of places) text = text.replaceAll(form, label);
    return text;
  };
}

/** As in a launch command: `["--password", "…"]`. */
function followsSecretFlag(words: unknown[], index: number): boolean {
  const before = words[index - 1];
  return typeof before === 'string' && /^-[\w-]+$/.test(before) && SECRET_NAME.test(before);
}
