import { UNKNOWN, type Oddity } from 'gamehost/pack';

/** The mod's state, as far as the pack reads it. Text is in the player's language, and any of it can be null. */

export type Text = string | null | undefined;

export interface Described {
  name: Text;
  description: Text;
  keywords?: Described[];
}

export interface PileCard extends Described {
  cost: Text;
  star_cost?: Text;
}

export interface Card extends PileCard {
  id: string;
  index: number;
  type?: Text;
  rarity?: Text;
  is_upgraded?: boolean;
  is_selected?: boolean;
}

export interface HandCard extends Card {
  target_type: string;
  can_play?: boolean;
  unplayable_reason?: Text;
}

export interface Power extends Described {
  id: string;
  amount: number;
}

export interface Relic extends Described {
  id: string;
  counter?: number | null;
}

export interface OfferedRelic extends Relic {
  index: number;
  rarity?: Text;
}

export interface Potion extends Described {
  id: string;
  slot: number;
  can_use_in_combat?: boolean;
  target_type: string;
}

export interface Creature {
  hp: number;
  max_hp: number;
  block: number;
  status?: Power[];
}

export interface Intent {
  type: string;
  label?: Text;
  description?: Text;
}

export interface Enemy extends Creature {
  entity_id?: string;
  /** Text, if the mod left it out. */
  combat_id: number | string;
  name: Text;
  intents?: Intent[];
}

export interface Hero extends Creature {
  character: Text;
  gold: number;
  relics: Relic[];
  potions: Potion[];
  max_potion_slots: number;
  energy?: number;
  max_energy?: number;
  stars?: number;
  hand?: HandCard[];
  draw_pile_count?: number;
  discard_pile_count?: number;
  exhaust_pile_count?: number;
  draw_pile?: PileCard[];
  discard_pile?: PileCard[];
  exhaust_pile?: PileCard[];
  orbs?: (Described & { passive_val: number; evoke_val: number })[];
  orb_slots?: number;
  pets?: (Creature & { id: string; name: Text; alive?: boolean })[];
}

export interface Battle {
  round: number;
  turn: string;
  is_play_phase?: boolean;
  /** Only the patched mod has it. */
  ready_for_action?: boolean;
  enemies: Enemy[];
}

export interface Reward {
  index: number;
  type: string;
  description: Text;
  potion_id?: string;
  potion_name?: Text;
  potion_description?: Text;
}

export interface Room {
  col: number;
  row: number;
  type: string;
}

export interface ActMap {
  current_position?: Room | null;
  next_options: (Room & { index: number })[];
  nodes: (Room & { children: [number, number][] })[];
  boss?: { name?: Text } | null;
  bosses?: { name?: Text }[];
}

export interface EventOption {
  index: number;
  title: Text;
  description: Text;
  is_locked: boolean;
  is_proceed?: boolean;
  was_chosen?: boolean;
  relic_name?: Text;
  relic_description?: Text;
  keywords?: Described[];
}

type Ware = 'card' | 'relic' | 'potion';

export interface ShopItem extends Partial<Record<`${Ware}_${'id' | 'name' | 'description'}`, Text>> {
  index: number;
  category: string;
  price: number;
  is_stocked?: boolean;
  can_afford?: boolean;
  on_sale?: boolean;
  card_type?: Text;
  card_cost?: Text;
  card_star_cost?: Text;
  card_rarity?: Text;
  keywords?: Described[];
}

export interface Shop {
  items?: ShopItem[];
  error?: Text;
}

interface Selection {
  prompt?: Text;
  preview_showing?: boolean;
  preview_cards?: Card[];
  can_confirm?: boolean;
  can_cancel?: boolean;
}

export interface CardSelect extends Selection {
  screen_type: string;
  cards: Card[];
  /** Only the patched mod has it. */
  selection_observable?: boolean;
}

export interface Sphere {
  instructions_title?: Text;
  instructions_description?: Text;
  grid_width: number;
  grid_height: number;
  cells: { x: number; y: number; is_hidden?: boolean; item_type?: Text; is_good?: boolean }[];
  clickable_cells: { x: number; y: number }[];
  revealed_items?: { item_type: string; x: number; y: number; width: number; height: number; is_good?: boolean }[];
  tool: string;
  can_use_big_tool?: boolean;
  can_use_small_tool?: boolean;
  divinations_left_text?: Text;
  can_proceed?: boolean;
}

export interface Character {
  id: string;
  name: Text;
  locked: boolean;
  hp: number;
  gold: number;
  energy: number;
  description?: Text;
  starting_relics?: Described[];
  starting_deck?: string[];
}

export type MenuOption = string | { name: string; enabled: boolean };

/** Each screen's details, under the key that is named after its `state_type`. */
export interface Blocks {
  hand_select: Selection & { cards: Card[]; selected_cards?: { name: Text }[] };
  rewards: { items: Reward[]; can_proceed?: boolean };
  card_reward: { cards: Card[]; can_skip?: boolean };
  map: ActMap;
  event: { event_name: Text; in_dialogue: boolean; body?: Text; options: EventOption[] };
  rest_site: { options: (Described & { index: number; id: string; is_enabled?: boolean })[]; can_proceed?: boolean };
  shop: Shop;
  fake_merchant: { event_name: Text; message?: Text; started_fight?: boolean; shop?: Shop };
  treasure: { message?: Text; relics?: OfferedRelic[]; can_proceed?: boolean };
  card_select: CardSelect;
  bundle_select: Selection & { bundles: { index: number; cards: Card[] }[] };
  relic_select: { prompt?: Text; relics: OfferedRelic[]; can_skip?: boolean };
  crystal_sphere: Sphere;
  game_over: { message?: Text; options: MenuOption[] };
  overlay: { screen_type?: Text };
}

export interface Game extends Partial<Blocks> {
  state_type: string;
  run?: { act: number; floor: number; ascension: number };
  player?: Hero;
  battle?: Battle;
  message?: Text;
  menu_screen?: string;
  body?: Text;
  options?: MenuOption[];
  blocked_options?: { name: string; reason?: Text }[];
  characters?: Character[];
  /** Added by the pack, if the state has faults. */
  odd?: Oddity[];
}

export function isFight({ state_type }: Game): boolean {
  return ['monster', 'elite', 'boss'].includes(state_type);
}

/** What the pack remembers of a run rests on these. */
export function isPlaced({ run, player, battle }: Game): boolean {
  return ![run?.act, run?.floor, player?.character, player?.hp, player?.gold, battle?.round].includes(UNKNOWN);
}

export function shopOf(game: Game): Shop | undefined {
  return game.shop ?? game.fake_merchant?.shop;
}

export function beltIsFull({ player }: Game): boolean {
  return player !== undefined && player.potions.length >= player.max_potion_slots;
}

/** Every card of the fight that is in the hand or on a pile. One that is being played is in neither. */
export function cardsInFight({ player }: Game): PileCard[] {
  return [player?.hand, player?.draw_pile, player?.discard_pile, player?.exhaust_pile].flatMap((pile) => pile ?? []);
}

/** These change with no action, or (from forks of the mod) give away the draw order. */
const NOT_COMPARED = /^(preview_cards|is_hovered|is_highlighted|action_running|action_queue_empty|.*_ordered)$/;

export function fingerprint(part: unknown): string {
  return JSON.stringify(part ?? null, (key, value: unknown) => (NOT_COMPARED.test(key) ? undefined : value));
}
