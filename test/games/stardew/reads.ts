import { demand } from './arguments.ts';
import { chestAt } from './farmer.ts';
import { controlOf, cropOf } from './snapshot.ts';
import { amountOf, isWalkable, ITEMS, keyOf, RECIPES } from './world.ts';

export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export const READS = {
  snapshot: (game, { radius }) => game.snapshot(radius),
  container: (game, { target }) => chestAt(game, target).list(),
  screenshot: () => ({ kind: 'screenshot', mimeType: 'image/png', base64: PIXEL }),
  shop({ world: { menu, stock, money } }) {
    demand(menu?.type === 'ShopMenu');
    const items = stock.map((offer, index) => ({ index, ...offer, name: ITEMS[offer.itemId].name }));
    return { mode: 'game', kind: 'shop', shopId: 'SeedShop', currencyId: 0, money, affordable: money, items };
  },
  recipes({ world }) {
    const available = amountOf(world.bag, '(O)388');
    const crafting = Object.entries(RECIPES).map(([recipe, { output, wood }]) => ({
      recipe,
      name: recipe,
      output,
      producedPerCraft: 1,
      craftable: Math.floor(available / wood),
      ingredients: [{ itemOrCategory: '388', count: wood, available }],
    }));
    return { kind: 'recipes', cookingSupported: false, crafting };
  },
  inspect({ world, resolve }, { target }) {
    const { kind, tile, action = null, object, tree, character } = resolve(target);
    const { crop } = world.map.soil.get(keyOf(tile)) ?? {};
    return {
      kind: 'inspect',
      target,
      entityKind: character ? 'npc' : kind,
      tile,
      action,
      passable: isWalkable(world.map, tile),
      fishable: world.map.isWater(tile),
      building: null,
      world: null,
      crop: crop ? cropOf(crop) : null,
      tree: tree ? { health: tree.health, growthStage: 5, stump: false } : null,
      item: object ? { itemId: object.itemId, displayName: object.name, stack: 1, quality: 0, category: 0 } : null,
      monster: character?.health ? { health: character.health, maxHealth: 24, damageToFarmer: 5 } : null,
      control: controlOf(world),
    };
  },
};
