import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { TerminalOptions } from '../../../../core/pack/terminal.ts';

type Wanted = NonNullable<TerminalOptions['folder']>;

const COLLECTED_CHARS = 64 * 1024;

/** A run's own working folder. Every name is taken as a plain name, so nothing is made or read outside it. */
export function makeFolder(parent: string, { copy = [], create = [] }: Wanted): string {
  const folder = mkdtempSync(join(parent, 'run-'));
  for (const path of copy) if (existsSync(path)) copyFileSync(path, join(folder, basename(path)));
  for (const name of create) {
    if (name.endsWith('/')) mkdirSync(join(folder, basename(name)));
    else writeFileSync(join(folder, basename(name)), '');
  }
  return folder;
}

export function collectFrom(folder: string, { collect = [] }: Wanted): Record<string, string> {
  const pathOf = (name: string) => join(folder, basename(name));
  const present = collect.filter((name) => existsSync(pathOf(name)));
  return Object.fromEntries(present.map((name) => [name, readFileSync(pathOf(name), 'utf8').slice(-COLLECTED_CHARS)]));
}
