import { isFight, type Game } from './state.ts';

/** The fields without which the pack would show or send something wrong. A name that ends in `?` may be absent. */
type Shape = 'number' | 'string' | 'boolean' | [Shape] | 'list' | { [field: string]: Shape };

const CREATURE = { hp: 'number', max_hp: 'number', block: 'number', status: [{ amount: 'number' }] } satisfies Shape;
const CARD = { id: 'string', index: 'number', cost: 'string', 'keywords?': [{}] } satisfies Shape;
const RELICS: Shape = [{ id: 'string', index: 'number' }];
const ROOM = { col: 'number', row: 'number', type: 'string' } satisfies Shape;
const WARES: Shape = [
  { index: 'number', category: 'string', price: 'number', is_stocked: 'boolean', can_afford: 'boolean' },
];
const CELL = { x: 'number', y: 'number' } satisfies Shape;

const IN_RUN = {
  run: { act: 'number', floor: 'number' },
  player: {
    ...CREATURE,
    gold: 'number',
    relics: [{ id: 'string' }],
    potions: [{ id: 'string', slot: 'number', can_use_in_combat: 'boolean', target_type: 'string' }],
    max_potion_slots: 'number',
  },
} satisfies Shape;

const FIGHTER: Shape = {
  energy: 'number',
  max_energy: 'number',
  hand: [{ ...CARD, target_type: 'string', can_play: 'boolean' }],
  draw_pile_count: 'number',
  discard_pile_count: 'number',
  exhaust_pile_count: 'number',
  draw_pile: [{}],
  discard_pile: [{}],
  exhaust_pile: [{}],
};

const IN_BATTLE: Shape = {
  battle: {
    round: 'number',
    turn: 'string',
    is_play_phase: 'boolean',
    enemies: [{ ...CREATURE, combat_id: 'number', 'intents?': [{ type: 'string' }] }],
  },
  player: FIGHTER,
};

const BLOCKS = new Map(
  Object.entries<Shape>({
    hand_select: { cards: [CARD], 'selected_cards?': [{}], can_confirm: 'boolean' },
    rewards: { items: [{ index: 'number', type: 'string' }], can_proceed: 'boolean' },
    card_reward: { cards: [CARD], can_skip: 'boolean' },
    map: { next_options: [{ ...ROOM, index: 'number' }], nodes: [{ ...ROOM, children: ['list'] }] },
    event: { in_dialogue: 'boolean', options: [{ index: 'number', is_locked: 'boolean' }] },
    rest_site: { options: [{ index: 'number', id: 'string', is_enabled: 'boolean' }], can_proceed: 'boolean' },
    shop: { items: WARES },
    fake_merchant: { 'shop?': { 'items?': WARES } },
    treasure: { 'relics?': RELICS },
    card_select: {
      screen_type: 'string',
      cards: [CARD],
      'preview_cards?': [{}],
      can_confirm: 'boolean',
      can_cancel: 'boolean',
    },
    bundle_select: {
      bundles: [{ index: 'number', cards: [CARD] }],
      'preview_cards?': [{}],
      can_confirm: 'boolean',
      can_cancel: 'boolean',
    },
    relic_select: { relics: RELICS, can_skip: 'boolean' },
    crystal_sphere: {
      grid_width: 'number',
      grid_height: 'number',
      cells: [{ ...CELL, is_hidden: 'boolean' }],
      clickable_cells: [CELL],
      'revealed_items?': [{ ...CELL, item_type: 'string', width: 'number', height: 'number' }],
      tool: 'string',
      can_proceed: 'boolean',
    },
    game_over: { options: 'list' },
  }),
);

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function gaps(value: unknown, shape: Shape, path: string): string[] {
  if (shape === 'list') return Array.isArray(value) ? [] : [path];
  if (typeof shape === 'string') return typeof value === shape ? [] : [path];
  if (Array.isArray(shape))
    return Array.isArray(value) ? value.flatMap((item) => gaps(item, shape[0], `${path}[]`)) : [path];
  if (!isRecord(value)) return [path];
  return Object.entries(shape).flatMap(([field, inner]) => {
    const name = field.replace('?', '');
    return name !== field && value[name] == null ? [] : gaps(value[name], inner, path ? `${path}.${name}` : name);
  });
}

function shapesOf(game: Game): Shape[] {
  const { state_type: screen, battle, shop } = game;
  if (screen === 'menu') return [{ menu_screen: 'string', 'options?': 'list', 'characters?': [{ id: 'string' }] }];
  const block = BLOCKS.get(screen);
  const shapes: Shape[] = [{ state_type: 'string' }];
  if (game.player || isFight(game) || (block && screen !== 'game_over')) shapes.push(IN_RUN);
  if (game.player?.hand) shapes.push({ player: FIGHTER });
  if (block && !shop?.error) shapes.push({ [screen]: block });
  if (battle) shapes.push(IN_BATTLE);
  return shapes;
}

export function missingFields(game: Game): string[] {
  return [...new Set(shapesOf(game).flatMap((shape) => gaps(game, shape, '')))];
}

/** Builds of spring 2026 had another name for the rewards, and kept the player inside each screen's block. */
export function hasOldShape(game: Game): boolean {
  const nestsPlayer = Object.values(game).some((block) => isRecord(block) && isRecord(block.player));
  return game.state_type === 'combat_rewards' || (!game.player && nestsPlayer);
}
