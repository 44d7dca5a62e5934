import type { Check } from '../../../core/pack/index.ts';
import type { View } from '../../../core/pack/view.ts';
import { variablesOf } from '../../../core/packaging/settings.ts';
import { asGameError, fault } from '../../../core/protocol/errors.ts';
import { isObject } from '../../../core/util/json.ts';
import { counted, quote, shorten } from '../../../core/util/text.ts';
import { LATE, seconds, within } from '../../../core/util/time.ts';
import type { Manifest } from '../../../schemas/types/manifest.js';
import type { PackInstance } from '../../matches/pack-instance.ts';
import { systemClock } from '../../processes/clock.ts';
import type { OpenSeat } from '../../seats/seats.ts';
import { failed, fine, note, problem, type Diagnosis } from './diagnosis.ts';

const PATIENCE_MS = 30_000;
const PACK_CHECKS = 100;
const STATUSES: unknown[] = ['ok', 'note', 'problem'] satisfies Check['status'][];

/** A real read, the game's version, and the pack's own checks. */
export async function checkGame(instance: PackInstance, read: () => Promise<{ view: View }>): Promise<Diagnosis[]> {
  const reading = await inTime('The game', read()).then(
    ({ view }) => [versionCheck(instance), fine('read', viewSummary(view))],
    (error: unknown) => [readFailure(instance.manifest, error)],
  );
  const own = await packChecks(instance);
  const unused = instance.supervisor.oversights.map((detail) => note('hooks', detail));
  // A pack that does not load fails both in the same words.
  return [...reading, ...unused, ...own.filter(({ detail }) => detail !== reading[0]?.detail)];
}

/** Asks through the seat's own connection, and keeps to the rules that any watcher does. */
export async function checkOpenSeat({ seat, instance }: OpenSeat): Promise<Diagnosis[]> {
  const { holder } = seat.lease;
  const { last } = seat.reader;
  const isPlayed = seat.jobs.current !== undefined || (holder !== undefined && instance.manifest.read?.sideEffects);
  const checks = [fine('seat', holder ? `It is open, and played by ${holder.name}.` : 'It is open.')];
  if (instance.swapProblem)
    checks.push(failed('reload', instance.swapProblem, { otherwise: 'Mend the new version; the old one serves on.' }));
  if (!isPlayed) return [...checks, ...(await checkGame(instance, () => seat.reader.read()))];

  const age = last && `${seconds(systemClock.now() - last.at)} ago: ${viewSummary(last.view)}`;
  const lastRead = instance.problem
    ? readFailure(instance.manifest, instance.problem)
    : note('read', `The game is being played, so it was not read again.${age ? ` The last read was ${age}` : ''}`);
  const skipped = note(
    'checks',
    "The pack's own checks were left out.",
    'Run the doctor again when nobody is playing.',
  );
  return [...checks, versionCheck(instance), lastRead, skipped];
}

async function inTime<Value>(who: string, work: Promise<Value>): Promise<Value> {
  const value = await within(systemClock, PATIENCE_MS, work);
  if (value === LATE) throw fault('LINK_TIMEOUT', `${who} did not answer within ${seconds(PATIENCE_MS)}.`);
  return value;
}

function viewSummary({ status, sections, legal }: View): string {
  const shown = Object.values(sections).filter(Boolean).length;
  return `The status is ${status}, with ${counted(shown, 'section')} and ${counted(legal.length, 'legal action')}.`;
}

function versionCheck({ manifest: { game }, connection: { version, isUntested } }: PackInstance): Diagnosis {
  if (version !== undefined) {
    const found = `${game.name} ${quote(shorten(version, 60))}`;
    return isUntested
      ? note('version', `${found} is untested: the pack wants ${game.versions}, so only accept_version lets it play.`)
      : fine('version', `${found} is within ${game.versions}.`);
  }
  return game.versions === '*'
    ? fine('version', `The pack takes any version of ${game.name}.`)
    : note('version', `${game.name} reports none, so it is unverified. The pack wants ${game.versions}.`);
}

export function readFailure(manifest: Manifest, error: unknown): Diagnosis {
  const { id, game } = manifest;
  const report = `If it lasts, send the pack's author the report from gamehost doctor ${id} --bundle.`;
  return failed('read', error, {
    NOT_CONNECTED: howToStart(manifest),
    LINK_LOST: `See that ${game.name} is running and that no other program is connected to it.`,
    LINK_TIMEOUT: `See that ${game.name} is not frozen, and that it is what listens there.`,
    BAD_FRAME: `See that it is ${game.name} that listens there. ${report}`,
    GAME_VERSION: `Install ${game.name} ${game.versions}, or a version of the pack that fits yours, or set accept_version.`,
    ENDPOINT_TAKEN: 'Use that seat, or give this one an address of its own.',
    BAD_SETTING: `Correct the setting.${addressSettings(manifest)}`,
    BAD_PACK: "Run gamehost check on the pack's folder.",
    STOPPED: 'Run the doctor again.',
    INTERNAL: report,
    PACK_FAILED: report,
    // A code of the pack's own comes with its own advice.
    otherwise: 'Do as that says, then run the doctor again.',
  });
}

function howToStart(manifest: Manifest): string {
  return startAdvice(manifest) + addressSettings(manifest);
}

export function startAdvice({ id, game, launch, mod }: Manifest): string {
  const withMod = mod ? ` with its mod (gamehost install-mod ${id})` : '';
  const orLaunch = launch ? `, or run gamehost launch ${id}` : '';
  return `Start ${game.name}${withMod}${orLaunch}.`;
}

function addressSettings(manifest: Manifest): string {
  const [main] = Object.values(manifest.links ?? {});
  const template = [main?.address, ...(main?.command ?? [])].join(' ');
  const names = Object.keys(manifest.settings ?? {}).filter((name) => template.includes(`{${name}}`));
  const ways = names.map((name) => `${name} (${variablesOf(manifest, name)[0]})`);
  return ways.length > 0 ? ` Where the game is comes from: ${ways.join(', ')}.` : '';
}

async function packChecks(instance: PackInstance): Promise<Diagnosis[]> {
  const otherwise = "Tell the pack's author.";
  try {
    const checks: unknown = (await inTime("The pack's doctor", instance.hook('doctor'))) ?? [];
    if (!Array.isArray(checks) || !checks.every(isCheck))
      return [problem('checks', "The pack's doctor must return a list of {name, status, detail, fix?}.", otherwise)];
    return checks
      .slice(0, PACK_CHECKS)
      .map(({ name, status, detail, fix }) => ({ name, status, detail, fix: fix ?? undefined }));
  } catch (error) {
    return [failed('checks', asGameError(error), { NOT_CONNECTED: howToStart(instance.manifest), otherwise })];
  }
}

function isCheck(value: unknown): value is Check {
  if (!isObject(value) || !STATUSES.includes(value.status)) return false;
  return [value.name, value.detail, value.fix ?? ''].every((text) => typeof text === 'string');
}
