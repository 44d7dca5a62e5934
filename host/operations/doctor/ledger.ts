import { accessSync, constants, copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { callText, unsettledEntry } from '../../../core/play/journal.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { allSeatsOf, packIdOf } from '../../../core/protocol/seat-name.ts';
import { counted } from '../../../core/util/text.ts';
import { type Seats } from '../../seats/seats.ts';
import { LEDGER_FILE } from '../../storage/ledger-file.ts';
import { Ledger } from '../../storage/ledger.ts';
import { damageOf, overwrittenText } from '../../storage/saved-damage.ts';
import type { SeatLedger } from '../../storage/seat-ledger.ts';
import { marksIn } from '../../storage/takeover-marks.ts';
import { about, failed, fine, note, problem, type Diagnosis } from './diagnosis.ts';

const ACTIONS_IN_REPORT = 20;

/** Opening a ledger writes beside it, even only to read, so a home with no host is read from a copy. */
export function copyOfLedger(home: string, scratch: string): Ledger {
  try {
    for (const name of [LEDGER_FILE, `${LEDGER_FILE}-wal`].filter((file) => existsSync(join(home, file)))) {
      accessSync(join(home, name), constants.R_OK | constants.W_OK);
      copyFileSync(join(home, name), join(scratch, name), constants.COPYFILE_FICLONE);
    }
    for (const mark of marksIn(home)) copyFileSync(join(home, mark), join(scratch, mark));
    return Ledger.open(scratch);
  } catch (error) {
    throw fault(
      'LEDGER_FAILED',
      messageOf(error).replaceAll(scratch, () => home),
    );
  }
}

export function brokenLedger(home: string, error: unknown): Diagnosis {
  const lost =
    'That loses the history, notes, takeovers and saved games; look at any game in progress before it is played again.';
  return failed('ledger', fault('LEDGER_FAILED', messageOf(error)), {
    otherwise: `If it is from a newer gamehost or cannot be written, correct that. If it is damaged, run gamehost stop and move ${join(home, LEDGER_FILE)}* away. ${lost}`,
  });
}

/** Throws if the ledger is damaged. */
export function checkLedger(ledger: Ledger): Diagnosis {
  ledger.checkFiles();
  const verdict = ledger.database.value('PRAGMA quick_check(1)');
  if (verdict !== 'ok') throw fault('LEDGER_FAILED', `The ledger is damaged: ${verdict}`);
  const count = ledger.database.value<number>('SELECT count(*) FROM actions') ?? 0;
  return fine('ledger', `It is sound, and holds ${counted(count, 'action')}.`);
}

/** What keeps agents from playing a pack's seats. */
export function checkHolds(ledger: Ledger, seats: Seats | undefined, packId: string): Diagnosis[] {
  const names = ledger.seatNames(packId);
  const takenOver = names.some((name) => ledger.seat(name).record().takeover);
  const halts = names.flatMap((name) => {
    const open = seats?.find(name)?.seat;
    const call = open ? open.journal.halt?.call : unsettledEntry(ledger.seat(name));
    if (!call) return [];
    const fix = `Run gamehost observe ${name} to see whether it did, then gamehost control ${name} resolve.`;
    return about(name, [
      { ...problem('halt', `It is not known whether ${callText(call)} happened.`, fix), code: 'HALTED' },
    ]);
  });
  const takeover = note('takeover', 'A person has taken over, so no agent can act.', `Run gamehost resume ${packId}.`);
  return [
    ...halts,
    ...names.flatMap((name) => about(name, checkSaved(name, ledger.seat(name)))),
    ...about(packId, takenOver ? [takeover] : []),
  ];
}

function checkSaved(seat: string, store: SeatLedger): Diagnosis[] {
  const damage = damageOf(store);
  if (!damage) return [];
  const reset = `gamehost control ${seat} reset, which puts it aside.`;
  if (damage === 'doubtful') return [note('saved', `${overwrittenText(seat)}.`, `If it plays wrongly, run ${reset}`)];
  const detail =
    damage === 'unreadable'
      ? `The saved game of ${seat} is damaged and cannot be read.`
      : `${overwrittenText(seat)}, so it is damaged.`;
  return [{ ...problem('saved', detail, `Run ${reset}`), code: 'BAD_SAVE' }];
}

/** Arguments and messages are left out: they may hold what players wrote. */
export function lastActions(ledger: Ledger, packIds: string[]): Record<string, object[]> {
  const names = ledger.seatNames().filter((name) => packIds.includes(packIdOf(name)) && name !== allSeatsOf(name));
  const actionsOf = (name: string) =>
    ledger
      .seat(name)
      .newest(ACTIONS_IN_REPORT)
      .map(({ number, at, action, verdict, gameMs }) => ({
        number,
        at,
        action,
        outcome: verdict?.outcome,
        code: verdict?.code,
        gameMs,
      }));
  return Object.fromEntries(names.map((name) => [name, actionsOf(name)]));
}
