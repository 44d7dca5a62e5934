import { CARDS, demand, ENEMIES, itemAt, makeCard, numbersOf, parameter, showCard, showCards } from './content.ts';

const power = (id, name, amount, description) =>
  amount ? [{ id, name, amount, type: 'Buff', description, keywords: [] }] : [];

/** A fight. Effects are generators: each `yield` is a moment at which a read sees them half done. */
export class Fight {
  round = 1;
  turn = 'player';
  energy = 0;
  block = 0;
  strength = 0;
  hand = [];
  discard = [];
  over = false;
  selecting;

  constructor(world, kind, { enemies = ENEMIES[kind], draw = world.shuffled(world.deck), handSize = 5 } = {}) {
    Object.assign(this, { world, kind, handSize });
    this.draw = draw.map((card) => (card.upgraded === undefined ? makeCard(card) : { ...card }));
    this.enemies = enemies.map((enemy, place) => ({ ...enemy, maxHp: enemy.hp, combatId: place + 1, vulnerable: 0 }));
  }

  get living() {
    return this.enemies.filter(({ hp }) => hp > 0);
  }

  /** Counts over the living, so it moves to another enemy after a kill. */
  entityId(enemy) {
    return `${enemy.id}_${this.living.filter(({ id }) => id === enemy.id).indexOf(enemy)}`;
  }

  whyUnplayable(card) {
    if (CARDS[card.id].unplayable) return 'HasUnplayableKeyword';
    return CARDS[card.id].cost > this.energy ? 'EnergyCostTooHigh' : null;
  }

  showPlayer() {
    const pile = (cards) =>
      showCards(cards).map(({ name, cost, star_cost, description }) => ({ name, cost, star_cost, description }));
    return {
      block: this.block,
      status: power('STRENGTH_POWER', 'Strength', this.strength, `Attacks deal ${this.strength} more.`),
      energy: this.energy,
      max_energy: 3,
      hand: this.hand.map((card, index) => ({
        ...showCard(card, index, this.strength),
        target_type: CARDS[card.id].target,
        can_play: !this.whyUnplayable(card),
        unplayable_reason: this.whyUnplayable(card),
      })),
      draw_pile_count: this.draw.length,
      discard_pile_count: this.discard.length,
      exhaust_pile_count: 0,
      draw_pile: pile(this.draw.toSorted((a, b) => a.id.localeCompare(b.id))),
      discard_pile: pile(this.discard),
      exhaust_pile: [],
    };
  }

  showEnemy(enemy) {
    const { id, combatId, hp, maxHp, vulnerable, attack, intents = [{ type: 'Attack', label: attack }] } = enemy;
    return {
      entity_id: this.entityId(enemy),
      combat_id: combatId,
      name: id[0] + id.slice(1).toLowerCase(),
      hp,
      max_hp: maxHp,
      block: 0,
      status: power('VULNERABLE_POWER', 'Vulnerable', vulnerable, `Takes 50% more for ${vulnerable} turns.`),
      intents,
    };
  }

  show() {
    if (this.over) return { state_type: this.kind, message: 'Combat ended. Waiting for rewards...' };
    const running = this.world.isMoving;
    const is_play_phase = this.turn === 'player';
    const ready_for_action = is_play_phase && !running && !this.selecting;
    const battle = {
      round: this.round,
      turn: this.turn,
      is_play_phase,
      ...(this.world.patched && { action_running: running, action_queue_empty: !running, ready_for_action }),
      enemies: this.living.map((enemy) => this.showEnemy(enemy)),
    };
    if (!this.selecting) return { state_type: this.kind, battle };
    const { picked } = this.selecting;
    const hand_select = {
      mode: 'simple_select',
      prompt: 'Choose a card to Upgrade.',
      cards: showCards(this.selectable),
      ...(picked && { selected_cards: [{ index: 0, name: showCard(picked, 0).name }] }),
      can_confirm: Boolean(picked),
    };
    return { state_type: 'hand_select', hand_select, battle };
  }

  get selectable() {
    return this.hand.filter((card) => !card.upgraded && card !== this.selecting?.picked);
  }

  /** As in the mod, a `combat_id` is not checked for being alive. */
  target(body) {
    const name = parameter(body, 'target', 'string');
    const enemy = this.enemies.find((one) => String(one.combatId) === name || this.entityId(one) === name);
    demand(enemy, `Target '${name}' not found among alive enemies`);
    return enemy;
  }

  demandPlayPhase() {
    demand(!this.over, 'Not in combat');
    demand(this.turn === 'player', 'Not in play phase - cannot act during enemy turn');
  }

  *deal(count) {
    for (let dealt = 0; dealt < count && this.draw.length + this.discard.length > 0; dealt++) {
      if (this.draw.length === 0) this.draw = this.world.shuffled(this.discard.splice(0));
      this.hand.push(this.draw.shift());
      if (dealt === 0) yield 'dealing';
    }
  }

  *startTurn() {
    Object.assign(this, { turn: 'player', block: 0 });
    yield 'undealt';
    this.energy = 3;
    yield* this.deal(this.handSize);
  }

  *hit(enemy, damage) {
    enemy.hp -= Math.floor(damage * (enemy.vulnerable ? 1.5 : 1));
    if (this.living.length > 0) return;
    yield 'last kill';
    this.over = true;
    yield 'after fight';
    this.world.win(this.kind);
  }

  *resolve(card, enemy) {
    const { cost, vulnerable, strength = 0, draws = 0, makes, upgrades, type } = CARDS[card.id];
    const { damage, block = 0 } = numbersOf(card, this.strength);
    this.hand.splice(this.hand.indexOf(card), 1);
    this.energy -= cost;
    yield 'card in flight';
    if (damage) yield* this.hit(enemy, damage);
    if (this.over) return;
    if (vulnerable) enemy.vulnerable += vulnerable;
    this.block += block;
    this.strength += strength;
    if (makes) this.hand.push(makeCard(makes));
    yield* this.deal(draws);
    if (upgrades && this.selectable.length > 0) this.selecting = { card };
    else if (type !== 'Power') this.discard.push(card);
  }

  *enemyTurn() {
    this.discard.push(...this.hand.splice(0));
    this.turn = 'enemy';
    yield 'enemy turn';
    for (const enemy of this.living) {
      const [damage, hits = 1] = (enemy.attack ?? '0').split('x').map(Number);
      const blocked = Math.min(this.block, damage * hits);
      this.block -= blocked;
      this.world.hp = Math.max(0, this.world.hp - damage * hits + blocked);
      enemy.vulnerable = Math.max(0, enemy.vulnerable - 1);
    }
    if (this.world.hp === 0) return this.world.end();
    this.round++;
    yield* this.startTurn();
  }

  actions = {
    play_card: (body) => {
      this.demandPlayPhase();
      const card = itemAt(this.hand, body, 'card_index');
      demand(!this.whyUnplayable(card), `Card '${card.id}' cannot be played: ${this.whyUnplayable(card)}`);
      return this.resolve(card, CARDS[card.id].target === 'AnyEnemy' ? this.target(body) : undefined);
    },
    // It is accepted before the cards are dealt, and the turn is then lost.
    end_turn: () => {
      this.demandPlayPhase();
      demand(!this.selecting, 'Cannot end turn while a card is being played or hand is in selection mode');
      return this.enemyTurn();
    },
    combat_select_card: (body) => {
      demand(this.selecting, 'No in-combat card selection is active');
      const card = itemAt(this.selectable, body, 'card_index');
      return () => (this.selecting.picked = card);
    },
    combat_confirm_selection: () => {
      demand(this.selecting?.picked, 'Confirm button is not enabled');
      return () => {
        this.selecting.picked.upgraded = true;
        this.discard.push(this.selecting.card);
        this.selecting = undefined;
      };
    },
  };
}
