import { setTimeout as sleep } from 'node:timers/promises';
import { fault } from '../../../core/protocol/errors.ts';
import { failure, plainReply, type Reply, type Report } from '../../../core/protocol/reply.ts';
import { LATE, seconds, Mutex, within } from '../../../core/util/time.ts';
import { launchFiles } from '../../launch/folder.ts';
import { logTail } from '../../launch/game-log.ts';
import { launchState, startGame, stopGame, type LaunchState } from '../../launch/launched.ts';
import { systemClock } from '../../processes/clock.ts';
import { seated, seatNameOf, type Request } from '../request.ts';
import { orderFor } from './order.ts';
import { probe } from './probe.ts';
import { logLines } from './status.ts';

const DEFAULT_READY_SECONDS = 60;
const POLL_MS = 200;

/** Starts and stops of one seat's game never overlap, so two calls cannot start two copies. */
const turnsBySeat = new Map<string, Mutex>();

function inTurn<Value>(seat: string, task: () => Promise<Value>): Promise<Value> {
  const turns = turnsBySeat.get(seat) ?? new Mutex();
  turnsBySeat.set(seat, turns);
  return turns.run(task);
}

const launchesSeen = new Map<string, { at?: number; since: number }>();

/** The date tells a launch's age only when this host first sees it, so setting the date later changes nothing. */
function ageOf(seat: string, { at }: LaunchState): number {
  let seen = launchesSeen.get(seat);
  if (!seen || seen.at !== at) {
    const now = systemClock.date();
    launchesSeen.set(seat, (seen = { at, since: systemClock.now() - Math.max(0, now - (at ?? now)) }));
  }
  return systemClock.now() - seen.since;
}

/** Throws while a person has taken over or another client plays, whether or not the seat is open. */
export function admit({ services: { seats, ledger }, client }: Request, name: string): void {
  if (client.person) return;
  seats.find(name)?.seat.lease.admit(client);
  const { takeover } = ledger.seat(name).record();
  if (takeover) throw fault('TAKEN_OVER', `A person has taken over (${takeover.by}).`);
}

export async function launch(request: Request, game: string | undefined): Promise<Reply> {
  const name = seatNameOf(request, game);
  const { deadline, signal } = request;
  const launching = inTurn(name, () => startIfAbsent(request, name)).then((answersAlready) =>
    answersAlready ? ready(request, name, false) : untilItAnswers(request, name),
  );
  const report = await within(systemClock, deadline - systemClock.now(), launching, signal);
  const stillStarting: Report = {
    ok: false,
    outcome: 'running',
    message: 'The game is still starting. Call control with op launch again to wait for it.',
  };
  return plainReply(report === LATE ? stillStarting : report, name);
}

/** Stops the seat's game if it was launched from this home, and says so. */
export async function stopLaunched({ services }: Request, name: string): Promise<string | undefined> {
  const ending = await inTurn(name, () => stopGame(launchFiles(services.home, name)));
  return ending && `The launched game has stopped: ${ending.cause}.`;
}

/** True if the game answers already. */
async function startIfAbsent(request: Request, name: string): Promise<boolean> {
  const { services, client, signal } = request;
  const files = launchFiles(services.home, name);
  const open = seated(request, name);
  const silence = await probe(open);
  if (!silence) return true;
  if (launchState(files)?.state === 'running') return false;
  admit(request, name);
  if (silence.occupied)
    throw fault('LAUNCH_FAILED', `Something is at the game's address, so no copy was started. ${silence.why.message}`);
  const order = await orderFor(open.instance, client, services.registry);
  admit(request, name);
  if (signal.aborted) throw fault('STOPPED', 'The launch was cancelled.');
  await startGame(files, { ...order, secrets: services.seats.secrets.of(name).secrets });
  services.log.info({ seat: name, program: order.command[0] }, 'game launched');
  return false;
}

async function untilItAnswers(request: Request, name: string): Promise<Report | typeof LATE> {
  const { services, deadline, signal, progress } = request;
  const files = launchFiles(services.home, name);
  const { game, launch: { readySeconds = DEFAULT_READY_SECONDS } = {} } = services.seats.packOf(name).manifest;
  const failed = (cause: string): Report => {
    const log = logTail(files, services.seats.secrets.of(name));
    return { ...failure(fault('LAUNCH_FAILED', cause)), lines: logLines(log), fields: { log } };
  };
  let told: string | undefined;
  for (; systemClock.now() < deadline && !signal.aborted; await sleep(POLL_MS)) {
    const launched = launchState(files);
    if (!launched || launched.state === 'stopped') throw fault('STOPPED', 'The game was closed while it started.');
    if (launched.state === 'crashed') return failed(`${game.name} did not come up: ${launched.cause}.`);
    const silence = await probe(seated(request, name));
    if (!silence) return ready(request, name, true);
    if (silence.why.message !== told) progress(`waiting for ${game.name}: ${(told = silence.why.message)}`);
    // A starter such as Steam ends at once with code 0, so only time can tell that its game will not come.
    if (ageOf(name, launched) < readySeconds * 1000) continue;
    const fate = launched.cause ?? 'it is left running until the seat is closed';
    return failed(
      `${game.name} did not answer within ${seconds(readySeconds * 1000)}; ${fate}. ${silence.why.message}`,
    );
  }
  return LATE;
}

function ready({ services }: Request, name: string, started: boolean): Report {
  const { game } = services.seats.packOf(name).manifest;
  const gameVersion = services.seats.find(name)?.instance.connection.version;
  const title = [game.name, gameVersion].filter(Boolean).join(' ');
  const message = started ? `${title} has started and answers.` : `${title} answers already, so nothing was started.`;
  return { ok: true, message, fields: { started, gameVersion } };
}
