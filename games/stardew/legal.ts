import type { Legal, View } from 'gamehost/pack';
import { heldItem, isChest, isForUse, purposeOf } from './items.ts';
import { isClosable, openMenu, optionsOf } from './menu.ts';
import type { Call } from './plugin.js';
import type { Chest, Entity, Item, Snapshot } from './protocol.ts';
import { DIRECTIONS, isGround, stepsTo, tileText } from './tiles.ts';
import type { Farm, State } from './types.ts';

/**
 * Entries with arguments are the ones that the snapshot shows will work. Beside them an action has an open entry
 * where only the game can tell (a far path, what is edible), so that the agent gets the game's own reason.
 */

type Action = Call['action'];
type Choices = Pick<View<Action>, 'legal' | 'legalText'>;
type Args = Record<string, unknown>;

const TOOL_ENERGY = 2;
const CAST_ENERGY = 8;
const CAST_TILES = 6;
const DEFAULT_MIN_HEALTH = 30;
/** Vegetables, fruit, fish and forage: the bin takes them all. */
const PRODUCE = [-75, -79, -4, -81];
const COOKED = -7;
const WORN_AS: Record<string, string> = { '(H)': 'hat', '(B)': 'boots', '(P)': 'pants', '(S)': 'shirt' };

export const WAIT: Legal<Action> = { action: 'wait', basis: null };

const MODES: Legal<Action>[] = ['step', 'realtime'].map((mode) => ({ action: 'mode', args: { mode }, basis: null }));

function offer(action: Action, sure: Args[]): Legal<Action>[] {
  return [...sure.map((args) => ({ action, args })), { action }];
}

const targetOf = ({ tile }: Entity) => ({ target: tileText(tile) });

export function menuChoices(state: State, { snapshot, shop }: Farm): Choices {
  const menu = openMenu(state);
  const options = optionsOf(menu);
  const legal: Legal<Action>[] = options.map(({ key }) => ({ action: 'menu', args: { target: key } }));
  const holdsGift = menu?.type === 'LetterViewerMenu' && options.some(({ key }) => key.startsWith('take '));
  if (menu && isClosable(menu) && !holdsGift) legal.push({ action: 'closemenu' });
  if (shop && !(shop.currencyId > 0)) {
    const inStock = shop.items.filter(({ price, stock }) => price >= 0 && price <= shop.affordable && stock !== 0);
    const itemIds = new Set(hasFreeSlot(snapshot) ? inStock.map(({ itemId }) => itemId) : []);
    legal.push(
      ...offer(
        'buy',
        [...itemIds].map((itemId) => ({ itemId, count: 1 })),
      ),
    );
  }
  return { legal, legalText: { buy: 'itemId count' } };
}

export function worldChoices(farm: Farm, world: string): Choices {
  const { snapshot } = farm;
  const { inventory, entities, player } = snapshot;
  const near = entities.filter((entity) => stepsTo(player.position, entity) <= 1);
  const slots = (suits: (item: Item) => unknown) => inventory.filter(suits).map(({ slot }) => ({ slot }));
  const atBin = near.some(({ kind }) => kind === 'shippingBin');
  const shippable = slots(({ category = 0 }) => atBin && PRODUCE.includes(category));
  const craftable = farm.recipes.filter((recipe) => recipe.craftable > 0 && hasFreeSlot(snapshot));
  const uses = near.filter((entity) => isGround(entity) && suitsHeldItem(snapshot, entity)).map(targetOf);
  const legal: Legal<Action>[] = [
    ...offer('move', walks(snapshot)),
    ...offer('select', slots(Boolean)),
    ...(isForUse(purposeOf(heldItem(snapshot))) ? offer('use', uses) : []),
    ...offer('interact', near.filter((entity) => answersToButton(snapshot, entity)).map(targetOf)),
    ...offer('place', []),
    ...offer(
      'eat',
      slots(({ category }) => category === COOKED && player.energy < player.maxEnergy),
    ),
    ...offer('equip', inventory.flatMap(wearing)),
    ...offer(
      'craft',
      craftable.map(({ recipe }) => ({ recipe, count: 1 })),
    ),
    ...(snapshot.shipping
      ? offer(
          'ship',
          shippable.map((args) => ({ ...args, count: 1 })),
        )
      : []),
    ...(entities.some(isChest)
      ? offer(
          'container',
          farm.chests.flatMap((chest) => transfers(snapshot, chest)),
        )
      : []),
    ...casts(snapshot),
    ...fights(snapshot, world),
    { action: 'pause', basis: null },
    ...MODES,
    WAIT,
  ];
  const listed = (action: Action, name: string) => {
    const values = legal.flatMap((entry) => (entry.action === action && entry.args ? [entry.args[name]] : []));
    return values.length > 0 ? `${name}=${values.join('|')}` : name;
  };
  const legalText = {
    move: 'x y | near',
    select: 'slot',
    use: listed('use', 'target'),
    interact: listed('interact', 'target'),
    place: 'target slot',
    eat: 'slot',
    equip: 'slot kind',
    craft: `${listed('craft', 'recipe')} count`,
    ship: 'slot count',
    container: 'target operation slot count',
    fish: listed('fish', 'target'),
    combat: listed('combat', 'target'),
  };
  return { legal, legalText };
}

function hasFreeSlot({ inventory, player }: Snapshot): boolean {
  return inventory.length < player.maxItems;
}

/** The open tiles next to the farmer, and an exit that is one step away. */
function walks({ entities, navigation, player }: Snapshot): Args[] {
  const oneStep = (entity: Entity) => stepsTo(player.position, entity) === 1;
  const around = entities.filter(oneStep);
  const isOpen = ({ tile }: Entity) => around.every((other) => other.passable || stepsTo(tile, other) > 0);
  const open = around.filter((entity) => isGround(entity) && isOpen(entity));
  return [...open, ...navigation.exits.filter(oneStep)].map(({ tile }) => ({ ...tile }));
}

function suitsHeldItem(snapshot: Snapshot, entity: Entity): boolean {
  const held = heldItem(snapshot);
  const purpose = purposeOf(held);
  const { water = 0, waterCapacity = 0 } = held ?? {};
  if (purpose === 'Seeds') return entity.kind === 'soil' && !entity.cropState;
  if (purpose === 'WateringCan' && entity.refillable) return water < waterCapacity;
  if (snapshot.player.energy < TOOL_ENERGY) return false;
  if (purpose === 'WateringCan') return water > 0 && entity.tilled === true && !entity.watered;
  if (purpose === 'Hoe') return Boolean(entity.artifactSpot || (entity.diggable && entity.passable));
  return purpose === 'Axe' && entity.kind === 'terrain' && typeof entity.health === 'number';
}

function answersToButton(snapshot: Snapshot, { kind, unread = 0, action = '', cropState, tile }: Entity): boolean {
  if (cropState)
    return cropState.readyToHarvest === true && cropState.harvestMethod !== 'Scythe' && hasFreeSlot(snapshot);
  if (action.startsWith('Buy ')) return snapshot.player.position.y === tile.y + 1;
  return kind === 'door' || unread > 0;
}

function wearing({ slot, itemId }: Item): Args[] {
  const kind = WORN_AS[itemId.slice(0, 3)];
  return kind ? [{ slot, kind }] : [];
}

function transfers(snapshot: Snapshot, { tile, items, capacity }: Chest): Args[] {
  const each = (operation: string, from: Item[]) =>
    from.map(({ slot }) => ({ target: tileText(tile), operation, slot, count: 1 }));
  return [
    ...each('deposit', items.length < capacity ? snapshot.inventory : []),
    ...each('withdraw', hasFreeSlot(snapshot) ? items : []),
  ];
}

/** With no target the cast goes straight ahead, so the open entry is there only when water is. */
function casts(snapshot: Snapshot): Legal<Action>[] {
  const { position, facingDirection, energy } = snapshot.player;
  if (purposeOf(heldItem(snapshot)) !== 'FishingRod' || energy < CAST_ENERGY) return [];
  const inLine = snapshot.entities.filter((entity) => {
    const steps = stepsTo(position, entity);
    const isStraight = entity.tile.x === position.x || entity.tile.y === position.y;
    return entity.fishable && isStraight && steps >= 1 && steps <= CAST_TILES;
  });
  const facing = DIRECTIONS[facingDirection] ?? { x: 0, y: 0 };
  const ahead = [1, 2, 3, 4].map((steps) => ({ x: position.x + facing.x * steps, y: position.y + facing.y * steps }));
  const facesWater = inLine.some((entity) => ahead.some((tile) => stepsTo(tile, entity) === 0));
  return offer('fish', inLine.map(targetOf)).filter(({ args }) => args ?? facesWater);
}

/** Being hit moves the farmer, so a fight rests only on the map and the weapon. */
function fights(snapshot: Snapshot, world: string): Legal<Action>[] {
  const { entities, player, location } = snapshot;
  const monsters = entities.filter(({ kind }) => kind === 'monster');
  if (purposeOf(heldItem(snapshot)) !== 'MeleeWeapon' || monsters.length === 0) return [];
  const inReach = monsters.filter((monster) => stepsTo(player.position, monster) <= 1);
  const sure = player.health > DEFAULT_MIN_HEALTH ? inReach.map(targetOf) : [];
  return offer('combat', sure).map((entry) => ({ ...entry, basis: [world, location, player.selectedSlot] }));
}
