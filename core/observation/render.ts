import type { Observation } from '../pack/player.ts';
import type { Status, View } from '../pack/view.ts';
import type { Actions } from '../play/actions.ts';
import { fault } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { countWork } from '../util/fair-share.ts';
import { own } from '../util/json.ts';
import { noSuch } from '../util/suggest.ts';
import { indented } from '../util/text.ts';
import { header, legalLines, linesOf, rowLine, changedLines, type Blocks } from './blocks.ts';

const STATUS_WORDS: Record<Status, string> = { turn: 'your turn', idle: 'waiting', busy: 'busy', over: 'over' };
const NOTE_ROOM = 60;

export function secondsLeft(view: View, now: number): number | undefined {
  return typeof view.deadline === 'number' ? Math.max(0, Math.floor((view.deadline - now) / 1000)) : undefined;
}

export function statusText(view: View, now: number): string {
  const left = secondsLeft(view, now);
  return STATUS_WORDS[view.status] + (left === undefined ? '' : `, ${left}s left`);
}

export function observationOf(view: View, actions: Actions, events: string[], now: number): Observation {
  const sections = Object.entries(view.sections).flatMap(([name, section]) => {
    const rows = section?.rows.map(({ key, text, data }) => [key, data === undefined ? (text ?? null) : data] as const);
    return rows ? [[name, Object.fromEntries(rows)] as const] : [];
  });
  countWork(view.legal.length + sections.reduce((sum, [name]) => sum + 4 * (view.sections[name]?.rows.length ?? 0), 0));
  return {
    status: view.status,
    over: view.status === 'over',
    view: Object.fromEntries(sections),
    legal: view.legal.filter((entry) => actions.allows(entry)).map(({ action, args = {} }) => ({ action, args })),
    definitions: view.definitions,
    events,
    secondsLeft: secondsLeft(view, now),
  };
}

interface Body {
  blocks: Blocks;
  base?: Blocks;
  events: string[];
  /** Events that came after the base but are no longer kept. */
  eventsLost: number;
  definitions: Record<string, string>;
  /** The definitions that the reader has. Those told now are added. */
  known: Map<string, string>;
}

const eventLine = (event: string) => `* ${indented(event)}`;

/** Everything under `top`, within the limit of a reply. What is left out is counted and named. */
export function renderBody(top: string, { blocks, base, events, eventsLost, definitions, known }: Body): string {
  const rows = changedLines(blocks, base);
  let room = LIMITS.replyChars - 1 - top.length - rows.join('\n').length - 2 * NOTE_ROOM;
  const fits = (line: string, share = room) => {
    if (line.length >= Math.min(share, room)) return false;
    room -= line.length + 1;
    return true;
  };
  const fresh = Object.entries(definitions).filter(([name, text]) => known.get(name) !== text);

  const eventLines: string[] = [];
  const keptForDefinitions = fresh.length > 0 ? room / 4 : 0;
  for (const event of events.toReversed()) {
    const line = eventLine(event);
    if (!fits(line, room - keptForDefinitions)) break;
    eventLines.unshift(line);
  }
  const earlier = events.length - eventLines.length + eventsLost;
  if (earlier > 0) eventLines.unshift(header('events', `${earlier} earlier`));

  const definitionLines: string[] = [];
  for (const [name, text] of fresh) {
    const line = rowLine(name, text);
    if (!fits(line)) continue;
    definitionLines.push(line);
    known.set(name, text);
  }
  const untold = fresh.length - definitionLines.length;
  if (fresh.length > 0) definitionLines.unshift(header('defs', untold > 0 ? `${untold} more` : undefined));
  return [top, ...eventLines, ...rows, ...definitionLines].join('\n');
}

/** One section in full, or one of the host's own: legal, defs, events, result. */
export function sectionText(
  name: string,
  view: View,
  actions: Actions,
  events: string[],
  result: string | undefined,
): string {
  const section = own(view.sections, name);
  const whole = (lines: Iterable<string>) => [header(name), ...lines].join('\n');
  if (section) return whole(linesOf(section.rows).values());
  if (name === 'legal') return whole(legalLines({ ...view, legalText: undefined }, actions).values());
  if (name === 'defs') return whole(Object.entries(view.definitions ?? {}).map(([key, text]) => rowLine(key, text)));
  if (name === 'events') return whole(events.map(eventLine));
  if (name === 'result' && result !== undefined) return whole([result]);
  throw fault('NOT_FOUND', noSuch('section', name, [...Object.keys(view.sections), 'legal', 'defs', 'events']));
}
