import { existsSync } from 'node:fs';
import { traitsOf } from '../../../core/packaging/link-traits.ts';
import { differencesText } from '../../../core/packaging/lock.ts';
import type { KnownPacks } from '../../../core/packaging/denials.ts';
import { mergeSettings, type MergedSettings } from '../../../core/packaging/merge-settings.ts';
import {
  CLIENT_SETTINGS,
  configuredSettings,
  settingSpecs,
  type SettingSources,
} from '../../../core/packaging/settings.ts';
import { fault } from '../../../core/protocol/errors.ts';
import { packIdOf, parseSeat } from '../../../core/protocol/seat-name.ts';
import { canonical, own, type JsonObject } from '../../../core/util/json.ts';
import { noSuch } from '../../../core/util/suggest.ts';
import { idsIn, listPack, scanPackFolders, short, type Listing } from '../../packs/catalogue.ts';
import { homeFlowsDir, readFlowFiles } from '../../packs/flow-files.ts';
import { knownPacks } from '../../packs/known-packs.ts';
import type { StoredPack } from '../../packs/store.ts';
import { strayArchives } from '../../packs/stray-archives.ts';
import { type OpenSeat } from '../../seats/seats.ts';
import { ConfigFile } from '../../storage/config.ts';
import { REDACTED } from '../../storage/redactor.ts';
import { about, failed, fine, note, type Diagnosis } from './diagnosis.ts';
import { checkOpenSeat, readFailure } from './game.ts';
import { brokenLedger, checkHolds, checkLedger, lastActions } from './ledger.ts';
import { tryGame, type Patient } from './trial.ts';

export interface Question extends SettingSources {
  /** A seat's name. Without it every pack is looked at, and those in use are tried. */
  game?: string;
}

export interface Examination {
  checks: Diagnosis[];
  /** For a bug report: the settings that differ from the defaults, and the last actions, by seat. */
  settings: Record<string, JsonObject>;
  actions: Record<string, object[]>;
}

/** Everything that needs the home's config, ledger and packs. It writes to none of them. */
export async function examine(patient: Patient, question: Question): Promise<Examination> {
  const { home, ledger, seats, lent, redactor } = patient;
  const folders = scanPackFolders(home);
  const known = [
    ...new Set([...idsIn(folders), ...(lent?.keys() ?? []), ...(seats?.all() ?? []).map(({ name }) => packIdOf(name))]),
  ];
  const named = question.game === undefined ? undefined : (parseSeat(question.game)?.name ?? '');
  if (named !== undefined && !known.includes(packIdOf(named)))
    throw fault('UNKNOWN_GAME', noSuch('game', question.game ?? '', known));
  const names = named === undefined ? known : [named];
  const ids = names.map(packIdOf);

  const { config, checks } = readConfig(home, known);
  checks.push(...strayArchives(home).map(({ detail, fix }) => note('packs', detail, fix)));
  const found: Examination = { checks, settings: {}, actions: {} };
  let played: string[] = [];
  try {
    played = ledger.seatNames().map(packIdOf);
    checks.push(checkLedger(ledger), ...ids.flatMap((id) => checkHolds(ledger, seats, id)));
    found.actions = lastActions(ledger, ids);
  } catch (error) {
    checks.push(brokenLedger(home, error));
  }
  const packs = { ...knownPacks(home, folders), ids: () => known, wasPlayed: (id: string) => played.includes(id) };
  for (const seat of names) {
    const listing = lent?.get(packIdOf(seat)) ?? listPack(home, packIdOf(seat), folders, true);
    const visit = { patient, question, config, seat, listing, packs, report: found.settings };
    checks.push(...about(seat, listing ? checkLock(listing) : []), ...about(seat, await checkSeat(visit)));
    const ignored =
      listing?.pack && existsSync(homeFlowsDir(home, listing.id)) ? readFlowFiles(home, listing.pack).ignored : [];
    checks.push(
      ...about(
        seat,
        ignored.map((why) => note('flows', `Ignored: ${why}`, 'Rename or mend the file.')),
      ),
    );
  }
  return redactor.reply(found);
}

function readConfig(home: string, known: string[]): { config?: ConfigFile; checks: Diagnosis[] } {
  try {
    const config = new ConfigFile(home);
    config.read();
    const strays = Object.keys(config.games).filter((name) => !known.includes(packIdOf(name.trim().toLowerCase())));
    const notes = strays.map((name) =>
      note('config', noSuch('game', name, known), 'Correct the name in config.json, or add that pack.'),
    );
    return { config, checks: [fine('config', 'It can be read.'), ...notes] };
  } catch (error) {
    return {
      checks: [failed('config', error, { otherwise: 'Correct config.json. Until then no game can be played.' })],
    };
  }
}

function checkLock({ id, dir, origin, pack, problem, waiting }: Listing): Diagnosis[] {
  const where = origin === 'bundled' ? 'bundled' : `in ${dir}`;
  const serving = pack && `${pack.manifest.version} ${short(pack.hash)}`;
  if (origin === 'unlocked') return [note('lock', `${serving}, ${where}, runs unlocked under gamehost dev.`)];
  if (!problem) return [fine('lock', `${serving}, ${where}, matches its lock.`)];
  const restore =
    origin === 'bundled'
      ? 'Install gamehost again.'
      : `Restore the files, or if the changes are yours run gamehost pack on ${dir}.`;
  const check = failed('lock', problem, {
    LOCK_MISMATCH: restore,
    BAD_FILE: `Run gamehost trust ${id}.`,
    UNTRUSTED: `If you expect these changes (${differencesText(waiting?.changes ?? [])}), run gamehost trust ${id}.`,
    PACK_FAILED: `Put a version that loads in its place, or run gamehost trust ${id} to try this one again.`,
    HOST_VERSION: 'Install a version of gamehost or of the pack that fits.',
    otherwise: `Run gamehost check on ${dir}.`,
  });
  return [serving ? { ...check, detail: `${check.detail} Meanwhile ${serving} serves.` } : check];
}

interface Visit {
  patient: Patient;
  question: Question;
  config?: ConfigFile;
  seat: string;
  listing?: Listing;
  packs: KnownPacks;
  report: Examination['settings'];
}

async function checkSeat({ patient, question, config, seat, listing, packs, report }: Visit): Promise<Diagnosis[]> {
  const isAsked = question.game !== undefined;
  const open = seatToAsk(patient, seat);
  const pack = (open ?? patient.seats?.find(seat))?.instance.pack ?? listing?.pack;
  if (!pack) return [];
  let merged: MergedSettings;
  try {
    const configured = configuredSettings(pack.manifest, seat, config).map(({ name, value }) => [name, value]);
    // A bug report needs the settings most when they are wrong.
    if (configured.length > 0) report[seat] = withoutSecrets(patient, pack, Object.fromEntries(configured));
    merged = mergeSettings(
      pack.manifest,
      seat,
      { ...question, configured: config, games: isAsked ? [seat] : [] },
      packs,
    );
    if (Object.keys(merged.chosen).length > 0) report[seat] = withoutSecrets(patient, pack, merged.chosen);
    if (merged.denials.mistake) throw merged.denials.mistake;
  } catch (error) {
    return [failed('settings', error, { otherwise: 'Correct the setting.' })];
  }
  const { chosen, settings, denials } = merged;

  let checks: Diagnosis[] = [];
  const isInUse = (listing && listing.origin !== 'bundled') || Object.keys(chosen).length > 0;
  if (open) checks = [...otherSettings(open, chosen, settings), ...(await checkOpenSeat(open))];
  else if (!config) checks = isAsked ? [note('read', 'The game was not tried, as its settings cannot be read.')] : [];
  else if (isAsked || isInUse)
    checks = await tryGame(patient, { seat, pack, settings, limits: config.last, env: question.env }).catch(
      (error: unknown) => [readFailure(pack.manifest, error)],
    );
  const unmatched = (pack.manifest.actions ? denials.unmatched : []).map(({ piece, where }) =>
    note(
      'settings',
      `${where()} has ${JSON.stringify(piece.text)}, which is none of the pack's own actions.`,
      'Correct it, unless the game declares such an action.',
    ),
  );
  return [...unmatched, ...(isAsked ? checks : forgivingOff(checks))];
}

/** The open seat, if a second connection beside it could get in its way. */
function seatToAsk({ seats }: Patient, name: string): OpenSeat | undefined {
  const listens = ({ instance }: OpenSeat) =>
    Object.values(instance.manifest.links ?? {}).some((link) => traitsOf(link).listens);
  const open = seats?.find(name);
  const { hasBeenUp, isGreeting } = open?.instance.connection ?? {};
  return open && (hasBeenUp || isGreeting || listens(open)) ? open : seats?.all(packIdOf(name)).find(listens);
}

function otherSettings({ name, instance }: OpenSeat, chosen: JsonObject, settings: JsonObject): Diagnosis[] {
  const differing = Object.keys(chosen).filter(
    (key) => !CLIENT_SETTINGS.includes(key) && canonical(instance.settings[key]) !== canonical(settings[key]),
  );
  if (differing.length === 0) return [];
  const detail = `The seat is open with another ${differing.join(' and ')} than yours, and was checked as it is.`;
  return [note('settings', detail, `For yours to apply, run gamehost control ${name} close.`)];
}

function withoutSecrets({ redactor }: Patient, { manifest }: StoredPack, settings: JsonObject): JsonObject {
  const specs = settingSpecs(manifest);
  const shown = Object.entries(settings).map(([name, value]) => {
    const spec = own(specs, name);
    if (spec?.secret) redactor.hide(value);
    // A misspelt name may be a secret's.
    return [name, spec && !spec.secret ? value : REDACTED];
  });
  return Object.fromEntries(shown) as JsonObject;
}

/** A game that nobody asked about need not be running. */
function forgivingOff(checks: Diagnosis[]): Diagnosis[] {
  if (!checks.some(({ code }) => code === 'NOT_CONNECTED')) return checks;
  return checks.map((check) => (check.status === 'problem' ? { ...check, status: 'note' } : check));
}
