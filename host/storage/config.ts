import { lstatSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { denialKey } from '../../core/packaging/denial-keys.ts';
import { fault } from '../../core/protocol/errors.ts';
import { checker } from '../../core/schema/checker.ts';
import { unquotedText } from '../../core/schema/discreet.ts';
import { readDocument, refuseFindings, type Document } from '../../core/schema/documents.ts';
import configSchema from '../../schemas/config.schema.json' with { type: 'json' };
import type { Config } from '../../schemas/types/config.js';
import { readIfPresent, stampOf } from './files.ts';

const DEFAULTS = { idleMinutes: 30, callSeconds: 45, hangSeconds: 20, packHeapMb: 1024, historyMb: 512, games: {} };
/** Some editors move a file away before they write it anew. */
const SAVING_MS = 250;
const checkConfig = checker(configSchema);

export type FullConfig = Required<Omit<Config, '$schema'>>;

/** config.json as it is now. A broken file is an error, never the defaults: it may hold a `deny`. */
export class ConfigFile {
  readonly path: string;
  #stamp?: string;
  #lineOf: Document<Config>['lineOf'] = () => 1;
  /** The last that could be read. */
  last: FullConfig = DEFAULTS;
  /** False while `last` is only the defaults in the place of a broken file. */
  hasBeenRead = false;

  constructor(home: string) {
    this.path = join(home, 'config.json');
  }

  read(): FullConfig {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    const stamp = stats ? stampOf(stats) : 'absent';
    if (stamp !== this.#stamp) {
      const bytes = readIfPresent(this.path);
      if (!bytes && lstatSync(this.path, { throwIfNoEntry: false })?.isSymbolicLink())
        throw fault('BAD_SETTING', `${this.path} is a link to a file that is not there.`);
      if (!bytes?.length && this.#deniesAnything()) {
        if (bytes)
          throw fault('BAD_SETTING', `${this.path} held a deny and is now empty. For no settings, write {} in it.`);
        if (this.#mayComeBack()) return this.last;
      }
      this.last = { ...DEFAULTS, ...(bytes?.length && this.#parse(bytes)) };
      this.#stamp = stamp;
    }
    this.hasBeenRead = true;
    return this.last;
  }

  get games(): FullConfig['games'] {
    return this.last.games;
  }

  #deniesAnything(): boolean {
    return Object.values(this.last.games).some((settings) => Object.keys(settings).some(denialKey));
  }

  #mayComeBack(): boolean {
    const home = statSync(dirname(this.path), { throwIfNoEntry: false });
    return !home || Math.abs(Date.now() - home.mtimeMs) < SAVING_MS;
  }

  placeOf(path: string[]): string {
    return `config.json:${this.#lineOf(path)}`;
  }

  /** Every client is told of a mistake, so none is quoted. */
  #parse(bytes: Buffer): Config | undefined {
    const { value, findings, lineOf, columnOf } = readDocument<Config>(this.path, bytes);
    const mistakes = (value === undefined ? [] : checkConfig(value)).map((mistake) => ({
      file: this.path,
      line: lineOf(mistake.path),
      message: unquotedText(mistake, Object.keys(configSchema.properties)),
      fix: `See column ${columnOf(mistake.path)}.`,
    }));
    refuseFindings([...findings, ...mistakes], 'BAD_SETTING');
    this.#lineOf = lineOf;
    return value;
  }
}
