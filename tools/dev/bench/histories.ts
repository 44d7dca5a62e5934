import { statSync } from 'node:fs';
import { join } from 'node:path';
import { noTotals, withStep } from '../../../core/play/match/records.ts';
import { LIMITS } from '../../../core/protocol/limits.ts';
import type { State } from '../../../host/doors/console/protocol.ts';
import { PAGE_STEPS } from '../../../host/operations/replays/protocol.ts';
import { Database } from '../../../host/storage/database.ts';
import { LEDGER_FILE } from '../../../host/storage/ledger-file.ts';
import { createSeats } from '../../../host/storage/ledger-format.ts';
import { Ledger } from '../../../host/storage/ledger.ts';
import { consoleSession, post, served } from './http.ts';
import type { Files, Home, Lab } from './lab.ts';
import { figure, timed, typical, type Table } from './measure.ts';

/** Long matches, many matches, large pictures and large old ledgers. */

type Figures = Record<string, number>;

const ROUNDS = 5;
const STEP = { action: 'place', args: {} };

/** A board of `cells` squares, of which each step changes one. It has a picture, a chart, events and a format of its own. */
function boardPack(cells: number): Files {
  const manifest = {
    id: 'board',
    version: '1.0.0',
    host: '*',
    game: { name: 'Board', versions: '*' },
    actions: { place: { description: 'Place a stone.', kind: 'write' } },
  };
  return {
    'plugin.json': JSON.stringify(manifest),
    'index.ts': `import { definePack, draw, picture, section } from 'gamehost/pack';
      const side = ${Math.round(Math.sqrt(cells))};
      const lines = Array.from({ length: side }, (_, line) => line);
      const stoneAt = (count, x, y) => Math.floor((count + side * side - 1 - y * side - x) / (side * side)) % 3;
      export default definePack({
        read: ({ saved: { count = 0 } }) => count,
        view: (count) => ({
          status: 'turn', basis: count, match: { id: 1 }, legal: [{ action: 'place' }],
          sections: {
            game: section({ count }),
            board: { rows: lines.map((y) => ({ key: 'row' + y, text: lines.map((x) => stoneAt(count, x, y)).join('') })) },
          },
        }),
        prepare: (ctx, _, count) => (ctx.event('Stone ' + (ctx.saved.count = count + 1) + ' is placed.'), { outcome: 'done' }),
        picture: ({ view }) => picture(
          { width: 40 * side, height: 40 * side + 30, label: 'A board' },
          Object.values(view.board).map((row, y) => [...row].map((stone, x) =>
            draw('circle', { cx: 40 * x + 20, cy: 40 * y + 20, r: 18, fill: ['tan', 'black', 'white'][stone] }))),
          draw('text', { x: 5, y: 40 * side + 20 }, view.game.count + ' stones'),
        ),
        measure: (_, { view }) => ({ stones: view.game.count }),
        export: (_, { steps }) => ({ txt: steps.flatMap(({ events }) => events).join('\\n') }),
      });`,
  };
}

/** A column for each size, and a line for each figure. */
async function bySize(
  title: string,
  unit: string,
  sizes: number[],
  measure: (size: number) => Promise<Figures>,
): Promise<Table> {
  const columns: Figures[] = [];
  for (const size of sizes) columns.push(await measure(size));
  const lines = Object.keys(columns[0] ?? {}).map((label) => [
    label,
    ...columns.map((column) => figure(column[label] ?? Number.NaN)),
  ]);
  return { title, head: ['', ...sizes.map((size) => `${figure(size)} ${unit}`)], lines };
}

async function consoleOf(home: Home): Promise<(path: string) => Promise<string>> {
  const { url, headers } = await consoleSession(home);
  return async (path) => (await post(`${url}/api/${path}`, headers)).text;
}

async function longMatch(lab: Lab): Promise<Table> {
  const home = lab.home().install('board', boardPack(100));
  const [agent, get, out] = [await home.mcp('board'), await consoleOf(home), lab.folder()];
  const steps = Array.from({ length: LIMITS.steps }, () => STEP);
  let played = 0;
  await agent.text('observe');
  return bySize('One long match with a picture of 100 shapes (ms)', 'steps', [1_000, 10_000], async (size) => {
    for (; played < size - LIMITS.steps; played += LIMITS.steps) await agent.text('act', { steps });
    const figures: Figures = {};
    const batch = await timed(() => agent.text('act', { steps }));
    played += LIMITS.steps;
    figures[`A step with its history, in an \`act\` of ${LIMITS.steps}`] = batch / LIMITS.steps;
    const reviews = { '': {}, ' from the middle': { from: size / 2 }, ' of the last step': { step: size } };
    for (const [label, args] of Object.entries(reviews))
      figures[`\`review\`${label}`] = await typical(ROUNDS, () => agent.text('review', args));
    figures['Console: opening the replay'] = await typical(ROUNDS, () => get('replays/overview?match=1'));
    const page = `replays/page?match=1&page=${size / PAGE_STEPS - 1}`;
    figures[`Console: its last ${PAGE_STEPS} steps`] = await typical(ROUNDS, () => get(page));
    for (const format of ['html', 'jsonl', 'txt']) {
      const file = join(out, `match.${format}`);
      const label = format === 'txt' ? "the pack's own format" : `\`.${format}\``;
      figures[`\`gamehost export\` as ${label}`] = await timed(() => home.run('export', '1', file));
      figures[`Size as ${label} (KB)`] = statSync(file).size / 1_000;
    }
    return figures;
  });
}

/** Matches of one step each, written straight to the ledger. */
async function addMatches(home: Home, count: number): Promise<void> {
  const ledger = Ledger.open(home.dir);
  const { matches } = ledger;
  const step = { ...STEP, client: 'agent', outcome: 'refused' as const };
  for (let match = 1; match <= count; match++) {
    const part = { match, seat: 'board', clients: ['agent'], result: 'won' as const };
    matches.putMatch({ number: match, seed: match, beganAt: match, endedAt: match });
    matches.putPart(part);
    matches.addMoment(part, { at: match, step }, withStep(noTotals(), step));
    if (match < count) matches.leave(part);
  }
  await ledger.close();
}

function manyMatches(lab: Lab): Promise<Table> {
  return bySize('The list of matches (ms)', 'matches', [10_000, 100_000], async (size) => {
    const home = lab.home().install('board', boardPack(100));
    await addMatches(home, size);
    const [{ url, headers }, get] = [await served(home, 'api'), await consoleOf(home)];
    const api = (more: object) => () => post(`${url}/api/review`, headers, { game: 'board', match: 'all', ...more });
    const calls = {
      'Shell: `review --match all`': () => home.run('review', 'board', '--match', 'all'),
      [`API: the newest ${LIMITS.reviewPage}`]: api({}),
      [`API: ${LIMITS.reviewPage} from the middle`]: api({ from: size / 2 }),
      'Console: the newest': () => get('replays/list'),
      'Console: from the middle': () => get(`replays/list?before=${size / 2}`),
      'Console: of a game that has none': () => get('replays/list?game=other'),
      'Console: opening the oldest': () => get('replays/overview?match=1'),
    };
    const figures: Figures = {};
    for (const [label, call] of Object.entries(calls)) figures[label] = await typical(ROUNDS, call);
    return figures;
  });
}

function pictures(lab: Lab): Promise<Table> {
  return bySize('Pictures (ms)', 'shapes', [100, 1_000, 10_000], async (size) => {
    const home = lab.home().install('board', boardPack(size));
    const [agent, get] = [await home.mcp('board'), await consoleOf(home)];
    await agent.text('observe');
    const { seat } = JSON.parse(await get('state?seat=board')) as State;
    const svg = async () => {
      const answer = await get(`picture?seat=board&view=${seat?.view?.id}`);
      if (!answer.startsWith('{"picture"')) throw new Error(answer);
    };
    const png = () => agent.text('observe', { screenshot: true });
    return {
      'SVG for the console': await typical(ROUNDS, svg),
      'The first PNG for a model': await timed(png),
      'Each further PNG': await typical(ROUNDS, png),
    };
  });
}

/** Format 1, with as many seats as it takes to hold the entries. */
function writeOldLedger(home: Home, entries: number): void {
  const database = new Database(join(home.dir, LEDGER_FILE));
  const entry = { ...STEP, client: 'agent', at: 1.7e12, thinkMs: 900, gameMs: 20, verdict: { outcome: 'done' } };
  createSeats(database);
  database.run(
    `WITH RECURSIVE counted (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counted WHERE n + 1 < ${entries})
     INSERT INTO actions SELECT 'board:' || (2 + n / ${LIMITS.ledgerRowsPerSeat}), 1 + n % ${LIMITS.ledgerRowsPerSeat},
       NULL, 'done', 900, 20, ? FROM counted`,
    JSON.stringify(entry),
  );
  database.exec('PRAGMA user_version = 1');
  database.close();
}

function migration(lab: Lab): Promise<Table> {
  return bySize("Migrating version 0.1's ledger (ms)", 'entries', [100_000, 1_000_000], async (size) => {
    const home = lab.home().install('board', boardPack(100));
    await home.useOnce();
    writeOldLedger(home, size);
    const review = async () => {
      const { actions } = JSON.parse(await home.run('review', 'board:2', '--json')) as { actions: number };
      if (actions !== LIMITS.ledgerRowsPerSeat) throw new Error(`${actions} actions were migrated`);
    };
    const first = await timed(review);
    await home.stop();
    return { 'The first command, which migrates': first, 'The same at a later start of the host': await timed(review) };
  });
}

export const HISTORIES = { longMatch, manyMatches, pictures, migration };
