import { useState } from 'preact/hooks';
import { messageOf } from '../../../../../core/protocol/errors.ts';
import { packIdOf } from '../../../../../core/protocol/seat-name.ts';
import type { MatchList, Overview, Page } from '../../../../operations/replays/protocol.ts';
import { download, get } from '../api.ts';
import { useRepeated } from '../hooks.ts';
import { Hint, linkTo } from '../parts.tsx';
import { dateText, ResultChip, titleOf } from './facts.tsx';
import { Player } from './player.tsx';

/** `/matches` lists all, `/matches/GAME` one game's, and `/matches/NUMBER` or `/matches/NUMBER/SEAT` plays one. */
export const MATCHES_ROUTE = '/matches';

const REFRESH_MS = 3_000;
const FORMAT_NAMES: Record<string, string> = { html: 'Export replay' };

export const matchesLink = (...parts: (string | number)[]) => linkTo([MATCHES_ROUTE, ...parts].join('/'));

/** Asks again and again, until the answer is final. */
function useAsked<Value>(path: string, query: Record<string, string>, isFinal: (value: Value) => boolean) {
  const [asked, setAsked] = useState<{ value?: Value; trouble?: string }>({});
  const isDone = asked.value !== undefined && isFinal(asked.value);
  const ask = async (isCurrent: () => boolean) => {
    if (isDone) return;
    const answer = await get<Value>(`replays/${path}`, query).then(
      (value) => ({ value }),
      (error: unknown) => ({ trouble: messageOf(error) }),
    );
    if (isCurrent()) setAsked(answer);
  };
  useRepeated(ask, REFRESH_MS, [JSON.stringify(query), isDone]);
  return asked;
}

function Trouble({ text }: { text?: string }) {
  return text ? (
    <p class="banner bad" role="alert">
      {text}
    </p>
  ) : null;
}

function Exports({ overview: { match, seat, formats } }: { overview: Overview }) {
  const [state, setState] = useState<{ busy?: string; trouble?: string }>({});
  const save = (format: string) => {
    setState({ busy: format });
    download('replays/file', { match: String(match), seat, format }, `${packIdOf(seat)}-${match}.${format}`).then(
      () => setState({}),
      (error: unknown) => setState({ trouble: messageOf(error) }),
    );
  };
  return (
    <>
      {formats.map((format) => (
        <button disabled={state.busy !== undefined} title={`Save as .${format}`} onClick={() => save(format)}>
          {state.busy === format ? 'Writing…' : (FORMAT_NAMES[format] ?? `.${format}`)}
        </button>
      ))}
      <Trouble text={state.trouble} />
    </>
  );
}

function MatchPage({ match, seat }: { match: string; seat: string }) {
  const { value: overview, trouble } = useAsked<Overview>('overview', { match, seat }, ({ result }) => Boolean(result));
  if (!overview) return trouble ? <Trouble text={trouble} /> : <Hint>Loading…</Hint>;
  const loadPage = (page: number) => get<Page>('replays/page', { match, seat: overview.seat, page: String(page) });
  const loadScreenshot = (step: number) =>
    get<string | null>('replays/screenshot', { match, seat: overview.seat, step: String(step) });
  const tools = (
    <>
      <a href={matchesLink(packIdOf(overview.seat))}>All matches</a>
      {overview.seats.map(
        (other) => other !== overview.seat && <a href={matchesLink(match, other)}>The side of {other}</a>,
      )}
      <Exports overview={overview} />
    </>
  );
  return (
    <Player key={overview.seat} overview={overview} loadPage={loadPage} loadScreenshot={loadScreenshot} tools={tools} />
  );
}

/** `trail` has where each older page began. It is in the address, so that Back returns from a match to its page. */
function ListPage({ game, games, trail }: { game: string; games: string[]; trail: string[] }) {
  const turnTo = (pages: (string | number)[]) => {
    location.hash = matchesLink(game, ...pages);
    scrollTo(0, 0);
  };
  const { value: list, trouble } = useAsked<MatchList>('list', { game, before: trail.at(-1) ?? '' }, () => false);
  const next = list?.next;
  return (
    <>
      <header class="replay-heading">
        <h1>Matches</h1>
        <select
          aria-label="Game"
          value={game}
          onChange={({ currentTarget }) => (location.hash = matchesLink(currentTarget.value))}
        >
          <option value="">All games</option>
          {[...new Set([...games, game])].map((id) => id && <option value={id}>{id}</option>)}
        </select>
      </header>
      <Trouble text={trouble} />
      {list?.matches.length === 0 && <Hint>No match has been played yet. Each one will be here to watch again.</Hint>}
      {list && list.matches.length > 0 && (
        <ul class="card matches">
          {list.matches.map((each) => (
            <li key={each.match}>
              <a href={matchesLink(each.match)}>
                <strong>{titleOf(each)}</strong>
                <span>
                  <ResultChip of={each} />
                </span>
                <span>{each.players.join(', ')}</span>
                <small>
                  {each.decisions} {each.decisions === 1 ? 'decision' : 'decisions'} · {dateText(each.beganAt)}
                </small>
              </a>
            </li>
          ))}
        </ul>
      )}
      <div class="row">
        {trail.length > 0 && <button onClick={() => turnTo(trail.slice(0, -1))}>Newer</button>}
        {next !== undefined && <button onClick={() => turnTo([...trail, next])}>Older</button>}
      </div>
    </>
  );
}

export function MatchesPage({ route, games }: { route: string; games: string[] }) {
  const [subject = '', ...rest] = route.split('/').slice(2);
  return /^\d+$/.test(subject) ? (
    <MatchPage key={route} match={subject} seat={rest[0] ?? ''} />
  ) : (
    <ListPage key={route} game={subject} games={games} trail={rest} />
  );
}
