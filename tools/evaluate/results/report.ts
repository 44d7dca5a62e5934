import { html } from 'hono/html';
import { jsonText } from '../../../core/util/text.ts';
import { replayFile, type Line } from '../run.ts';
import type { RunRecord } from './folder.ts';
import type { Estimate } from './statistics.ts';
import type { Summary } from './summary.ts';
import { differencesTable, standingsTable, type Table } from './tables.ts';

/** report.html: one file with no script, which loads nothing. `html` escapes every value. */

const PLOT = { width: 720, labels: 230, margin: 30, row: 28 };
const MATCHES_SHOWN = 5_000;

type Cells = (string | ReturnType<typeof html>)[][];
type HasReplay = (line: Line) => boolean;

function table([head = [], ...rows]: Cells) {
  const body = rows.map(
    (row) =>
      html`<tr>
        ${row.map((cell) => html`<td>${cell}</td>`)}
      </tr>`,
  );
  return html`<div class="wide">
    <table>
      <tr>
        ${head.map((cell) => html`<th>${cell}</th>`)}
      </tr>
      ${body}
    </table>
  </div>`;
}

/** A dot for each mean, and a bar for its interval. The axis covers at least `anchors`. */
function plot(title: string, all: [label: string, Estimate | undefined][], anchors: number[] = []) {
  const rows = all.flatMap(([label, estimate]) => (estimate ? { label, ...estimate } : []));
  if (rows.length === 0) return '';
  const values = [...anchors, ...rows.flatMap(({ mean, interval = [] }) => [mean, ...interval])];
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = 10 ** Math.floor(Math.log10((most - least || 1) / 1.5));
  const [first, last] = [Math.floor(least / step), Math.max(Math.ceil(most / step), Math.floor(least / step) + 1)];
  const x = (value: number) =>
    PLOT.labels + ((value / step - first) / (last - first)) * (PLOT.width - PLOT.labels - PLOT.margin);
  const bottom = rows.length * PLOT.row;
  const ticks = Array.from({ length: last - first + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  ).map(
    (value) =>
      html`<path class="${value === 0 ? 'zero' : 'grid'}" d="M${x(value)} 0V${bottom}" /><text
          x="${x(value)}"
          y="${bottom + 16}"
          text-anchor="middle"
          >${value}</text
        >`,
  );
  const marks = rows.map(({ label, mean, interval: [low, high] = [mean, mean] }, index) => {
    const y = (index + 0.5) * PLOT.row;
    return html`<text x="${PLOT.labels - 14}" y="${y + 4}" text-anchor="end">${label}</text
      ><path class="bar" d="M${x(low)} ${y}H${x(high)}" /><circle cx="${x(mean)}" cy="${y}" r="5" />`;
  });
  return html`<h3>${title}</h3>
    <svg role="img" aria-label="${title}" viewBox="0 0 ${PLOT.width} ${bottom + 24}">${ticks}${marks}</svg>`;
}

function matchesTable(lines: Line[], versus: boolean, hasReplay: HasReplay): Cells {
  const columns = [
    'seed',
    'player',
    ...(versus ? (['side', 'opponent'] as const) : []),
    'result',
    'score',
    'decisions',
    'refused',
    'tokens',
    'seconds',
    'ending',
    'why',
  ] as const;
  return [
    ['replay', ...columns],
    ...lines
      .slice(0, MATCHES_SHOWN)
      .map((line) => [
        hasReplay(line) ? html`<a href="${replayFile(line)}">watch</a>` : '',
        ...columns.map((column) => String(line[column] ?? '')),
      ]),
  ];
}

function factsTable({ run, seeds, settings, versions }: RunRecord): Table {
  return [
    ['fact', 'value'],
    ['pack', `${run.game} ${run.pack.version}, ${run.pack.hash}`],
    ...run.players.map(({ name, about, hash }) => [`player ${name}`, `${about}, ${hash.slice(0, 12)}`]),
    ['seeds', `${run.firstSeed} to ${run.firstSeed + seeds - 1}`],
    ...Object.entries({ start: run.start, settings, limits: run.limits, versions }).map(([fact, value]) => [
      fact,
      jsonText(value),
    ]),
  ];
}

export async function reportOf(
  record: RunRecord,
  summary: Summary,
  lines: Line[],
  status: string,
  hasReplay: HasReplay,
): Promise<string> {
  const { standings, differences } = summary;
  const leads = (measure: 'points' | 'score') =>
    differences.map((each): [string, Estimate | undefined] => [`${each.player} - ${each.other}`, each[measure]]);
  const page = await html`<!doctype html>
    <html lang="en">
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width" />
      <title>${record.run.game}: evaluation</title>
      <style>
        :root {
          color-scheme: light dark;
          font:
            15px/1.45 system-ui,
            sans-serif;
        }
        body {
          max-width: 84rem;
          margin: 2rem auto;
          padding: 0 1rem;
        }
        .wide {
          overflow-x: auto;
          margin: 1rem 0;
        }
        table {
          border-collapse: collapse;
          font-variant-numeric: tabular-nums;
        }
        th,
        td {
          padding: 0.3rem 0.7rem;
          border-bottom: 1px solid #8884;
          text-align: left;
          white-space: nowrap;
        }
        svg {
          max-width: 45rem;
          fill: currentColor;
          font-size: 13px;
        }
        circle {
          fill: #2f7fd6;
        }
        .bar {
          stroke: #2f7fd6;
          stroke-width: 3;
        }
        .grid {
          stroke: #8884;
        }
        .zero {
          stroke: #888;
        }
      </style>
      <h1>${record.run.game}: evaluation</h1>
      <p>${status}</p>
      ${table(standingsTable(summary))}
      ${plot(
        'Share of matches won',
        standings.map(({ player, winRate }) => [player, winRate]),
        [0, 1],
      )}
      ${plot(
        'Mean score',
        standings.map(({ player, score }) => [player, score]),
      )}
      ${
        differences.length > 0 &&
        html`<h2>Player against player</h2>
          <p>
            Seed by seed, with 1 point for a win and ½ for a draw. An interval that holds 0 does not tell the two apart.
          </p>
          ${table(differencesTable(summary))} ${plot('Difference in points', leads('points'), [0])}
          ${plot('Difference in score', leads('score'), [0])}`
      }
      <h2>The run</h2>
      ${table(factsTable(record))}
      <h2>Matches</h2>
      ${lines.length > MATCHES_SHOWN && html`<p>These are the first ${MATCHES_SHOWN} lines of results.jsonl.</p>`}
      ${table(matchesTable(lines, record.run.versus, hasReplay))}
    </html>`;
  return String(page);
}
