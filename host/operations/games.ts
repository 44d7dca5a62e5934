import { mainLinkOf, traitsOf } from '../../core/packaging/link-traits.ts';
import type { ShownRights } from '../../core/packaging/rights.ts';
import type { SettingSources } from '../../core/packaging/settings.ts';
import { explain } from '../../core/protocol/errors.ts';
import { LIMITS } from '../../core/protocol/limits.ts';
import { packIdOf } from '../../core/protocol/seat-name.ts';
import { asName, indented, printable, shorten } from '../../core/util/text.ts';
import { short, type Listing } from '../packs/catalogue.ts';
import { strayArchives } from '../packs/stray-archives.ts';
import { shownRights } from '../packs/shown-rights.ts';
import { type OpenSeat } from '../seats/seats.ts';
import { launchLines, launchStatuses } from './launch/status.ts';
import { readinessOf } from './readiness.ts';
import type { Handler } from './request.ts';
import type { Services } from './services.ts';

export type SeatStatus = ReturnType<typeof seatStatus>;
export type PackStatus = ReturnType<typeof packStatus>;

const RIGHTS_CHARS = 600;
const UNREACHED = ['NOT_CONNECTED', 'LINK_LOST'];

export function seatStatus({ name, seat, game: { instance } }: OpenSeat) {
  const { version, isUntested } = instance.connection;
  const isUnreached = UNREACHED.includes(instance.problem?.code ?? '');
  // Where there is a connection it knows better than the last read; where there is none, only that read can tell.
  const isUp = instance.connection.isUp && !(isUnreached && traitsOf(mainLinkOf(instance.manifest)).connectionless);
  const problem = instance.swapProblem ?? (isUp && isUnreached ? undefined : instance.problem);
  return {
    seat: name,
    connected: isUp,
    hash: instance.pack.hash,
    gameVersion: isUp ? (version ?? 'unverified') : version,
    untested: isUntested || undefined,
    holder: seat.lease.holder?.name,
    running: seat.jobs.current !== undefined,
    halted: seat.journal.halt !== undefined,
    takenOver: Boolean(seat.lease.takeover),
    end: instance.processGame.end,
    code: problem?.code,
    problem:
      problem &&
      `${instance.swapProblem ? `The new version did not load, so ${short(instance.pack.hash)} serves on. ` : ''}${problem.message}`,
  };
}

export function packStatus(
  services: Services,
  { id, origin, pack, problem, waiting }: Listing,
  asker: SettingSources = {},
) {
  const seats = services.seats.listed(id).map(seatStatus);
  return {
    id,
    status: pack ? 'ready' : 'refused',
    origin,
    version: pack?.manifest.version,
    hash: pack?.hash,
    description: pack && (pack.manifest.description ?? pack.manifest.game.name),
    game: pack?.manifest.game,
    code: problem?.code,
    problem: problem && explain(problem),
    rights: pack && shownRights(pack),
    waiting,
    readiness: pack && services.seats.secrets.of(id).reply(readinessOf(services, pack, seats, asker)),
    seats,
    launched: launchStatuses(services, id),
  };
}

export function seatLine({
  seat,
  connected,
  gameVersion,
  untested,
  holder,
  running,
  halted,
  takenOver,
  end,
  code,
  problem,
}: SeatStatus): string {
  const facts = [
    connected ? 'connected' : 'not connected',
    gameVersion && `game version ${asName(shorten(gameVersion, 40))}${untested ? ' (untested)' : ''}`,
    holder && `played by ${holder}`,
    running && 'action running',
    halted && 'halted',
    takenOver && 'taken over by a person',
    problem && `${code}: ${shorten(problem, 700)}`,
    end && `over: ${shorten(end.why, 300)}`,
  ];
  return `seat ${seat}: ${indented(facts.filter(Boolean).join(', '))}`;
}

/** A list that was cut short could hide what matters most, so a long one gives way to the kinds of its rights. */
function rightsLine(start: string, { inShort }: ShownRights, may: string[], brief: boolean): string | undefined {
  const whole = may.join('. It may ');
  return whole ? `  ${start} ${brief || whole.length > RIGHTS_CHARS ? inShort : whole}.` : undefined;
}

function packLines(
  {
    id,
    status,
    readiness,
    origin,
    version,
    hash,
    description,
    code,
    problem,
    rights,
    waiting,
    seats,
    launched,
  }: PackStatus,
  brief: boolean,
  isNamed: boolean,
): string[] {
  const about = hash
    ? ` ${version} ${short(hash)}${origin === 'unlocked' ? ' (unlocked)' : ''}${brief ? '' : `. ${description}`}`
    : '';
  const trouble = problem ? [`  ${code}: ${indented(shorten(problem, brief ? 120 : 900))}`] : [];
  const allowed = [
    rights && rightsLine('It may', rights, rights.may, brief || (origin === 'bundled' && !isNamed)),
    waiting && rightsLine('Once trusted, it may', waiting.rights, waiting.rights.adds ?? waiting.rights.may, brief),
  ].flatMap((line) => line ?? []);
  const inUse = [...seats.map(seatLine), ...launched.flatMap((game) => launchLines(game, brief))].map(
    (line) => `  ${line}`,
  );
  const { state = status, why, next } = readiness ?? {};
  // A seat's own line has the cause, so it comes before the advice.
  const advice = [seats.length === 0 && why, next].filter(Boolean).join(' ');
  const steps = advice && !brief ? [`  next: ${indented(shorten(advice, 400))}`] : [];
  return [
    indented(`${id}: ${state}${readiness?.playable || !about ? '' : ','}${about}`),
    ...trouble,
    ...(seats.length > 0 ? [...allowed, ...inUse, ...steps] : [...steps, ...allowed, ...inUse]),
  ];
}

export const games: Handler<'games'> = ({ services, client }) => {
  const wanted = client.games?.map(packIdOf) ?? [];
  const listings =
    wanted.length > 0
      ? [...new Set(wanted)].flatMap((id) => services.registry.listing(id) ?? [])
      : services.registry.all();
  const packs = listings.map((listing) => packStatus(services, listing, client));
  const ignored = wanted.length > 0 ? [] : strayArchives(services.home).map(({ detail, fix }) => `${detail} ${fix}`);
  const lines = (brief: boolean) =>
    printable(
      [
        ...packs.flatMap((pack) => packLines(pack, brief, wanted.length > 0)),
        ...ignored.map((why) => `ignored: ${indented(why)}`),
      ].join('\n'),
    );
  const whole = lines(false) || 'No pack is installed.';
  const rest = '\n(the JSON form has the rest)';
  const text =
    whole.length < LIMITS.replyChars ? whole : shorten(lines(true), LIMITS.replyChars - 1 - rest.length) + rest;
  return { body: { ok: true, games: packs, ...(ignored.length > 0 && { ignored }) }, text };
};
