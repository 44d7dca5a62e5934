import { createHash } from 'node:crypto';
import type { MatchResult } from '../../core/pack/view.ts';
import { canonical, type JsonObject } from '../../core/util/json.ts';
import type { Exported } from '../../host/operations/replays/protocol.ts';

/** What a run is, which matches it consists of, and what is kept of each. */

/** For one player in one match. */
export interface Limits {
  decisions: number;
  seconds: number;
  stallSeconds: number;
  tokens?: number;
}

/** A player as it is recorded. How to run it stays with its owner. */
export interface Entrant {
  name: string;
  about: string;
  hash: string;
}

/** All that decides results. Two runs that agree in this are one run. */
export interface Run {
  game: string;
  pack: { version: string; hash: string };
  /** Those that were given for the run, without secrets. */
  settings: JsonObject;
  start: JsonObject;
  players: Entrant[];
  firstSeed: number;
  versus: boolean;
  limits: Limits;
}

/** One match to play. The first player starts it. */
export interface Fixture {
  key: string;
  seed: number;
  players: string[];
  skipsReplay?: boolean;
}

const RESULTS: unknown[] = ['won', 'lost', 'drawn', 'ended'];
const PLAYER_FAULTS = ['crashed', 'stalled', 'quit', 'refused', 'decisions', 'time', 'tokens'] as const;
/** `opponent`: the other player was at fault. `failed`: the host, the pack, the game or a model's endpoint was. */
const ENDINGS = ['finished', ...PLAYER_FAULTS, 'opponent', 'failed'] as const;

export type Ending = (typeof ENDINGS)[number];

/** One player's part in one match: a line of results.jsonl. */
export interface Line {
  player: string;
  seed: number;
  result: MatchResult;
  score: number | null;
  decisions: number;
  ending: Ending;
  why?: string;
  opponent?: string;
  side?: number;
  refused: number;
  tokens: number;
  seconds: number;
  match: string;
  /** The match as this player saw it. It goes to a file of its own, and never into results.jsonl. */
  replay?: Exported;
}

/** In the run's folder, with slashes. */
export function replayFile({ match, side }: Line): string {
  return `replays/${match}${side === 2 ? '-side2' : ''}.html`;
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(canonical(value)).digest('hex');
}

/** Seed by seed, so that a run that is cut short has treated its players alike. */
export function fixturesOf({ players, firstSeed, versus }: Run, seeds: number): Fixture[] {
  const all = players.map(({ name }, index) => ({ name, number: index + 1 }));
  const lineUps = all.flatMap((first) =>
    versus ? all.filter((second) => second !== first).map((second) => [first, second]) : [[first]],
  );
  return Array.from({ length: seeds }, (_, index) => firstSeed + index).flatMap((seed) =>
    lineUps.map((lineUp) => ({
      key: `seed${seed}-${lineUp.map(({ number }) => `p${number}`).join('-')}`,
      seed,
      players: lineUp.map(({ name }) => name),
    })),
  );
}

/** The lines of a match before anything has happened in it. */
export function blankLines({ key, seed, players }: Fixture): Line[] {
  return players.map((player, index) => ({
    player,
    seed,
    result: 'ended',
    score: null,
    decisions: 0,
    ending: 'finished',
    ...(players.length > 1 && { opponent: players[1 - index], side: index + 1 }),
    refused: 0,
    tokens: 0,
    seconds: 0,
    match: key,
  }));
}

export function failedLines(fixture: Fixture, why: string): Line[] {
  return blankLines(fixture).map((line) => ({ ...line, ending: 'failed', why }));
}

export function hasFailed(lines: Line[]): boolean {
  return lines.some(({ ending }) => ending === 'failed');
}

/** Undefined unless a stored or received value is the lines of this match. */
export function linesOf({ key, seed, players }: Fixture, value: unknown): Line[] | undefined {
  const fits = (line: Partial<Line> | null, side: number) =>
    line?.match === key &&
    line.seed === seed &&
    line.player === players[side] &&
    RESULTS.includes(line.result) &&
    ENDINGS.some((ending) => ending === line.ending) &&
    typeof (line.why ?? '') === 'string' &&
    [line.score ?? 0, line.decisions, line.refused, line.tokens, line.seconds].every(Number.isFinite);
  return Array.isArray(value) && value.length === players.length && value.every(fits) ? (value as Line[]) : undefined;
}
