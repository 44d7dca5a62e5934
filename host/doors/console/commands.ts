import { fault } from '../../../core/protocol/errors.ts';
import { plainReply, type Reply } from '../../../core/protocol/reply.ts';
import { packIdOf } from '../../../core/protocol/seat-name.ts';
import type { JsonObject } from '../../../core/util/json.ts';
import type { Host } from '../../operations/host.ts';
import { seated } from '../../operations/request.ts';
import { approve } from '../../packs/pins.ts';
import { systemClock } from '../../processes/clock.ts';
import type { Client } from '../../seats/client.ts';
import { freeOtherSeats, join } from './joining.ts';
import { saveSettings } from './settings.ts';
import { isEmbedded, type Watch } from './watch.ts';

const CLOSE_MS = 5_000;

export type CommandName = keyof ReturnType<typeof commandsFor>;

/** What the person can do from the page. Each goes through the host's own operations. */
export function commandsFor(host: Host, person: Client, watch: Watch) {
  const { services } = host;
  const call = (op: string, game: string, args: JsonObject = {}) => host.call(person, op, { ...args, game });
  const asOwner = (op: string, game: string) => host.call(person, op, { game: packIdOf(game) }, { owner: true });

  function requireTakeover(game: string): void {
    if (!watch.seat(game).takeover) throw fault('NOT_ALLOWED', 'Take over first.');
  }

  function requireRead(game: string): void {
    if (!watch.seat(game).mayRead) throw fault('NOT_ALLOWED', 'Reading could disturb the game. Take over first.');
  }

  /** The person has seen the page's view, so the stale check runs against that. Returns its revision. */
  function show(game: string, viewId: unknown): number | undefined {
    const sight = watch.displayed(game, viewId);
    if (!sight) throw fault('STALE', 'The page was showing an old view.');
    const { signal } = new AbortController();
    const { seat, caller } = seated(
      { services, client: person, signal, deadline: systemClock.now(), progress() {} },
      game,
    );
    return seat.shownViews.show(caller, sight, { report: { ok: true }, notices: [] }).body.rev;
  }

  return {
    takeover: (game) => asOwner('takeover', game),
    resume: (game) => asOwner('resume', game),
    check: (game) => host.call(person, 'doctor', { game }, { owner: true }),
    launch: (game) => call('control', game, { op: 'launch' }),
    close: (game) => call('control', game, { op: 'close' }),
    async configure(game, { changes }) {
      saveSettings(services, game, changes);
      return plainReply({ ok: true }, game);
    },
    /** Unlike `close`, it leaves a launched game running. */
    async reopen(game) {
      const open = services.seats.find(game);
      if (open && [open, ...services.seats.othersOf(open)].some(({ seat }) => seat.jobs.current))
        throw fault('BUSY', 'An action is running; try again when it has ended.');
      if (open) await services.seats.close(open, CLOSE_MS);
      return watch.seat(game).mayRead ? call('observe', game) : plainReply({ ok: true }, game);
    },
    join: (game) => join(host, person, game),
    share(game) {
      requireTakeover(game);
      return freeOtherSeats(host, person, game);
    },
    read(game) {
      requireRead(game);
      return call('observe', game);
    },
    /** The page may be a moment behind, and its own reads must not start a game that has just been closed. */
    async follow(game) {
      requireTakeover(game);
      const isAtHand = watch.seat(game).connected || isEmbedded(services.seats.packOf(game).manifest);
      return isAtHand ? call('observe', game) : plainReply({ ok: true }, game);
    },
    screenshot(game) {
      requireRead(game);
      if (watch.seat(game).running) throw fault('BUSY', 'An action is running; try again when it has ended.');
      return call('observe', game, { screenshot: true });
    },
    review(game) {
      if (!watch.seat(game).isOpen) requireRead(game);
      return call('review', game);
    },
    act(game, { action, args, view }) {
      requireTakeover(game);
      return call('act', game, { action, args, rev: show(game, view) });
    },
    run(game, { name, args }) {
      requireTakeover(game);
      return call('flow', game, { op: 'run', name, args });
    },
    wait(game) {
      requireTakeover(game);
      return call('wait', game);
    },
    stop: (game) => call('control', game, { op: 'stop' }),
    resolve: (game, { text }) => call('control', game, { op: 'resolve', text }),
    trust(id, { hash }) {
      const waiting = services.registry.listing(id)?.waiting;
      if (!waiting || waiting.hash !== hash) throw fault('STALE', 'The pack has changed again since it was shown.');
      approve(services.home, id, waiting.hash);
      return host.call(person, 'reload', { game: id, consented: true }, { owner: true });
    },
  } satisfies Record<string, (game: string, body: JsonObject) => Promise<Reply>>;
}
