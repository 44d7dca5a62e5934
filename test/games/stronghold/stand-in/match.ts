import { Battle } from './battles.ts';
import { DATA } from './data.ts';
import { demand } from './messages.ts';
import { Player } from './player.ts';

const BOSS_ROUND = 3;
const TIMED = ['INFO_CHECK', 'BAND_DRAFT', 'CUSTOM_CHECK', 'SP_DRAFT', 'PREP'];
const BRING_LIMITS = { 5: 2, 6: 2 };
/** The server's clock is far from the client's, so that a deadline read without `serverNow` shows. */
const CLOCK_SKEW_MS = 7_200_000;
const CARDS = [
  {
    kind: 'bounty',
    id: 'card_moths',
    name: 'Moth hunt',
    enemyKey: 'enemy_moth',
    count: 2,
    rounds: 1,
    coin: 1,
    payout: 'kill',
  },
  ...['spade', 'rake', 'glove', 'rain'].map((item) => ({
    kind: 'item',
    id: `chess_item_${item}_a`,
    name: item,
    soldOut: false,
  })),
];

/** Three rounds: a plain one, one with a card draft, and the boss. Its clocks are shown but never run out. */
export class Match {
  phase = 'INFO_CHECK';
  round = 0;
  setupRevision = 0;
  vote = null;
  votesHeld = 0;
  paused = false;
  nextUid = 1;
  battles = [];
  openedTiles = [];
  phaseBegan = Date.now();

  constructor(room) {
    Object.assign(this, { room, server: room.server, options: room.server.options });
    this.players = room.seats.filter(Boolean).map((seat) => new Player(this, seat));
    this.hasCustomCheck = this.options.version?.startsWith('0.4');
    if (this.hasCustomCheck && room.mode === 'solo')
      this.bondChoice = { groups: [['hedgeShip'], ['skyShip']], picked: null };
  }

  get living() {
    return this.players.filter(({ alive }) => alive);
  }

  playerOf(session) {
    return this.players.find(({ playerId, left }) => playerId === session.playerId && !left);
  }

  pairs() {
    return [this.living.slice(0, 2), this.living.slice(2)].filter((pair) => pair.length > 0);
  }

  halfOf(player) {
    if (this.round !== BOSS_ROUND) return 'normal';
    return this.pairs().some((pair) => pair[1] === player) ? 'bossRight' : 'bossLeft';
  }

  wave() {
    const spawn = (enemyKey, count, t, more = {}) => ({
      enemyKey,
      count,
      gate: 'lower',
      t,
      fly: false,
      elite: false,
      boss: false,
      source: 'wave',
      ...more,
    });
    const waves = [
      [],
      [spawn('enemy_slug', 4, 1)],
      [spawn('enemy_slug', 3, 1), spawn('enemy_moth', 2, 2, { fly: true })],
    ];
    return waves[this.round] ?? [spawn('enemy_mole', 1, 0, { boss: true })];
  }

  #enter(phase) {
    Object.assign(this, { phase, phaseBegan: Date.now() });
  }

  #turn() {
    return (
      this.draft?.order.find(
        (id) => this.draft.picks[id] === undefined && this.living.some(({ playerId }) => playerId === id),
      ) ?? null
    );
  }

  view() {
    const { phase, round, setupRevision, paused, room, teamLp, boss, draft } = this;
    const isTimed = TIMED.includes(phase) && this.players.filter(({ seat }) => !seat.isBot).length > 1;
    const players = this.players.map((player) => {
      const { playerId, seat, alive, lp, bandId, ready, autoplay } = player;
      const status = player.left
        ? 'left'
        : !alive
          ? 'dead'
          : ready
            ? 'ready'
            : this.#turn() === playerId
              ? 'deciding'
              : 'acting';
      const standing = { shopLevel: player.shop.level, boardCount: player.deployCount, bonds: player.bonds() };
      return { ...room.seatView(seat), alive, lp, bandId, ready, autoplay, status, ...standing };
    });
    return {
      t: 'm.public',
      phase,
      round,
      lastRound: BOSS_ROUND,
      bossRound: BOSS_ROUND,
      hiddenRound: null,
      paused,
      deadline: isTimed ? this.phaseBegan + CLOCK_SKEW_MS + 600_000 : 0,
      modeId: `mode_${room.mode === 'solo' ? 'single' : 'multi'}_${room.difficulty.toLowerCase()}`,
      stageId: 'stage_garden',
      factions: ['FLY'],
      bossId: 'boss_mole',
      hiddenBossId: null,
      setupRevision,
      rerollVote: this.vote,
      bondChoice: this.bondChoice,
      diyCheck:
        phase === 'CUSTOM_CHECK'
          ? {
              limits: BRING_LIMITS,
              picks: Object.fromEntries(this.living.map(({ playerId, brought }) => [playerId, brought ?? null])),
            }
          : undefined,
      disabledBonds: ['skyShip', ...(this.options.deadBonds ?? [])],
      drawnDisabledBonds: ['skyShip'],
      bannedChess: [],
      bossPairs: round === BOSS_ROUND ? this.pairs().map((pair) => pair.map(({ playerId }) => playerId)) : null,
      combatMode: this.options.combatMode,
      players,
      fields: this.battles.map((battle) => battle.view()),
      teamLp,
      bossHp: boss,
      draft: phase === 'BAND_DRAFT' ? { ...draft, turn: this.#turn() } : undefined,
      sp: phase === 'SP_DRAFT' ? { name: 'Supplies', desc: 'Pick one.', ...draft, turn: this.#turn() } : undefined,
      unite: phase === 'UNITE' ? this.unite : undefined,
    };
  }

  static stamped(view) {
    return { ...view, serverNow: Date.now() + CLOCK_SKEW_MS };
  }

  handle(player, message) {
    const { t } = message;
    if (t in this) return this[t](player, message);
    demand(player.alive, 'ELIMINATED');
    demand(t in player && this.phase === 'PREP', 'WRONG_PHASE');
    demand(!player.ready, 'WRONG_PHASE', 'ready');
    return player[t](message);
  }

  /** Lets bots decide, and moves on while nobody is left to wait for. */
  advance() {
    if (this.phase === 'RESULT') return;
    if (!this.living.some(({ seat }) => !seat.isBot))
      return this.#finish(this.living.length > 0 ? 'abandoned' : 'eliminated');
    const bots = this.living.filter(({ seat, autoplay }) => seat.isBot || autoplay);
    const botInTurn = bots.find(({ playerId }) => playerId === this.#turn());
    const before = this.phase;
    if (before === 'INFO_CHECK' || before === 'PREP') for (const bot of bots) bot.ready = true;
    if (before === 'CUSTOM_CHECK') for (const bot of bots) bot.brought ??= [];
    const allReady = this.living.every(({ ready }) => ready);
    if (before === 'BAND_DRAFT' && botInTurn)
      this['g.band'](botInTurn, {
        bandId: Object.keys(DATA.bands).find((id) => !Object.values(this.draft.picks).includes(id)),
      });
    else if (before === 'SP_DRAFT' && botInTurn)
      this['g.choice'](botInTurn, { idx: CARDS.findIndex((_, idx) => !this.draft.taken[idx]) });
    else if (before === 'INFO_CHECK' && allReady && !this.vote) this.#openDraft('BAND_DRAFT');
    else if (before === 'BAND_DRAFT' && !this.#turn() && this.hasCustomCheck) this.#enter('CUSTOM_CHECK');
    else if (before === 'BAND_DRAFT' && !this.#turn()) this.#startRound();
    else if (before === 'CUSTOM_CHECK' && this.living.every(({ brought }) => brought)) this.#startRound();
    else if (before === 'SP_DRAFT' && !this.#turn()) this.#enter('PREP');
    else if (before === 'PREP' && allReady) this.#fight();
    else return;
    this.advance();
  }

  #openDraft(phase) {
    const order = this.living.map(({ playerId }) => playerId);
    for (const player of this.players) player.ready = false;
    const skipsLeft = Object.fromEntries(order.map((id) => [id, order.length > 1 ? 1 : 0]));
    const cards = [...CARDS, ...(this.options.cards ?? [])].map((card, idx) => ({ idx, ...card }));
    this.draft = phase === 'SP_DRAFT' ? { order, picks: {}, taken: {}, cards } : { order, picks: {}, skipsLeft };
    this.#enter(phase);
  }

  #startRound() {
    Object.assign(this, { round: this.round + 1, battles: [], draft: undefined });
    for (const player of this.living) player.startRound(this.round);
    if (this.round === 2) this.#openDraft('SP_DRAFT');
    else this.#enter('PREP');
  }

  #open(phase, battles) {
    this.#enter(phase);
    this.battles = battles;
    this.room.flush();
    for (const battle of battles) battle.begin();
  }

  #fight() {
    for (const player of this.living) if (player.bandId !== 'band_miser') player.funds = 0;
    if (this.round < BOSS_ROUND)
      return this.#open(
        'COMBAT',
        this.living.map((player) => new Battle(this, 'normal', [player], this.wave())),
      );
    this.boss = { hp: 4_000, max: 4_000 };
    this.teamLp = this.living.reduce((sum, { lp }) => sum + lp, 0);
    this.#open(
      'FINAL_ASSAULT',
      this.pairs().map((pair) => new Battle(this, 'boss', pair, [])),
    );
  }

  battleDone() {
    if (!this.battles.some(({ live }) => live)) this.#settle();
    this.advance();
    this.room.flush();
  }

  #settle() {
    this.paused = false;
    if (this.phase === 'FINAL_ASSAULT') return this.#finish(this.boss.hp === 0 ? 'victory' : 'defeat');
    const shares = this.battles.map(({ players: [player], result }) => ({
      player,
      ...result.perPlayer[player.playerId],
    }));
    if (this.phase === 'COMBAT') {
      this.leaks = shares.filter(({ perfect }) => !perfect);
      for (const { player, layerGains } of shares)
        for (const [bond, gain] of Object.entries(layerGains)) player.layers[bond] = (player.layers[bond] ?? 0) + gain;
      const helpers = shares.filter(({ perfect }) => perfect).map(({ player }) => player);
      this.unite = {
        helpers: helpers.map(({ playerId }) => playerId),
        leakers: this.leaks.map(({ player }) => player.playerId),
      };
      const spawns = this.leaks.flatMap(({ leaked }) => leaked.map(({ enemyKey }, t) => ({ enemyKey, count: 1, t })));
      if (helpers.length > 0 && spawns.length > 0)
        return this.#open('UNITE', [new Battle(this, 'unite', helpers.slice(0, 2), spawns)]);
    }
    const stopped = this.phase === 'UNITE' ? shares[0].killed : 0;
    for (const { player, leaked } of this.leaks)
      player.lp -= Math.min(DATA.config.lpCapPerRound, Math.max(0, leaked.length - stopped));
    for (const player of this.living) player.alive = player.lp > 0;
    this.#startRound();
  }

  #finish(reason) {
    this.#enter('RESULT');
    for (const battle of this.battles) battle.live = false;
    const [victory, roundsPassed] = [
      reason === 'victory',
      reason === 'victory' ? this.round : Math.max(0, this.round - 1),
    ];
    const players = this.players.map(({ seat, alive, left, lp, bandId, board }) => ({
      bandId,
      lineup: board.map(({ id, row, col, items }) => ({ id, row, col, items: items.map((item) => item.id) })),
      ...this.room.seatView(seat),
      alive,
      left,
      lp,
      roundsPassed,
      stats: { kills: 1 },
    }));
    this.room.endMatch({
      t: 'm.result',
      seed: 4711,
      victory,
      reason,
      roundsPassed,
      teamLp: this.teamLp ?? null,
      players,
    });
  }

  disconnected(player) {
    Object.assign(this, { vote: null, paused: false });
    this.battles.find(({ authority, live }) => live && authority === player)?.takeOver();
  }

  'g.infoReady'(player, { setupRevision = 0 }) {
    demand(this.phase === 'INFO_CHECK' && !this.vote, 'WRONG_PHASE');
    demand(setupRevision === this.setupRevision, 'BAD_TARGET', 'setup changed');
    player.ready = true;
  }

  'room.rerollSetup'(player, { setupRevision }) {
    demand(this.phase === 'INFO_CHECK' && !this.vote, 'WRONG_PHASE');
    demand(player.playerId === this.room.hostId, 'NOT_HOST');
    demand(setupRevision === this.setupRevision, 'BAD_TARGET');
    const voters = this.living.filter(({ seat }) => !seat.isBot).map(({ playerId }) => playerId);
    this.vote = { id: ++this.votesHeld, proposerId: player.playerId, voters, agreed: [] };
    this['g.rerollVote'](player, { voteId: this.vote.id, agree: true });
  }

  'g.rerollVote'(player, { voteId, agree }) {
    demand(this.vote?.id === voteId, 'BAD_TARGET');
    const isCarried = agree && this.vote.agreed.push(player.playerId) === this.vote.voters.length;
    if (isCarried) this.setupRevision++;
    if (isCarried) for (const other of this.players) other.ready = false;
    if (isCarried || !agree) this.vote = null;
  }

  'room.cancelReroll'(player, { voteId }) {
    demand(this.vote?.id === voteId && this.vote.proposerId === player.playerId, 'BAD_TARGET');
    this.vote = null;
  }

  #demandTurn(player, phase) {
    demand(this.phase === phase, 'WRONG_PHASE');
    demand(this.#turn() === player.playerId, 'NOT_YOUR_TURN');
  }

  'g.band'(player, { bandId }) {
    this.#demandTurn(player, 'BAND_DRAFT');
    const fits = DATA.bands[bandId]?.modeTypeList.includes(this.room.mode === 'solo' ? 'SINGLE' : 'MULTI');
    demand(fits && !Object.values(this.draft.picks).includes(bandId), 'BAD_TARGET');
    this.draft.picks[player.playerId] = bandId;
    const { name, desc, totalHp } = DATA.bands[bandId];
    Object.assign(player, { bandId, lp: totalHp, effects: [{ id: bandId, name, desc }] });
  }

  'g.bandSkip'({ playerId }) {
    this.#demandTurn({ playerId }, 'BAND_DRAFT');
    demand(this.draft.skipsLeft[playerId] > 0, 'ALREADY');
    this.draft.skipsLeft[playerId]--;
    this.draft.order = [...this.draft.order.filter((id) => id !== playerId), playerId];
  }

  'g.bondGroup'(_, { idx, setupRevision }) {
    demand(this.phase === 'INFO_CHECK' && !this.vote && this.bondChoice?.picked === null, 'WRONG_PHASE');
    demand(setupRevision === this.setupRevision, 'BAD_TARGET');
    this.bondChoice.picked = idx;
  }

  'g.diyBring'(player, { slots }) {
    demand(this.phase === 'CUSTOM_CHECK', 'WRONG_PHASE');
    demand(!player.brought, 'ALREADY');
    const { diy = {}, diyBanned = [] } = player.settings;
    demand(
      slots.every((slot) => slot in diy),
      'BAD_TARGET',
      'not in roster',
    );
    demand(!slots.some((slot) => diyBanned.includes(slot)), 'BAD_TARGET', 'banned bond');
    demand(slots.length <= BRING_LIMITS[5], 'BAD_TARGET', 'cap');
    player.brought = slots;
  }

  'g.bandFocus'() {
    demand(this.phase === 'BAND_DRAFT', 'WRONG_PHASE');
  }

  'g.choice'(player, message) {
    const { idx, choiceId } = message;
    if (choiceId !== undefined) return player['g.choice'](message);
    this.#demandTurn(player, 'SP_DRAFT');
    const card = this.draft.cards[idx];
    demand(card, 'BAD_TARGET');
    demand(!this.draft.taken[idx], 'SOLD_OUT');
    this.draft.taken[idx] = player.playerId;
    this.draft.picks[player.playerId] = idx;
    if (card.kind === 'item') player.gain(card.id);
    if (card.kind === 'tactic') this.openedTiles.push([11, 3]);
  }

  'g.ready'(player, { ready }) {
    demand(this.phase === 'PREP' && player.alive, 'WRONG_PHASE');
    demand(!ready || player.canReady, 'TEMP_NOT_EMPTY');
    player.ready = ready;
  }

  'g.unitStats'(player) {
    demand(['SP_DRAFT', 'PREP'].includes(this.phase), 'WRONG_PHASE');
    const units = player.board.map(({ uid, id, items }) => ({
      uid,
      defId: id,
      maxHp: 900,
      atk: 100 + 15 * items.length,
      def: 50,
      res: 0,
      interval: 1,
      blockCnt: 1,
    }));
    player.seat.session.send({ t: 'm.unitStats', seq: null, round: this.round, units });
  }

  watch(session, { fieldId }) {
    const battle = this.battles.find((candidate) => candidate.fieldId === fieldId);
    if (battle)
      return session.send({
        t: 'b.start',
        battleId: battle.battleId,
        fieldId,
        kind: battle.kind,
        spec: battle.spec,
        authoritative: false,
        watch: true,
      });
    const target = this.living.find(({ playerId }) => fieldId === `n:${playerId}`);
    demand(target, 'BAD_TARGET');
    const units = target.board.map(({ id, row, col, dir }) => ({
      kind: 'op',
      defId: id,
      area: 'board',
      x: col,
      y: row,
      dir,
    }));
    session.send({ t: 'm.field', fieldId, prep: true, units });
  }

  'g.emote'(player, { id }) {
    demand(
      DATA.emotes.emotes.some((emote) => emote.id === id),
      'BAD_MSG',
      'unknown emote',
    );
    demand(Date.now() - (player.emotedAt ?? 0) >= 1_000, 'RATE');
    player.emotedAt = Date.now();
    this.room.broadcast({ t: 'm.emote', playerId: player.playerId, id });
  }

  'g.autoplay'(player, { on }) {
    player.autoplay = on;
  }

  'g.pause'(_, { on }) {
    demand(this.room.mode === 'solo' && this.battles.some(({ live }) => live), 'WRONG_PHASE');
    this.paused = on;
    for (const battle of this.battles) battle.expectReport();
  }

  'g.test'(player, { cmd }) {
    demand(this.room.test, 'TEST_FORBIDDEN');
    if (cmd === 'funds') player.funds += 10;
  }

  #dutyOf(player, battleId) {
    return this.battles.find((battle) => battle.battleId === battleId && battle.live && battle.authority === player);
  }

  'b.progress'(player, message) {
    this.#dutyOf(player, message.battleId)?.progress(message);
  }

  'b.result'(player, { battleId, result }) {
    this.#dutyOf(player, battleId)?.report(result);
  }

  'b.rehearsalResult'() {}
}
