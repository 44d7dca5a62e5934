import { asGameError, fault } from '../../core/protocol/errors.ts';
import { failure, plainReply, type Reply } from '../../core/protocol/reply.ts';
import { allSeatsOf, parseSeat } from '../../core/protocol/seat-name.ts';
import { isObject } from '../../core/util/json.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { idsIn, scanPackFolders } from '../packs/catalogue.ts';
import { TakeoverMarks } from '../storage/takeover-marks.ts';

/** Nobody plays while the ledger does not open, as on a full disk. The takeover must hold for when it does. */
export function takeOverUnopened(home: string, args: unknown, why: unknown): Reply {
  const game = isObject(args) ? String(args.game) : '';
  const { code, message } = asGameError(why);
  try {
    if (code !== 'LEDGER_FAILED') throw why;
    const seat = parseSeat(game);
    const known = idsIn(scanPackFolders(home));
    if (!seat || !known.includes(seat.packId)) throw fault('UNKNOWN_GAME', noSuch('game', game, known));
    new TakeoverMarks(home).add(seat.numbered ? seat.name : allSeatsOf(game), { by: 'from the shell', at: Date.now() });
    const told = `You have taken over ${game}. No agent can act until: gamehost resume ${game}`;
    return plainReply({ ok: true, message: told, lines: [message] }, seat.name);
  } catch (error) {
    return plainReply(failure(error));
  }
}
