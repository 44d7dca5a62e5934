/** The stand-in's few cards, potions and rooms. It is a stand-in for the mod's behaviour, not for the game's balance. */

const attack = (name, cost, damage, more = {}) => ({ name, cost, damage, type: 'Attack', target: 'AnyEnemy', ...more });
const skill = (name, cost, more) => ({ name, cost, type: 'Skill', target: 'Self', ...more });

export const CARDS = {
  STRIKE_IRONCLAD: attack('Strike', 1, 6),
  DEFEND_IRONCLAD: skill('Defend', 1, { block: 5 }),
  BASH: attack('Bash', 2, 8, { vulnerable: 2, also: 'Apply 2 Vulnerable.' }),
  POMMEL_STRIKE: attack('Pommel Strike', 1, 9, { draws: 1, also: 'Draw 1 card.' }),
  COLLISION_COURSE: attack('Collision Course', 0, 11, { makes: 'DEBRIS', also: 'Add a Debris into your Hand.' }),
  ARMAMENTS: skill('Armaments', 1, { block: 5, upgrades: true, also: 'Upgrade a card in your Hand.' }),
  INFLAME: skill('Inflame', 1, { type: 'Power', strength: 2, also: 'Gain 2 Strength.' }),
  LEND_A_HAND: skill('Lend a Hand', 0, { target: 'AnyAlly', block: 2 }),
  DEBRIS: skill('Debris', 0, { type: 'Status', target: 'None', unplayable: true, also: 'Unplayable.' }),
};

export const STARTING_DECK = [...Array(5).fill('STRIKE_IRONCLAD'), ...Array(4).fill('DEFEND_IRONCLAD'), 'BASH'];
export const LOOT = ['POMMEL_STRIKE', 'COLLISION_COURSE', 'ARMAMENTS', 'INFLAME', 'LEND_A_HAND'];

export const POTIONS = {
  FIRE_POTION: { name: 'Fire Potion', description: 'Deal 20 damage.', usage: 'combat', target: 'AnyEnemy', damage: 20 },
  BLOOD_POTION: { name: 'Blood Potion', description: 'Heal 16 HP.', usage: 'any', target: 'AnyPlayer', heal: 16 },
  ATTACK_POTION: {
    name: 'Attack Potion',
    description: 'Choose an Attack.',
    usage: 'combat',
    target: 'Self',
    offers: true,
  },
  FAIRY_IN_A_BOTTLE: { name: 'Fairy in a Bottle', description: 'Works by itself.', usage: 'automatic', target: 'Self' },
};

export const RELICS = {
  BURNING_BLOOD: { name: 'Burning Blood', description: 'At the end of combat, heal 6 HP.' },
  GOLDEN_PEARL: { name: 'Golden Pearl', description: 'Upon pickup, gain 150 Gold.' },
  OLD_BOOT: { name: 'Old Boot', description: 'Does something in fights.' },
};

export const ENEMIES = {
  monster: [
    { id: 'TOADPOLE', hp: 12, attack: '3' },
    { id: 'TOADPOLE', hp: 14, attack: '2x2' },
  ],
  elite: [{ id: 'EFFIGY', hp: 30, attack: '8' }],
  boss: [{ id: 'BEAST', hp: 45, attack: '11' }],
};

const ROWS = [
  ['Ancient'],
  ['Monster', 'Monster'],
  ['Unknown', 'Shop'],
  ['Unknown', 'Elite'],
  ['Treasure'],
  ['Unknown', 'RestSite'],
  ['Boss'],
];

const columnOf = (place) => 1 + 2 * place;

export const NODES = ROWS.flatMap((types, row) =>
  types.map((type, place) => ({
    col: columnOf(place),
    row,
    type,
    children: (ROWS[row + 1] ?? []).map((_, next) => [columnOf(next), row + 1]),
  })),
);

/** `BASH+` is an upgraded Bash. `bonus` stands for an enchantment, which changes the text and not the id. */
export function makeCard(spec) {
  if (typeof spec !== 'string') return { ...makeCard(spec.id), bonus: spec.bonus };
  return { id: spec.replace('+', ''), upgraded: spec.endsWith('+'), bonus: 0 };
}

export function numbersOf(card, strength = 0) {
  const { damage, block } = CARDS[card.id];
  const extra = (card.upgraded ? 3 : 0) + card.bonus;
  return { damage: damage && damage + extra + strength, block: block && block + extra };
}

export function showCard(card, index, strength = 0) {
  const { name, type, cost, also } = CARDS[card.id];
  const { damage, block } = numbersOf(card, strength);
  return {
    id: card.id,
    name: card.upgraded ? `${name}+` : name,
    type,
    cost: String(cost),
    star_cost: null,
    description: [damage && `Deal ${damage} damage.`, block && `Gain ${block} Block.`, also].filter(Boolean).join(' '),
    rarity: 'Common',
    is_upgraded: card.upgraded,
    keywords: block ? [{ name: 'Block', description: 'Soaks up damage for a turn.' }] : [],
    index,
  };
}

export const showCards = (cards) => cards.map((card, index) => showCard(card, index));
export const showRelic = (id, index) => ({ index, id, ...RELICS[id], rarity: 'Common', keywords: [] });

/** The mod's `status: "error"`: nothing happened. */
export class Refusal extends Error {}

export function demand(holds, refusal) {
  if (!holds) throw new Refusal(refusal);
}

/** A parameter of the wrong JSON type is an exception in the mod, not a refusal. */
export function parameter(body, name, type = 'number') {
  demand(name in body, `Missing '${name}'`);
  if (typeof body[name] !== type) throw new TypeError(`The requested operation requires an element of type '${type}'`);
  return body[name];
}

export function itemAt(items, body, name = 'index') {
  const index = parameter(body, name);
  demand(index in items, `${name} ${index} out of range`);
  return items[index];
}
