import { Match } from './match.ts';
import { demand } from './messages.ts';

const MODDED_CONTENT = 'd'.repeat(64);

/** A lobby and its match. Like the game, it sends changed private state at once and public state a little later. */
export class Room {
  seats = [null, null, null, null];
  spectators = [];
  aiPicksLast = false;
  match = undefined;
  #publicTimer;

  constructor(server, code, { mode, difficulty, test, train }) {
    Object.assign(this, {
      server,
      code,
      mode,
      difficulty,
      test,
      train: server.options.training && train ? true : undefined,
    });
    this.content = server.options.modded
      ? { cs: MODDED_CONTENT, vanilla: false, plugins: [{ id: 'weeds' }], modes: ['mode_weeds'] }
      : { cs: server.options.content, vanilla: true, plugins: [] };
  }

  get sessions() {
    return [...this.seats.map((seat) => seat?.session), ...this.spectators].filter(Boolean);
  }

  seatOf(session) {
    return this.seats.find((seat) => seat?.session === session);
  }

  seatView({ seat, playerId, session, isBot, ready, content, name }) {
    return {
      seat,
      playerId,
      name: session?.name ?? name,
      isBot,
      ready,
      connected: isBot || Boolean(session?.socket),
      content,
    };
  }

  view() {
    const { code, hostId, mode, difficulty, aiPicksLast, content, test, train } = this;
    const seats = this.seats.map((seat) => seat && this.seatView(seat));
    const spectators = this.spectators.map(({ playerId, name, socket }) => ({
      playerId,
      name,
      connected: Boolean(socket),
    }));
    return {
      t: 'room.state',
      code,
      hostId,
      mode,
      difficulty,
      aiPicksLast,
      inMatch: Boolean(this.match),
      seats,
      spectators,
      content,
      test,
      train,
    };
  }

  broadcast(frame) {
    for (const session of this.sessions) session.send(frame);
  }

  flush() {
    for (const session of this.sessions) {
      session.sendIfChanged(this.view());
      const player = this.match?.playerOf(session);
      if (player) session.sendIfChanged(player.view());
    }
    if (this.#publicTimer) return;
    this.#publicTimer = setTimeout(() => {
      this.#publicTimer = undefined;
      if (!this.server.holding.has('m.public')) for (const session of this.sessions) this.#sendPublic(session);
    }, 15).unref();
  }

  #sendPublic(session) {
    if (this.match) session.sendIfChanged(this.match.view(), Match.stamped);
  }

  resync(session) {
    session.lastSent.clear();
    session.sendIfChanged(this.view());
    this.#sendPublic(session);
    const player = this.match?.playerOf(session);
    if (player) session.sendIfChanged(player.view());
    this.match?.battles.find(({ players, live }) => live && players.includes(player))?.announce(player);
    for (const frame of session.lastMatch ?? []) session.send(frame);
  }

  endMatch(result) {
    for (const session of this.sessions) {
      session.lastMatch = [Match.stamped(this.match.view()), { ...result, playerId: session.playerId }];
      for (const frame of session.lastMatch) session.send(frame);
    }
    this.match = undefined;
    for (const seat of this.seats) if (seat) seat.ready = seat.isBot;
    this.flush();
  }

  seat(session) {
    const seat = this.seats.indexOf(null);
    const playerId = session?.playerId ?? `ai_${seat}`;
    const content = session && !this.content.vanilla ? 'loading' : undefined;
    this.seats[seat] = {
      seat,
      playerId,
      session,
      name: session?.name ?? 'Bot',
      isBot: !session,
      ready: !session,
      content,
    };
    this.hostId ??= playerId;
    if (session) session.room = this;
  }

  /** Whoever leaves is sent nothing more. */
  remove(session, reason?) {
    const [seat, player] = [this.seatOf(session), this.match?.playerOf(session)];
    if (seat) this.seats[seat.seat] = null;
    if (seat) seat.session = undefined;
    this.spectators = this.spectators.filter((other) => other !== session);
    if (player) this.match.disconnected(Object.assign(player, { left: true, alive: false }));
    if (this.hostId === session.playerId) this.hostId = this.seats.find((other) => other?.session)?.playerId;
    Object.assign(session, { room: undefined, lastMatch: undefined }).lastSent.clear();
    if (reason) session.tellClosed(reason);
    this.match?.advance();
    this.flush();
  }

  handle(session, message) {
    const { t } = message;
    const { match } = this;
    if (t.startsWith('room.')) session.lastMatch = undefined;
    if (t === 'room.leave' || t === 'g.leave') return this.remove(session);
    if (t in this) return this[t](session, message);
    if (t.startsWith('b.') && !match) return undefined;
    demand(match, 'WRONG_PHASE');
    if (t === 'g.watch') return match.watch(session, message);
    demand(match.playerOf(session), 'SPECTATOR');
    match.handle(match.playerOf(session), message);
    return match.advance();
  }

  #demandHost(session) {
    demand(session.playerId === this.hostId, 'NOT_HOST');
    demand(!this.match, 'ROOM_STARTED');
  }

  'room.ready'(session, { ready }) {
    demand(!this.match, 'ROOM_STARTED');
    demand(this.seatOf(session), 'SPECTATOR');
    this.seatOf(session).ready = ready;
  }

  'room.start'(session) {
    this.#demandHost(session);
    const humans = this.seats.filter((seat) => seat?.session);
    demand(
      humans.every((seat) => seat.session === session || (seat.ready && seat.session.socket)),
      'NOT_READY',
    );
    demand(
      humans.every(({ content = 'ready' }) => content === 'ready'),
      'CONTENT_NOT_READY',
    );
    for (const member of this.sessions) Object.assign(member, { lastMatch: undefined }).lastSent.clear();
    this.match = new Match(this);
    this.match.advance();
  }

  'room.setDifficulty'(session, { difficulty }) {
    this.#demandHost(session);
    this.difficulty = difficulty;
    for (const seat of this.seats) if (seat?.session) seat.ready = false;
  }

  'room.setMode'(session, { modeId }) {
    this.#demandHost(session);
    demand(this.content.modes?.includes(modeId), 'BAD_TARGET');
    this.content.modeId = modeId;
  }

  'room.setAiPicksLast'(session, { on }) {
    this.#demandHost(session);
    demand(this.mode === 'coop', 'BAD_TARGET');
    this.aiPicksLast = on;
  }

  'room.addBot'(session) {
    this.#demandHost(session);
    demand(this.mode === 'coop' && this.seats.includes(null), 'ROOM_FULL');
    this.seat(undefined);
  }

  'room.removeBot'(session, { seat }) {
    this.#demandHost(session);
    demand(this.seats[seat]?.isBot, 'BAD_TARGET');
    this.seats[seat] = null;
  }

  'room.kick'(session, { seat, playerId }) {
    this.#demandHost(session);
    demand(this.seats[seat]?.session?.playerId === playerId, 'BAD_TARGET');
    this.remove(this.seats[seat].session, 'kicked');
  }

  'room.removeSpectator'(session, { playerId }) {
    const spectator = this.spectators.find((other) => other.playerId === playerId);
    demand(session.playerId === this.hostId, 'NOT_HOST');
    demand(spectator, 'BAD_TARGET');
    this.remove(spectator, 'kicked');
  }

  'room.setPlugins'(session, { plugins }) {
    this.#demandHost(session);
    demand(plugins.length === 0, 'PLUGIN_UNKNOWN');
  }

  'room.contentReady'(session, { cs, ok = true }) {
    demand(cs === this.content.cs, 'BAD_TARGET');
    this.seatOf(session).content = ok ? 'ready' : 'failed';
  }

  'room.consent'(_, { cs }) {
    demand(cs === this.content.cs, 'BAD_TARGET');
  }

  'room.loadout'() {
    demand(!this.match || this.match.phase === 'INFO_CHECK', 'WRONG_PHASE');
  }

  'room.ownership'() {}
  'room.diy'() {}
  'room.skins'() {}
}
