import type { Review } from '../../core/pack/index.ts';
import { callText } from '../../core/play/journal.ts';
import type { Entry } from '../../core/play/ports.ts';
import { fault, messageOf } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { counted, indented, shorten } from '../../core/util/text.ts';
import { seconds } from '../../core/util/time.ts';
import type { SeatLedger } from '../storage/ledger.ts';
import { seated, type Handler } from './request.ts';

const HISTORY = 30;
const FIGURES_CHARS = 4_000;

function historyItem({ number, id, action, args, client, at, verdict, gameMs, thinkMs, resolved }: Entry) {
  const { outcome = 'running', code, message, unverified } = verdict ?? {};
  return { number, id, action, args, client, at, outcome, code, message, unverified, gameMs, thinkMs, resolved };
}

function historyLine(entry: Entry, messageChars: number): string {
  const { number, id, outcome, code, message, unverified, gameMs, resolved } = historyItem(entry);
  const facts = [
    outcome,
    unverified && '(unverified)',
    code,
    gameMs !== undefined && seconds(gameMs),
    id && `id=${shorten(id, 40)}`,
    resolved !== undefined && 'resolved',
  ];
  const said = messageChars > 0 ? [message, resolved].filter(Boolean).join(' / ') : '';
  return indented(
    `${number}. ${callText(entry)}: ${facts.filter(Boolean).join(' ')}${said && `: ${shorten(said, messageChars)}`}`,
  );
}

/** The entries of a caller's id, or else those with a number or in a range such as `10-40`. */
export function entriesNamed(store: SeatLedger, id: string, withId = store.withId(id)): Entry[] {
  const [, first, last = first] = /^#?(\d+)(?:-(\d+))?$/.exec(id) ?? [];
  const entries =
    withId.length > 0 || !first
      ? withId
      : store.between(Number(first), Math.min(Number(last), Number(first) + LIMITS.steps));
  if (entries.length === 0)
    throw fault(
      'NOT_FOUND',
      `The ledger has no action ${JSON.stringify(shorten(id, 80))}; unless it is older than the newest ${LIMITS.ledgerRowsPerSeat}, it was never sent.`,
    );
  return entries;
}

export const review: Handler<'review'> = async (request, { game, id }) => {
  const { name, seat, instance, store } = seated(request, game);
  if (id) {
    const history = entriesNamed(store, id, seat.journal.withId(id));
    const text = shorten(
      history.map((entry) => historyLine(entry, history.length > 10 ? 0 : 600)).join('\n'),
      LIMITS.replyChars - 1,
    );
    return { body: { ok: true, game: name, history: history.map(historyItem) }, text };
  }
  const match: Review | undefined = await instance.hook('review').catch((error: unknown) => ({
    figures: {},
    series: [],
    notes: [`The pack has no figures now: ${messageOf(error)}`],
  }));
  const { figures = {}, series = [], notes = [] } = match ?? {};
  const totals = store.totals();
  const sum = (field: 'count' | 'gameMs' | 'thinkMs') => totals.reduce((total, row) => total + row[field], 0);
  const outcomes = Object.fromEntries(totals.map(({ outcome, count }) => [outcome ?? 'running', count]));
  const history = store.newest(HISTORY);
  const matchLines = [
    ...Object.entries(figures).map(([figure, value]) => `${figure}: ${value}`),
    ...notes,
    ...series.map(
      ({ name: title, points }) =>
        `${title}: ${points
          .slice(-40)
          .map(({ x, y }) => `${x}:${y}`)
          .join(' ')}`,
    ),
  ];
  const byOutcome = Object.entries(outcomes).map(([outcome, count]) => `, ${count} ${outcome}`);
  const lines = [
    shorten(matchLines.map(indented).join('\n'), FIGURES_CHARS),
    `${counted(sum('count'), 'action')}${byOutcome.join('')}; ${seconds(sum('gameMs'))} in the game, ${seconds(sum('thinkMs'))} waiting for the agent`,
    sum('count') > HISTORY && `The last ${HISTORY} (for others pass id=1-${HISTORY}):`,
    ...history.map((entry) => shorten(historyLine(entry, 0), 180)),
  ];
  const timing = { actions: sum('count'), outcomes, gameMs: sum('gameMs'), agentMs: sum('thinkMs') };
  return {
    body: { ok: true, game: name, figures, series, notes, ...timing, history: history.map(historyItem) },
    text: lines.filter(Boolean).join('\n'),
  };
};
