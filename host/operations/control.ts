import { asData } from '../../core/observation/lookalikes.ts';
import { mailboxOf } from '../../core/protocol/caller.ts';
import { fault } from '../../core/protocol/errors.ts';
import { plainReply } from '../../core/protocol/reply.ts';
import { packIdOf } from '../../core/protocol/seat-name.ts';
import { counted, indented } from '../../core/util/text.ts';
import { seconds } from '../../core/util/time.ts';
import { restoreCheckpoint, takeCheckpoint } from './checkpoints.ts';
import { seatLine, seatStatus } from './games.ts';
import { admit, launch, stopLaunched } from './launch/handlers.ts';
import { forget, learn } from './lessons.ts';
import { refuseWatcher, seated, seatNameOf, type Handler, type Request } from './request.ts';
import { reset } from './reset.ts';

const NOTE_CHARS = 6_000;
const CLOSE_MS = 5_000;

export const control: Handler<'control'> = async (request, { game, op = 'status', text }) => {
  if (op !== 'status') refuseWatcher(request);
  if (op === 'launch') return launch(request, game);
  if (op === 'close') return close(request, seatNameOf(request, game));
  if (op === 'reset') return reset(request, game);
  if (text && text.length > NOTE_CHARS) throw fault('TOO_LARGE', `text has at most ${NOTE_CHARS} characters.`);
  const open = seated(request, game);
  const { seat, caller, name } = open;
  const { ledger } = request.services;
  const said = (message: string) => plainReply({ ok: true, message }, name);
  // Notes and lessons are written to be shown, also when the secret is no longer known.
  const hidden = (words: string) => open.instance.redactor.text(words);
  const stored = (message: string) => ledger.sync().then(() => said(message));
  switch (op) {
    case 'status': {
      const status = seatStatus(open);
      const note = seat.history.part?.note;
      const { holder, epoch, msLeft } = seat.lease;
      const lease = holder
        ? `lease: ${holder.id === caller.id ? 'yours' : 'held'}, ${seconds(msLeft)} left, epoch ${epoch}`
        : 'lease: free';
      const lines = [
        seatLine(status),
        lease,
        ...seat.obstacles(caller).map(indented),
        ...(note ? [`note: ${indented(note)}`] : []),
      ];
      return {
        body: { ok: true, game: name, ...status, epoch, yours: holder?.id === caller.id, note },
        text: lines.join('\n'),
      };
    }
    case 'acquire': {
      if (caller.anonymous) throw fault('USAGE', 'Only a client with a name can keep the lease: pass --as NAME.');
      const { end } = seat.lease.use(caller);
      seat.lease.keep();
      end();
      return said(`The lease is yours for ${seconds(seat.lease.msLeft)}, and renews as you play.`);
    }
    case 'release': {
      const wasHeld = seat.lease.holder?.id === caller.id;
      await seat.release(caller.id, fault('STOPPED', 'The lease was released.'));
      await seat.lease.told();
      return said(wasHeld ? 'The lease is released.' : 'You hold no lease.');
    }
    case 'stop': {
      const stopped = seat.jobs.stop(fault('STOPPED', 'It was stopped by its caller.'), mailboxOf(caller));
      if (seat.jobs.uncollected(caller)) return seat.wait(caller);
      return said(
        stopped.length > 0
          ? `Stopping ${counted(stopped.length, 'call')}; each reports its own outcome.`
          : 'You have nothing running.',
      );
    }
    case 'resolve':
      if (!seat.journal.halt) return said('The seat is not halted.');
      seat.resolve(caller, text ?? '');
      return stored('The halt is lifted.');
    case 'note':
      if (text === undefined) {
        const note = seat.history.part?.note ?? 'There is no note.';
        return { ...said(note), text: asData(note) };
      }
      if (!caller.person) seat.lease.admit(caller);
      if (!seat.history.note(hidden(text)))
        throw fault('LEDGER_FAILED', 'The note holds, but could not be stored yet.');
      if (!text) return stored('The note is cleared.');
      return stored(
        seat.table.match?.endedAt === undefined
          ? 'Noted. A full observation will show it for as long as this match lasts.'
          : 'Noted for the match that is over. What later matches should know is a lesson: op=lesson.',
      );
    case 'checkpoint':
      return seat.perform(caller, async (run) => takeCheckpoint(ledger, open, run, text));
    case 'restore':
      return seat.perform(caller, async (run) => restoreCheckpoint(ledger, open, run, text));
    case 'lesson':
      return stored(learn(ledger.lessons(packIdOf(name)), hidden(text ?? ''), seat.history.part?.match));
    case 'forget':
      return stored(forget(ledger.lessons(packIdOf(name)), text));
  }
};

async function close(request: Request, name: string) {
  const { seats, ledger } = request.services;
  const open = seats.find(name);
  seats.packOf(name);
  admit(request, name);
  if (open && [open, ...seats.othersOf(open)].some(({ seat }) => seat.jobs.current))
    throw fault('BUSY', 'An action is still running.');
  const lost = open !== undefined && (await seats.close(open, CLOSE_MS));
  // Closing asks for a fresh start, so a game that has ended is not shown again.
  const store = ledger.seat(name);
  if (store.record().processGame?.is === 'ended') store.update({ processGame: null });
  const stopped = await stopLaunched(request, name);
  const message = `The seat ${name} is closed${lost ? ', and the game that was in progress is lost' : ''}. ${stopped ?? 'It opens again on its next use.'}`;
  return plainReply({ ok: true, message, fields: { stopped: stopped !== undefined, lost } }, name);
}
