import { demand, itemAt, LOOT, makeCard, NODES, POTIONS, RELICS, STARTING_DECK } from './content.ts';
import { Fight } from './fight.ts';
import { gameOver, mainMenu } from './menus.ts';
import { choose, rewards } from './overlays.ts';
import { event, map, restSite, shop, treasure } from './rooms.ts';

const ROOMS = {
  Ancient: (world) => event(world, 2),
  Event: (world) => event(world),
  FakeMerchant: (world) => shop(world, true),
  Shop: (world) => shop(world),
  RestSite: restSite,
  Treasure: treasure,
};

/** The game behind the stand-in mod. It moves one moment per read, and no faster than one per beat. */
export class World {
  overlays = [];
  runs = 0;
  /** The name of a moment at which the game stands still, or `cold` for a room that stays unusable. */
  holdAt;
  /** When the last effect would have ended, had it been read at once. */
  dueToRestAt;
  /** The moment that the effect under way has reached. */
  moment;
  #effects = [];
  #due = 0;
  #warmAt = 0;
  #lagging = false;
  #previews = 0;

  constructor({ patched, beatMs, seed }) {
    Object.assign(this, { patched, beatMs, seed });
    this.menu = mainMenu(this);
  }

  random(below) {
    this.seed = (Math.imul(this.seed, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * below);
  }

  shuffled(items) {
    const left = [...items];
    return items.map(() => left.splice(this.random(left.length), 1)[0]);
  }

  anyLoot() {
    return LOOT[this.#previews++ % LOOT.length];
  }

  get isMoving() {
    return this.#effects.length > 0 && !this.#lagging;
  }

  get isWarm() {
    return this.holdAt !== 'cold' && Date.now() >= this.#warmAt;
  }

  get fight() {
    return this.room instanceof Fight && !this.room.over ? this.room : undefined;
  }

  get top() {
    return this.popup ?? this.menu ?? this.overlays.at(-1) ?? (this.mapOpen ? map(this) : this.room);
  }

  /** An effect is a generator, a function, or a function that returns a generator. */
  begin(effect) {
    function* steps() {
      const result = typeof effect === 'function' ? effect() : effect;
      if (result?.next) yield* result;
    }
    this.#effects.push(steps());
  }

  #step() {
    const { done, value } = this.#effects[0].next();
    if (done) this.#effects.shift();
    if (done) this.dueToRestAt = this.#due;
    this.moment = done ? undefined : value;
    this.#due = Date.now() + this.beatMs;
  }

  /** Runs an effect to its end at once, to set a scene. */
  now(effect) {
    this.begin(effect);
    while (this.#effects.length > 0) this.#step();
    this.#warmAt = 0;
  }

  /** The first read after an `ok` shows the old state. */
  read() {
    const held = this.moment !== undefined && this.moment === this.holdAt;
    if (this.isMoving && !held && Date.now() >= this.#due) this.#step();
    const shown = this.top?.show() ?? { state_type: 'unknown', room_type: null };
    this.#lagging = false;
    if (shown.state_type === 'menu') return shown;
    return {
      ...shown,
      run: { act: 1, floor: this.floor, ascension: 0 },
      ...(this.top && { player: this.#showPlayer() }),
    };
  }

  act(body) {
    demand(body.action === 'menu_select' || !this.menu, 'No run in progress');
    demand(body.action === 'menu_select' || !this.popup, 'A popup is in the way');
    const potionActions = { use_potion: () => this.#usePotion(body), discard_potion: () => this.#discardPotion(body) };
    const action = { ...potionActions, ...this.top?.actions }[body.action];
    demand(action, `The screen for ${body.action} is not open`);
    const effect = action(body);
    this.#lagging = this.#effects.length === 0;
    this.begin(effect);
  }

  #showPlayer() {
    const potion = (id, slot) => {
      const { name, description, usage, target } = POTIONS[id];
      return {
        id,
        name,
        description,
        slot,
        can_use_in_combat: usage !== 'automatic',
        target_type: target,
        keywords: [],
      };
    };
    return {
      character: this.character,
      hp: this.hp,
      max_hp: 80,
      block: 0,
      gold: this.gold,
      status: [],
      relics: this.relics.map((id) => ({ id, ...RELICS[id], counter: null, keywords: [] })),
      potions: this.belt.flatMap((id, slot) => (id ? potion(id, slot) : [])),
      max_potion_slots: this.belt.length,
      ...this.fight?.showPlayer(),
    };
  }

  #discardPotion(body) {
    demand(itemAt(this.belt, body, 'slot'), `No potion in slot ${body.slot}`);
    return () => (this.belt[body.slot] = null);
  }

  #usePotion(body) {
    const consume = this.#discardPotion(body);
    const { usage, target, damage, heal = 0, offers } = POTIONS[this.belt[body.slot]];
    const { fight } = this;
    demand(usage !== 'automatic', 'Potion is automatic and cannot be manually used');
    demand(usage === 'any' || fight, `Potion '${POTIONS[this.belt[body.slot]].name}' can only be used in combat`);
    fight?.demandPlayPhase();
    const enemy = target === 'AnyEnemy' ? fight.target(body) : undefined;
    return () => {
      consume();
      this.heal(heal);
      if (offers) this.overlays.push(choose(this, ['BASH', 'POMMEL_STRIKE'], (card) => fight.hand.push(card)));
      return enemy && fight.hit(enemy, damage);
    };
  }

  heal(amount) {
    this.hp = Math.min(80, this.hp + amount);
  }

  /** With a full belt it fails without a word. */
  gainPotion(id) {
    const slot = this.belt.indexOf(null);
    if (slot >= 0) this.belt[slot] = id;
    return slot >= 0;
  }

  *embark(character = 'The Ironclad') {
    this.runs++;
    Object.assign(this, { character, hp: 80, gold: 99, floor: 0, position: NODES[0], overlays: [] });
    Object.assign(this, { menu: undefined, room: undefined, mapOpen: false });
    Object.assign(this, { relics: ['BURNING_BLOOD'], belt: [null, null], deck: STARTING_DECK.map(makeCard) });
    yield 'run starting';
    yield* this.enter('Ancient');
  }

  *enter(type, fight) {
    Object.assign(this, { floor: this.floor + 1, mapOpen: false, heading: undefined, overlays: [] });
    this.#warmAt = Date.now() + 2 * this.beatMs;
    const room = ROOMS[type === 'Unknown' ? ['Event', 'Event', 'FakeMerchant'][this.random(3)] : type];
    this.room = room ? room(this) : new Fight(this, type.toLowerCase(), fight);
    if (!room) yield* this.room.startTurn();
  }

  win(kind) {
    this.heal(6);
    if (kind === 'boss') return this.end();
    const loot = [
      { gold: 15 },
      { potion: this.shuffled(Object.keys(POTIONS))[0] },
      { cards: this.shuffled(LOOT).slice(0, 3) },
    ];
    this.overlays.push(rewards(this, kind === 'elite' ? [...loot, { relic: 'OLD_BOOT' }] : loot));
  }

  end() {
    this.room = gameOver(this);
  }
}
