import type { MatchFacts, Row, Verdict, View } from '../pack/view.ts';
import { fault } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { deeperThan, isObject } from '../util/json.ts';
import { freshRows, haveSameKeys, rowsIn } from './fresh-rows.ts';

const STATUSES = ['busy', 'idle', 'turn', 'over'];
const RESULTS = ['won', 'lost', 'drawn', 'ended'];
const OUTCOMES = ['done', 'partial', 'refused', 'no_effect', 'unknown'];
const RESERVED = new Set(['legal', 'events', 'defs', 'gone', 'result', 'status', 'over', 'view']);
/** What only the host can know. As a verdict's code, a game's own word would get the host's advice added. */
const HOSTS_OWN_CODES = /^(TAKEN_OVER|LEASE_HELD|HALTED|NOT_OBSERVED|LEDGER_FAILED|UNTRUSTED|LOCK_MISMATCH|HOST_.*)$/;

function demand(holds: unknown, mistake: string): asserts holds {
  if (!holds) throw fault('PACK_FAILED', `The pack is at fault: ${mistake}`);
}

const isTextOrAbsent = (value: unknown) => value === undefined || typeof value === 'string';
const holdsTexts = (value: unknown) =>
  value === undefined || (isObject(value) && Object.values(value).every(isTextOrAbsent));

/**
 * Packs are not all typed, and a malformed view must fail its own seat with a message that names the mistake.
 * The rows that it shares with the view `checked` before it are sound.
 */
export function checkView(view: View, checked?: View): View {
  demand(isObject(view), 'view() must return an object');
  demand(!deeperThan(view, LIMITS.viewDepth, checked), `a view is nested at most ${LIMITS.viewDepth} levels deep`);
  demand(STATUSES.includes(view.status), `a view's status must be one of ${STATUSES.join(', ')}`);
  demand(view.basis !== undefined, 'a view needs a basis');
  demand(isObject(view.sections), 'a view needs sections');
  demand(Array.isArray(view.legal), 'a view needs a list of legal actions');
  const lists = [view.legal, ...Object.values(view.sections).map((section) => section?.rows)];
  demand(
    lists.reduce((sum, list) => sum + (list?.length ?? 0), 0) <= LIMITS.viewEntries,
    `a view has at most ${LIMITS.viewEntries} rows and legal entries`,
  );
  const areDefined = view.definitions === checked?.definitions || holdsTexts(view.definitions);
  demand(areDefined && holdsTexts(view.legalText), 'definitions and legalText must hold text');
  if (view.match != null) checkMatch(view.match);
  for (const entry of view.legal === checked?.legal ? [] : view.legal) {
    demand(isObject(entry) && typeof entry.action === 'string', 'a legal entry needs an action');
    demand(entry.args === undefined || isObject(entry.args), `the args of legal ${entry.action} must be an object`);
    demand(
      entry.aliases === undefined || (isObject(entry.aliases) && Object.values(entry.aliases).every(Array.isArray)),
      `the aliases of legal ${entry.action} must be a list for each argument`,
    );
  }
  for (const [name, spec] of Object.entries(view.actions ?? {})) {
    demand(isObject(spec) && typeof spec.description === 'string', `action ${name} needs a description`);
    demand(['read', 'write', 'destructive', 'cheat'].includes(spec.kind), `action ${name} needs a kind`);
    demand(isTextOrAbsent(spec.group), `the group of action ${name} must be text`);
    demand(isTextOrAbsent(spec.gameName), `the gameName of action ${name} must be text`);
    demand(spec.input === undefined || isObject(spec.input), `the input of action ${name} must be a schema`);
  }
  const sections = Object.entries(view.sections).filter(([, section]) => section !== undefined);
  demand(sections.length <= LIMITS.sections, `a view has at most ${LIMITS.sections} sections`);
  for (const [name, section] of sections) {
    demand(/^[a-z_]\w{0,31}$/i.test(name) && !RESERVED.has(name), `"${name}" cannot name a section`);
    demand(Array.isArray(section?.rows) && isTextOrAbsent(section.summary), `section ${name} needs rows`);
    checkRows(name, section.rows, rowsIn(checked, name));
  }
  return view;
}

function checkRows(name: string, rows: Row[], checked: Row[]): void {
  const areSound = freshRows(rows, checked).every((row) => typeof row?.key === 'string' && isTextOrAbsent(row.text));
  demand(areSound, `a row of ${name} needs a key and text as strings`);
  if (haveSameKeys(rows, checked)) return;
  const keys = new Set<string>();
  for (const { key } of rows) {
    if (keys.has(key)) demand(false, `section ${name} has two rows with the key "${key}"`);
    keys.add(key);
  }
}

/** JSON turns an absent or endless number into null, which counts as left out. */
function checkMatch(match: MatchFacts): void {
  demand(isObject(match), "a view's match must be an object, or null");
  const { id, seed, start, others, result, score } = match as MatchFacts;
  const isName = (value: unknown) => value == null || typeof value === 'string' || typeof value === 'number';
  demand(isName(id) && isName(seed), "a match's id and seed must be text or numbers");
  demand(start == null || typeof start.action === 'string', "a match's start must be {action, args?}");
  demand(others == null || (Array.isArray(others) && others.every(isTextOrAbsent)), "a match's others must be names");
  demand(result == null || RESULTS.includes(result), `a match's result must be one of ${RESULTS.join(', ')}`);
  demand(score == null || typeof score === 'number', "a match's score must be a number");
}

export function checkVerdict(verdict: Verdict): Verdict {
  demand(OUTCOMES.includes(verdict?.outcome), `a verdict's outcome must be one of ${OUTCOMES.join(', ')}`);
  demand(!deeperThan(verdict, LIMITS.viewDepth), `a verdict is nested at most ${LIMITS.viewDepth} levels deep`);
  const { outcome, code, message, data, revealed, unverified, screenshot } = verdict;
  const asText = (value: unknown) =>
    typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) as string | undefined);
  return {
    outcome,
    code: asText(code)?.replace(HOSTS_OWN_CODES, 'GAME_$&'),
    message: asText(message),
    data,
    revealed,
    unverified,
    screenshot,
  };
}
