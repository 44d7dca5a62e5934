import { DATA } from './data.ts';
import { demand } from './messages.ts';

const OPERATORS = Object.keys(DATA.chess).filter((id) => id.endsWith('_a'));
const ITEMS = Object.keys(DATA.items);
const { economy } = DATA.config;
const kindOf = (id) => (DATA.items[id] ? 'item' : DATA.tokens[id] ? 'token' : 'chess');
export const slotOf = (id, price = (DATA.chess[id] ?? DATA.items[id]).price) => ({
  kind: kindOf(id),
  id,
  price,
  basePrice: price,
  sold: false,
  frozen: false,
});

/** One seat's shop, hand and board. A method with a message's name carries that message out. */
export class Player {
  alive = true;
  lp = 0;
  funds = 0;
  bandId = null;
  ready = false;
  autoplay = false;
  personalChoice = null;
  shop = {
    level: 1,
    maxLevel: 3,
    upgradePrice: 3,
    refreshPrice: 1,
    freeRefreshes: 0,
    frozen: false,
    slots: [],
    rewardOffer: null,
  };
  hand = Array(10).fill(null);
  temp = Array(5).fill(null);
  board = [];
  layers = {};
  effects = [];
  arts = 0;
  settings = {};
  #rolls = 0;

  constructor(match, seat) {
    Object.assign(this, { match, seat, playerId: seat.playerId });
  }

  get deployCount() {
    return this.board.filter(({ kind }) => kind === 'chess').length;
  }

  get pieces() {
    return [...this.board, ...this.hand, ...this.temp].filter(Boolean);
  }

  get canReady() {
    return this.alive && this.match.phase === 'PREP' && !this.temp.some(Boolean) && !this.personalChoice;
  }

  bonds() {
    const members = new Set(this.board.map(({ id }) => DATA.chess[id]?.baseId));
    return Object.values(DATA.bonds).flatMap(({ bondId, thresholds, visibleMembers }) => {
      const count = visibleMembers.filter((id) => members.has(id)).length;
      const [tier, layers] = [thresholds.filter((needed) => count >= needed).length, this.layers[bondId] ?? 0];
      return count + layers > 0 ? [{ bondId, count, active: tier > 0, tier, layers, thresholds }] : [];
    });
  }

  view() {
    const {
      playerId,
      alive,
      lp,
      funds,
      bandId,
      ready,
      canReady,
      personalChoice,
      shop,
      hand,
      temp,
      board,
      deployCount,
      effects,
    } = this;
    const own = {
      playerId,
      alive,
      lp,
      funds,
      bandId,
      ready,
      canReady,
      personalChoice,
      shop,
      hand,
      temp,
      board,
      deployCount,
      effects,
    };
    const settings = { loadout: {}, ops: {}, standIns: [], diy: {}, diyBanned: [], ...this.settings };
    return {
      t: 'm.private',
      ...own,
      ...settings,
      deployCap: economy.deployCap,
      bonds: this.bonds(),
      nextEnemies: this.match.wave(),
      stats: { gold: 0 },
    };
  }

  startRound(round) {
    const kept = economy.leftoverFundsKeptByBands.includes(this.bandId) ? this.funds : 0;
    Object.assign(this, { funds: kept + economy.income[round], ready: false, arts: 0 });
    if (!this.shop.frozen) this.#roll();
    this.shop.frozen = false;
  }

  #roll() {
    const roll = this.#rolls++;
    const operators = Array.from(
      { length: this.shop.level > 1 ? 4 : 3 },
      (_, slot) => OPERATORS[(roll + slot) % OPERATORS.length],
    );
    this.shop.slots = [...operators, ITEMS[roll % ITEMS.length]].map((id) => slotOf(id));
  }

  #pay(price) {
    demand(this.funds >= price, 'NO_FUNDS');
    this.funds -= price;
  }

  #find(uid, kind?) {
    const piece = this.pieces.find((candidate) => candidate.uid === uid);
    demand(piece && (!kind || piece.kind === kind), 'BAD_TARGET');
    return piece;
  }

  #remove(piece) {
    this.board = this.board.filter((other) => other !== piece);
    for (const bench of [this.hand, this.temp]) if (bench.includes(piece)) bench[bench.indexOf(piece)] = null;
    for (const field of ['row', 'col', 'dir']) delete piece[field];
    for (const summon of this.pieces.filter(({ ownerUid }) => ownerUid === piece.uid)) this.#remove(summon);
  }

  #stow(piece) {
    if (this.hand.includes(null)) this.hand[this.hand.lastIndexOf(null)] = piece;
    else this.temp[this.temp.includes(null) ? this.temp.indexOf(null) : this.temp.length] = piece;
    return piece;
  }

  gain(id, ownerUid = null) {
    const copies = this.pieces.filter((piece) => piece.id === id);
    if (copies.length + 1 !== DATA.chess[id]?.upgradeNum)
      return this.#stow({
        uid: this.match.nextUid++,
        kind: kindOf(id),
        id,
        golden: Boolean(DATA.chess[id]?.isGolden),
        tier: 1,
        items: [],
        count: 1,
        ownerUid,
      });
    for (const copy of copies) this.#remove(copy);
    this.shop.rewardOffer = {
      tier: 1,
      source: 'merge',
      queued: 0,
      slots: OPERATORS.slice(1).map((other) => slotOf(other, 0)),
    };
    return this.gain(DATA.chess[id].goldenId);
  }

  'g.buy'({ slot }) {
    const offer = this.shop.slots[slot];
    demand(offer, 'BAD_TARGET');
    demand(!offer.sold, 'SOLD_OUT');
    demand(this.hand.includes(null), 'HAND_FULL');
    this.#pay(offer.price);
    offer.sold = true;
    this.gain(offer.id);
  }

  'g.refresh'() {
    this.#pay(1);
    this.shop.frozen = false;
    this.#roll();
  }

  'g.freeze'() {
    this.shop.frozen = !this.shop.frozen;
  }

  'g.levelUp'() {
    demand(this.shop.level < this.shop.maxLevel, 'MAX_LEVEL');
    this.#pay(this.shop.upgradePrice);
    this.shop.upgradePrice = ++this.shop.level === this.shop.maxLevel ? 0 : 7;
    this.shop.slots.push(null);
  }

  'g.sell'({ uid }) {
    const piece = this.#find(uid, 'chess');
    this.#remove(piece);
    for (const item of piece.items) this.#stow({ ...item, kind: 'item', items: [] });
    this.funds++;
  }

  'g.reward'({ idx }) {
    const offer = this.shop.rewardOffer?.slots[idx];
    demand(offer, 'BAD_TARGET');
    demand(this.hand.includes(null), 'HAND_FULL');
    this.#pay(offer.price);
    this.shop.rewardOffer = null;
    this.gain(offer.id);
  }

  'g.equip'({ itemUid, targetUid, replaceUid }) {
    const [item, target] = [this.#find(itemUid, 'item'), this.#find(targetUid, 'chess')];
    demand(DATA.items[item.id].itemType === 'EQUIP', 'BAD_TARGET', 'not equipment');
    demand(replaceUid == null || target.items.some(({ uid }) => uid === replaceUid), 'BAD_TARGET');
    if (target.items.length === 2)
      target.items = target.items.filter(({ uid }) => uid !== (replaceUid ?? target.items[0].uid));
    this.#remove(item);
    target.items.push({ uid: item.uid, id: item.id });
  }

  'g.art'({ itemUid, row, col }) {
    const item = this.#find(itemUid, 'item');
    demand(DATA.items[item.id].itemType === 'MAGIC' && this.arts < 2, 'BAD_TARGET');
    demand(row >= 9 && row <= 12 && col >= 2 && col <= 10, 'BAD_TILE');
    this.arts++;
    this.#remove(item);
  }

  'g.destroy'({ uid }) {
    this.#remove(this.#find(uid, 'item'));
  }

  'g.unequip'() {
    demand(false, 'BAD_TARGET', 'equipped items are locked');
  }

  'g.choice'({ idx, choiceId }) {
    const card = this.personalChoice?.id === choiceId && this.personalChoice.cards[idx];
    demand(card, 'BAD_TARGET');
    this.personalChoice = null;
    this.gain(card.id);
  }

  #mayStand(piece, row, col) {
    const record = DATA.chess[piece.id] ?? DATA.tokens[piece.id];
    const half = this.match.halfOf(this);
    const { melee, rangedOnly } = DATA.stages.stage_garden.deployTiles[half];
    const onStage = half === 'normal' ? [row, col] : [row - 7, half === 'bossRight' ? 20 - col : col];
    const tiles = [
      ...melee,
      ...this.match.openedTiles,
      ...(record.position === 'RANGED' || record.placeOnRanged ? rangedOnly : []),
    ];
    if (!tiles.some((tile) => String(tile) === String(onStage))) return false;
    if (!record.ownerRange) return true;
    const owner = this.#find(piece.ownerUid);
    const [up, right] = [row - owner.row, col - owner.col];
    const [ahead, aside] = { RIGHT: [right, up], LEFT: [-right, up], UP: [up, right], DOWN: [-up, right] }[owner.dir];
    return ahead >= 0 && ahead <= 2 && Math.abs(aside) <= 1;
  }

  #place(piece, place) {
    this.#remove(piece);
    this.board.push(Object.assign(piece, place));
    for (const id of DATA.chess[piece.id]?.tokens ?? []) this.gain(id, piece.uid);
  }

  'g.move'({ uid, to, dir = 'RIGHT' }) {
    const piece = this.#find(uid);
    if (to.area === 'hand') return this.#withdraw(piece, to.idx);
    demand(piece.kind !== 'item', 'BAD_TARGET');
    const { row, col } = to;
    const occupant = this.board.find((other) => other.row === row && other.col === col);
    demand(this.#mayStand(piece, row, col), 'BAD_TILE');
    if (occupant === piece) return void (piece.dir = dir);
    const from = this.board.includes(piece) && { row: piece.row, col: piece.col };
    const swaps = from && occupant && occupant.ownerUid !== uid;
    if (swaps) demand(occupant.uid !== piece.ownerUid && this.#mayStand(occupant, from.row, from.col), 'BAD_TILE');
    if (!from && piece.kind === 'token') demand(!occupant, 'BAD_TILE', 'occupied');
    if (!from && piece.kind === 'chess')
      demand(occupant?.kind === 'chess' || this.deployCount < economy.deployCap, 'BOARD_FULL');
    this.#remove(piece);
    if (swaps) this.#place(occupant, { ...from, dir: occupant.dir });
    else if (occupant && !from) this.#stow((this.#remove(occupant), occupant));
    this.#place(piece, { row, col, dir });
  }

  #withdraw(piece, idx) {
    const occupant = this.hand[idx];
    const bench = [this.hand, this.temp].find((places) => places.includes(piece));
    if (bench) {
      bench[bench.indexOf(piece)] = occupant;
      return void (this.hand[idx] = piece);
    }
    const isItsSummon = (other) => other?.ownerUid === piece.uid;
    const joinsStack = piece.kind === 'token' && this.hand.some((other) => other?.ownerUid === piece.ownerUid);
    const { row, col, dir } = piece;
    const swaps = piece.kind === 'chess' && occupant?.kind === 'chess';
    if (swaps) demand(this.#mayStand(occupant, row, col), 'BAD_TILE');
    else demand(this.hand.includes(null) || joinsStack || this.hand.some(isItsSummon), 'HAND_FULL');
    this.#remove(piece);
    if (swaps) this.#place(occupant, { row, col, dir });
    if (joinsStack) return;
    if (this.hand[idx]) this.#stow(piece);
    else this.hand[idx] = piece;
  }
}
