import { blocksOf } from '../../../core/observation/blocks.ts';
import { asData } from '../../../core/observation/lookalikes.ts';
import { observationOf, renderBody, statusText } from '../../../core/observation/render.ts';
import type { Review } from '../../../core/pack/index.ts';
import { Actions } from '../../../core/play/actions.ts';
import { actionsIn, type Standing } from '../../../core/play/match/records.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import type { Reply } from '../../../core/protocol/reply.ts';
import { packIdOf } from '../../../core/protocol/seat-name.ts';
import { shorten } from '../../../core/util/text.ts';
import type { Ledger } from '../../storage/ledger.ts';
import { ViewReader } from '../../storage/view-reader.ts';
import { seated, type Handler } from '../request.ts';
import { afterLines, callLine, entriesNamed, stepsOf, toldOf, type Step } from './steps.ts';
import { summaryLine, summaryOf, timingLine, withOpponents } from './summary.ts';

type Seated = ReturnType<typeof seated>;
/** Takes the pack's secrets out of what clients have passed, which the ledger holds as it was. */
type Hide = <Value>(value: Value) => Value;
type Reader = Seated & { ledger: Ledger; hide: Hide };

const LATEST = 30;
const MATCHES_IN_TEXT = 45;
const FIGURES_CHARS = 3_500;
const PAGE_CHARS = LIMITS.replyChars - 300;

export const review: Handler<'review'> = async (request, { game, id, match, from, step }) => {
  const open = seated(request, game);
  const { ledger } = request.services;
  const reader: Reader = { ...open, ledger, hide: (value) => open.instance.redactor.data(value) };
  await open.game.endShown;
  open.seat.history.catchUp();
  if (id) return outcomesOf(reader, id);
  if (match?.trim().toLowerCase() === 'all') return matchList(reader, from || undefined);
  const standing = match ? standingOf(ledger, open.name, match) : ledger.matches.standing(open.name);
  if (!step) return matchReview(reader, standing, from || (match ? 1 : undefined));
  if (!standing) throw fault('NOT_FOUND', 'No match has been played yet.');
  return stepReview(reader, standing, step);
};

export function standingOf(ledger: Ledger, seat: string, asked: string | number): Standing {
  const number = Number(String(asked).replace(/^\s*#/, ''));
  if (!Number.isSafeInteger(number))
    throw fault('USAGE', `match is a number, or all; not ${JSON.stringify(shorten(String(asked), 40))}.`);
  const standing = ledger.matches.standing(seat, number);
  if (standing) return standing;
  const elsewhere = ledger.matches.seatsOf(number).find((other) => packIdOf(other) === packIdOf(seat));
  throw fault(
    'NOT_FOUND',
    elsewhere
      ? `Match ${number} was played from the seat ${elsewhere}; pass that as game.`
      : `The seat ${seat} has no match ${number}, or it has given way to newer ones; review match=all lists them.`,
  );
}

function outcomesOf({ name, seat, store, hide }: Reader, id: string): Reply {
  const history = hide(entriesNamed(store, id, seat.journal.withId(id)).map(toldOf));
  const text = history.map((told) => callLine(told, history.length > 10 ? 0 : 600)).join('\n');
  return { body: { ok: true, game: name, history }, text: shorten(text, PAGE_CHARS) };
}

function matchList({ name, ledger, seat, caller }: Reader, from: number | undefined): Reply {
  const count = caller.json ? LIMITS.reviewPage : MATCHES_IN_TEXT;
  const found = ledger.matches.standings(name, from === undefined ? count : count + 1, from);
  const matches = found.slice(0, count).map((standing) => summaryOf(withOpponents(ledger, standing), seat.table.match));
  const next = found[count]?.match.number;
  const total = ledger.matches.count(name);
  const lines = [
    from === undefined && total > count && `The last ${count} of ${total} (for earlier ones pass from=1):`,
    ...matches.map(summaryLine),
    next !== undefined && `(next: match=all from=${next})`,
  ];
  const text = lines.filter(Boolean).join('\n') || (total > 0 ? 'There is none from there on.' : 'There is none yet.');
  return { body: { ok: true, game: name, matches, total, next }, text };
}

/** With no `from`, the text is an overview that ends with the latest steps. */
async function matchReview(reader: Reader, standing: Standing | undefined, from: number | undefined): Promise<Reply> {
  const { name, ledger, store, seat, caller, hide } = reader;
  const isPresent = standing?.match.number === seat.history.part?.match;
  // In the menus that lead to a match, the pack's figures are still those of the one before.
  const isYetToStart = seat.reader.last?.view.match === null && standing && standing.match.key === undefined;
  const figures = await figuresOf(reader, isPresent && !isYetToStart && (from ?? 1) === 1);
  const body = { ok: true, game: name, ...figures };
  if (!standing) {
    const nothing = {
      actions: 0,
      outcomes: {},
      gameMs: 0,
      agentMs: 0,
      history: store.newest(1).map(toldOf),
      steps: [],
    };
    return {
      body: { ...body, ...nothing },
      text: [...figureLines(figures), 'No match has been played yet.'].join('\n'),
    };
  }
  const { totals } = standing;
  if (from !== undefined && from > Math.max(1, totals.steps))
    throw fault('NOT_FOUND', `Match ${standing.match.number} has ${totals.steps} steps, so none from ${from} on.`);
  const page = (first: number, count: number) => hide(stepsOf(ledger, standing, first, first + count - 1));
  const { firstEntry = totals.lastEntry + 1, lastEntry } = totals;
  const entries = store.between(Math.max(firstEntry, lastEntry - LATEST + 1), lastEntry + (isPresent ? 1 : 0));
  const history = hide(entries.map(toldOf)).slice(-LATEST);
  const summary = summaryOf(withOpponents(ledger, standing), seat.table.match);
  const timing = {
    actions: actionsIn(totals),
    outcomes: totals.outcomes,
    gameMs: totals.gameMs,
    agentMs: totals.thinkMs,
  };
  const head = [summaryLine(summary), ...figureLines(figures), timingLine(standing)];
  if (from === undefined && !caller.json) {
    const running = history.filter(({ number = 0 }) => number > lastEntry);
    const { steps } = page(Math.max(1, totals.steps - LATEST + 1), LATEST);
    const latest = [...steps, ...running.map((told) => ({ ...told, step: totals.steps + 1 }))];
    const lines = latest.map((told) => shorten(callLine(told, 0), 180));
    const pointer = steps.length > 0 ? ['(each step with its events: from=1; other matches: match=all)'] : [];
    return { body: { ...body, ...summary, ...timing, history }, text: [...head, ...lines, ...pointer].join('\n') };
  }
  const { opening, steps: found } = page(from ?? 1, LIMITS.reviewPage);
  const lines = [
    ...head,
    ...afterLines(opening)
      .slice(-5)
      .map((line) => shorten(line, 300)),
  ];
  const steps = caller.json ? found : fitting(found, lines);
  const last = steps.at(-1)?.step ?? totals.steps;
  const next = last < totals.steps ? last + 1 : undefined;
  if (next) lines.push(`(next: match=${summary.match} from=${next})`);
  return {
    body: { ...body, ...summary, ...timing, history, opening, steps, stepCount: totals.steps, next },
    text: caller.json ? '' : lines.join('\n'),
  };
}

/** Adds the lines of as many steps as a reply has room for, and of one at least. */
function fitting(steps: Step[], lines: string[]): Step[] {
  let room = PAGE_CHARS - lines.join('\n').length;
  for (const [index, step] of steps.entries()) {
    const text = [callLine(step, 200), ...afterLines(step)].join('\n');
    if (text.length >= room && index > 0) return steps.slice(0, index);
    lines.push(shorten(text, room));
    room -= text.length + 1;
  }
  return steps;
}

/** The view that a step was decided from. One past the last step is the view that the match ended in. */
function stepReview({ name, ledger, instance, caller, hide }: Reader, standing: Standing, number: number): Reply {
  const { match, part, totals } = standing;
  if (number > totals.steps + 1)
    throw fault(
      'NOT_FOUND',
      `Match ${match.number} has ${totals.steps} steps; step=${totals.steps + 1} is its last view.`,
    );
  // The step that began a match was decided from the last view of the one before.
  const earlier = ledger.matches.previous(part);
  const stored =
    new ViewReader(ledger.database, part).before(number) ??
    (earlier && new ViewReader(ledger.database, earlier.part).before(earlier.totals.steps + 1));
  if (!stored)
    throw fault('NOT_FOUND', `The seat had been shown nothing in match ${match.number} before step ${number}.`);
  const view = { ...stored, basis: null };
  const [step] = hide(stepsOf(ledger, standing, number, number).steps);
  const actions = new Actions(instance.manifest.actions, view.actions, caller.permits);
  const body = { ok: true, game: name, match: match.number, steps: step ? [step] : [] };
  if (caller.json) return { body: { ...body, ...observationOf(view, actions, [], 0) }, text: '' };
  const place = `match ${match.number}, ${step ? `before step ${number}` : 'at its latest'}: ${statusText(view, 0)}`;
  const top = [place, ...(step ? [`then ${callLine(step, 200)}`] : [])].join('\n');
  const { definitions = {} } = view;
  const blocks = blocksOf(view, actions);
  return { body, text: renderBody(top, { blocks, events: [], eventsLost: 0, definitions, known: new Map() }) };
}

/** The pack knows only the present match. */
async function figuresOf({ name, game: { instance } }: Reader, isWanted: boolean): Promise<Required<Review>> {
  const troubled = (error: unknown): Review => ({
    figures: {},
    notes: [`The pack has no figures now: ${messageOf(error)}`],
  });
  const {
    figures = {},
    series = [],
    notes = [],
  } = (isWanted && (await instance.hookFor(name, 'review').catch(troubled))) || {};
  return { figures, series, notes };
}

function figureLines({ figures, notes, series }: Required<Review>): string[] {
  const pointsOf = (points: { x: number; y: number }[]) => points.slice(-40).map(({ x, y }) => `${x}:${y}`);
  const lines = [
    ...Object.entries(figures).map(([figure, value]) => `${figure}: ${value}`),
    ...notes,
    ...series.map(({ name, points }) => `${name}: ${pointsOf(points).join(' ')}`),
  ];
  return lines.length > 0 ? [shorten(lines.map(asData).join('\n'), FIGURES_CHARS)] : [];
}
