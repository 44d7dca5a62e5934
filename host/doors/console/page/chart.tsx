import type { Review } from '../../../../core/pack/index.ts';

type Series = NonNullable<Review['series']>;

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [480, 140, 44, 12, 10, 22];
const COLOURS = 4;
/** A series this many times smaller than another would lie flat beside it. */
const SCALE_GAP = 8;
const NUMBER = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

function range(values: number[]): [low: number, high: number] {
  const low = values.reduce((least, value) => Math.min(least, value), Infinity);
  const high = values.reduce((most, value) => Math.max(most, value), -Infinity);
  return [low, high > low ? high : low + 1];
}

/** A series called `gold by floor` has gold upwards and floors across. */
function namesOf(name: string): { figure: string; axis: string } {
  const [, figure = name, axis = ''] = /^(.+) by (.+)$/.exec(name) ?? [];
  return { figure, axis };
}

function groupedByScale(series: Series): Series[] {
  const groups: { size: number; axis: string; members: Series }[] = [];
  for (const member of series) {
    const [, size] = range([0, ...member.points.map(({ y }) => Math.abs(y))]);
    const { axis } = namesOf(member.name);
    const group = groups.find(
      (other) => other.axis === axis && Math.max(size / other.size, other.size / size) < SCALE_GAP,
    );
    if (group) group.members.push(member);
    else groups.push({ size, axis, members: [member] });
  }
  return groups.map(({ members }) => members);
}

/** `at` marks a place across, and the legend then gives the values there. */
type Props = { series: Series; at?: number };

function Plot({ series, at }: Props) {
  const latest = (points: Series[number]['points']) => points.filter(({ x }) => x <= (at ?? Infinity)).slice(-1);
  const all = series.flatMap(({ points }) => points);
  const [firstX, lastX] = range(all.map(({ x }) => x));
  const [lowY, highY] = range([0, ...all.map(({ y }) => y)]);
  const across = (x: number) => LEFT + ((x - firstX) / (lastX - firstX)) * (WIDTH - LEFT - RIGHT);
  const down = (y: number) => HEIGHT - BOTTOM - ((y - lowY) / (highY - lowY)) * (HEIGHT - TOP - BOTTOM);
  const summary = series.map(({ name, points }) => `${name} from ${points[0]?.y} to ${points.at(-1)?.y}`);
  return (
    <figure class="chart">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={summary.join('; ')}>
        {[lowY, (lowY + highY) / 2, highY].map((y) => (
          <g>
            <line x1={LEFT} x2={WIDTH - RIGHT} y1={down(y)} y2={down(y)} />
            <text x={LEFT - 8} y={down(y) + 4} text-anchor="end">
              {NUMBER.format(y)}
            </text>
          </g>
        ))}
        <text x={LEFT} y={HEIGHT - 3}>
          {firstX}
        </text>
        <text x={(LEFT + WIDTH - RIGHT) / 2} y={HEIGHT - 3} text-anchor="middle">
          {namesOf(series[0]?.name ?? '').axis}
        </text>
        <text x={WIDTH - RIGHT} y={HEIGHT - 3} text-anchor="end">
          {lastX}
        </text>
        {at !== undefined && at >= firstX && (
          <line class="cursor" x1={across(at)} x2={across(at)} y1={TOP} y2={HEIGHT - BOTTOM} />
        )}
        {series.map(({ points }, place) => (
          <g class={`series-${place % COLOURS}`}>
            <polyline points={points.map(({ x, y }) => `${across(x)},${down(y)}`).join(' ')} />
            {latest(points).map(({ x, y }) => (
              <circle cx={across(x)} cy={down(y)} r={3.5} />
            ))}
          </g>
        ))}
      </svg>
      <figcaption class="row">
        {series.map(({ name, points }, place) => (
          <small>
            <span class={`dot series-${place % COLOURS}`} /> {namesOf(name).figure}: {latest(points)[0]?.y}
          </small>
        ))}
      </figcaption>
    </figure>
  );
}

export function Chart({ series, at }: Props) {
  const drawn = series.filter(({ points }) => points.length > 0);
  return (
    <>
      {groupedByScale(drawn).map((group) => (
        <Plot series={group} at={at} />
      ))}
    </>
  );
}
