import { isObject, mend, UNKNOWN, type Oddity, type Shape } from 'gamehost/pack';
import { isFight, type Game } from './state.ts';

/** The fields that the pack reads. Without a vital one outside any list, the mod does not fit the game. */

const KEYWORDS = { 'keywords?': [{ 'name?': 'string', 'description?': 'string' }] } satisfies Shape;
const NAMED = { id: 'string', name: 'string', description: 'string', ...KEYWORDS } satisfies Shape;
const POWER: Shape = { id: 'string', amount: 'number', ...KEYWORDS };
const CREATURE = { hp: 'number', max_hp: 'number', block: 'number', status: [POWER] } satisfies Shape;
const CARD = { ...NAMED, 'index!': 'number', cost: 'string' } satisfies Shape;
const PILE: Shape = [{ name: 'string' }];
const RELICS: Shape = [{ ...NAMED, 'index!': 'number' }];
const ROOM = { 'col!': 'number', row: 'number', type: 'string' } satisfies Shape;
const WARES: Shape = [
  {
    'index!': 'number',
    category: 'string',
    price: 'number',
    is_stocked: 'boolean',
    can_afford: 'boolean',
    ...KEYWORDS,
  },
];
const CELL = { 'x!': 'number', 'y!': 'number' } satisfies Shape;
const SELECTION = { 'preview_cards?': PILE, can_confirm: 'boolean', can_cancel: 'boolean' } satisfies Shape;

const HERO = {
  ...CREATURE,
  character: 'string',
  gold: 'number',
  relics: [NAMED],
  potions: [{ ...NAMED, 'slot!': 'number', can_use_in_combat: 'boolean', target_type: 'string' }],
  max_potion_slots: 'number',
  'stars?': 'number',
  'orbs?': [{ name: 'string', passive_val: 'number', evoke_val: 'number', ...KEYWORDS }],
  'pets?': [{ ...CREATURE, name: 'string', alive: 'boolean' }],
} satisfies Shape;

const FIGHTER: Shape = {
  ...HERO,
  energy: 'number',
  max_energy: 'number',
  'hand!': [{ ...CARD, target_type: 'string', can_play: 'boolean' }],
  draw_pile_count: 'number',
  discard_pile_count: 'number',
  exhaust_pile_count: 'number',
  draw_pile: PILE,
  discard_pile: PILE,
  exhaust_pile: PILE,
};

const BATTLE: Shape = {
  round: 'number',
  turn: 'string',
  is_play_phase: 'boolean',
  'enemies!': [
    { ...CREATURE, name: 'string', combat_id: 'number', 'intents?': [{ type: 'string', 'label?': 'string' }] },
  ],
};

const MENU: Shape = {
  menu_screen: 'string',
  'options?': ['any'],
  'blocked_options?': [{ name: 'string', reason: 'string' }],
  'characters?': [{ 'id!': 'string', 'starting_relics?': [{}], 'starting_deck?': ['string'] }],
};

const BLOCKS = new Map(
  Object.entries<Shape>({
    hand_select: { cards: [CARD], 'selected_cards?': PILE, can_confirm: 'boolean' },
    rewards: { items: [{ 'index!': 'number', type: 'string' }], can_proceed: 'boolean' },
    card_reward: { cards: [CARD], can_skip: 'boolean' },
    map: {
      next_options: [{ ...ROOM, 'index!': 'number' }],
      nodes: [{ 'col!': 'number', 'row!': 'number', type: 'string', children: [['number']] }],
      'bosses?': [{}],
    },
    event: { in_dialogue: 'boolean', options: [{ 'index!': 'number', is_locked: 'boolean', ...KEYWORDS }] },
    rest_site: { options: [{ 'index!': 'number', id: 'string', is_enabled: 'boolean' }], can_proceed: 'boolean' },
    shop: { items: WARES },
    fake_merchant: { 'shop?': { 'items?': WARES } },
    treasure: { 'relics?': RELICS },
    card_select: { ...SELECTION, screen_type: 'string', cards: [CARD] },
    bundle_select: { ...SELECTION, bundles: [{ 'index!': 'number', cards: [CARD] }] },
    relic_select: { relics: RELICS, can_skip: 'boolean' },
    crystal_sphere: {
      cells: [{ ...CELL, is_hidden: 'boolean' }],
      clickable_cells: [CELL],
      'revealed_items?': [{ ...CELL, item_type: 'string', width: 'number', height: 'number', is_good: 'boolean' }],
      tool: 'string',
      can_proceed: 'boolean',
    },
    game_over: { options: ['any'] },
  }),
);

function shapeOf(game: Game): Shape {
  const { state_type: screen, player, battle, shop } = game;
  if (screen === 'menu') return MENU;
  const block = BLOCKS.get(screen);
  const isInRun = Boolean(player ?? isFight(game)) || (block !== undefined && screen !== 'game_over');
  return {
    'state_type!': 'string',
    ...(isInRun && { run: { act: 'number', floor: 'number', ascension: 'number' } }),
    [isInRun ? 'player!' : 'player?']: (player?.hand ?? battle) ? FIGHTER : HERO,
    ...(block && !shop?.error && { [`${screen}!`]: block }),
    [battle ? 'battle!' : 'battle?']: BATTLE,
  };
}

/** The state with its faults in `odd`. There is no game if a whole part of it is missing. */
export function mendGame(sent: Game): { game?: Game; odd: Oddity[] } {
  const { value: game, odd } = mend<Game>(sent, shapeOf(sent));
  if (!game || odd.length === 0) return { game, odd };
  // The mod takes either id as a target.
  for (const [place, enemy] of (game.battle?.enemies ?? []).entries())
    if (enemy.combat_id === UNKNOWN) enemy.combat_id = enemy.entity_id ?? `${UNKNOWN}${place + 1}`;
  return { game: { ...game, odd }, odd };
}

/** Builds of spring 2026 had another name for the rewards, and kept the player inside each screen's block. */
export function hasOldShape(game: Game): boolean {
  const nestsPlayer = Object.values(game).some((block) => isObject(block) && isObject(block.player));
  return game.state_type === 'combat_rewards' || (!game.player && nestsPlayer);
}
