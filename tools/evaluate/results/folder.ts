import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { canonical, isObject, type JsonObject } from '../../../core/util/json.ts';
import { htmlOf } from '../../../host/operations/replays/html.ts';
import { takeLock } from '../../../host/storage/file-lock.ts';
import { jsonNamesIn, namesIn, readIfPresent, writeAtomically } from '../../../host/storage/files.ts';
import { hasFailed, linesOf, replayFile, type Fixture, type Line, type Run } from '../run.ts';

/** run.json */
export interface RunRecord {
  format: 1;
  run: Run;
  seeds: number;
  /** All that were in force, without secrets. */
  settings: JsonObject;
  versions: Record<string, string>;
}

const RECORD = 'run.json';
const RESULTS = 'results.jsonl';
const NAMES: Record<keyof Run, string> = {
  game: 'game',
  pack: "the pack's version",
  settings: 'settings',
  start: '--start',
  players: 'players or their files',
  firstSeed: '--seed',
  versus: '--versus',
  limits: 'limits of a match',
};

function jsonIn(path: string): unknown {
  const text = new TextDecoder().decode(readIfPresent(path));
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const textOf = (lines: Line[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/** A run's folder. A match counts once its own file is there whole; results.jsonl is made from those files. */
export class RunFolder {
  readonly dir: string;
  /** Emptied before and after each use. */
  readonly scratch: string;
  readonly #fixtures: Fixture[];
  readonly #results = new Map<string, Line[]>();
  readonly #unlock: () => void;

  constructor(dir: string, record: RunRecord, fixtures: Fixture[]) {
    this.dir = resolve(dir);
    this.scratch = join(this.dir, '.work');
    this.#fixtures = fixtures;
    try {
      mkdirSync(this.dir, { recursive: true });
    } catch (error) {
      throw fault('BAD_FILE', `${this.dir} cannot be the run's folder: ${messageOf(error)}`);
    }
    this.#refuseAnother(record);
    const unlock = takeLock(join(this.dir, '.lock'));
    if (!unlock) throw fault('USAGE', `Another gamehost eval is running in ${this.dir}.`);
    this.#unlock = unlock;
    this.write(RECORD, `${JSON.stringify(record, null, 2)}\n`);
    this.#clearScratch();
    mkdirSync(this.scratch, { mode: 0o700 });
    for (const fixture of fixtures) {
      const lines = linesOf(fixture, jsonIn(join(this.dir, 'matches', `${fixture.key}.json`)));
      if (lines && !hasFailed(lines)) this.#results.set(fixture.key, lines);
    }
    this.write(RESULTS, textOf(this.lines));
  }

  /** In the order of the plan, whatever the order in which they were played. */
  get lines(): Line[] {
    return this.#fixtures.flatMap(({ key }) => this.#results.get(key) ?? []);
  }

  get unplayed(): Fixture[] {
    return this.#fixtures.filter(({ key }) => !this.#results.has(key));
  }

  add({ key }: Fixture, played: Line[]): void {
    const lines = played.map(({ replay, ...line }) => {
      if (replay) this.write(replayFile(line), htmlOf(replay));
      return line;
    });
    this.write(join('matches', `${key}.json`), JSON.stringify(lines));
    this.#results.set(key, lines);
    appendFileSync(join(this.dir, RESULTS), textOf(lines));
  }

  hasReplay(line: Line): boolean {
    return existsSync(join(this.dir, replayFile(line)));
  }

  write(name: string, text: string): void {
    writeAtomically(join(this.dir, name), text, { shared: true });
  }

  close(): void {
    this.write(RESULTS, textOf(this.lines));
    this.#clearScratch();
    this.#unlock();
  }

  #clearScratch(): void {
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  #holdsAResult(): boolean {
    const folder = join(this.dir, 'matches');
    const isResult = (lines: unknown) => Array.isArray(lines) && !hasFailed(lines as Line[]);
    return jsonNamesIn(folder).some((key) => isResult(jsonIn(join(folder, `${key}.json`))));
  }

  #refuseAnother({ run, seeds, settings }: RunRecord): void {
    const refusal = (why: string) => fault('USAGE', `${this.dir} ${why}. Name another folder with --out.`);
    const found = jsonIn(join(this.dir, RECORD));
    if (!isObject(found) || !isObject(found.run)) {
      if (namesIn(this.dir).some((name) => !name.startsWith('.') || name === '.work'))
        throw refusal(`is not empty, and has no ${RECORD} of an evaluation`);
      return;
    }
    // A first try that came to nothing, as with a wrong setting, need not be cleared away.
    if (!this.#holdsAResult()) return;
    const earlier = found.run;
    const differing = Object.entries(NAMES).filter(
      ([key]) => canonical(earlier[key]) !== canonical(run[key as keyof Run]),
    );
    if (differing.length > 0)
      throw refusal(`holds another run, which differs in ${differing.map(([, name]) => name).join(', ')}`);
    if (canonical(found.settings) !== canonical(settings))
      throw refusal('holds another run, which had other settings from config.json');
    if (Number(found.seeds) > seeds) throw refusal(`holds another run, with --matches ${Number(found.seeds)}`);
  }
}
