import { demand } from './arguments.ts';
import { acted, give, held, isFree, MS_PER_TICK, STEPS, ticks } from './farmer.ts';
import { WHEN_READY } from './ready-actions.ts';
import { distance, stack } from './world.ts';

/** The mod's writes. Each is a generator that yields once a tick; `game` has the world and the references. */

/** What these check before their first `yield` is refused as `failed`. */
const AT_ONCE = {
  *menu(game, { target }) {
    const { option } = game.resolve(target, true);
    yield* ticks(3);
    if (option.choose) yield* option.choose() ?? [];
    else game.world.menu = null;
    return acted(game);
  },

  *closemenu(game) {
    yield;
    const { menu } = game.world;
    demand(!menu || /^(Game|Shop|LetterViewer|ItemGrab)Menu$/.test(menu.type), 'UNSUPPORTED');
    game.world.menu = null;
    return acted(game, Boolean(menu));
  },

  *pause(game) {
    yield;
    demand(game.tryPause(), 'PAUSE_BLOCKED');
    return acted(game);
  },

  *wait(game, { milliseconds }) {
    yield* ticks(milliseconds / MS_PER_TICK);
    return acted(game, false);
  },

  *buy({ world, snapshot }, { itemId, count }) {
    const { menu, money: moneyBefore } = world;
    demand(menu?.type === 'ShopMenu', 'MENU_MISMATCH');
    const offer = world.stock.find((candidate) => candidate.itemId === itemId);
    demand(offer, 'NOT_FOUND');
    yield* ticks(35);
    let bought = 0;
    for (; bought < count; bought++) {
      demand(world.menu === menu, 'MENU_MISMATCH');
      if (offer.stock === 0 || world.money < offer.price || !give(world, stack(itemId))) break;
      world.money -= offer.price;
      if (offer.stock < 2 ** 31 - 1) offer.stock--;
      yield* ticks(5);
    }
    demand(bought > 0, 'INSUFFICIENT_RESOURCE');
    const money = { moneyBefore, moneyAfter: world.money, spent: moneyBefore - world.money };
    return {
      kind: 'buy',
      itemId,
      requested: count,
      bought,
      ...money,
      inventoryDelta: bought,
      verified: true,
      snapshot: snapshot(),
    };
  },

  *fish({ world, resolve, snapshot }, { target, milliseconds = 45_000 }) {
    demand(isFree(world), 'BUSY');
    demand(held(world)?.itemId === '(T)BambooPole');
    demand(world.energy >= 8, 'INSUFFICIENT_RESOURCE');
    const { at, map } = world;
    const ahead = [1, 2, 3, 4].map((far) => ({
      x: at.x + STEPS[world.facing].x * far,
      y: at.y + STEPS[world.facing].y * far,
    }));
    const tile = target ? resolve(target).tile : ahead.find(map.isWater);
    demand(tile && map.isWater(tile));
    demand((tile.x === at.x) !== (tile.y === at.y) && distance(tile, at) <= 6, 'OUT_OF_REACH');
    world.energy -= 8;
    yield* ticks(Math.min(milliseconds, 6_000) / MS_PER_TICK);
    const caught = milliseconds >= 6_000 && give(world, stack('(O)145'));
    const ending = caught
      ? { outcome: 'completed', reason: 'inventory_verified' }
      : { outcome: 'partial', reason: 'budget_exhausted' };
    const inventoryDelta = caught ? [{ item: '(O)145:0', count: 1 }] : [];
    return { kind: 'action', command: 'fish', ...ending, changed: caught, inventoryDelta, snapshot: snapshot() };
  },
};

export function* perform(game, { command, args }) {
  if (AT_ONCE[command]) return yield* AT_ONCE[command](game, args);
  yield;
  for (let waited = 0; !isFree(game.world); waited += MS_PER_TICK) {
    demand(!game.world.menu && !game.world.event && waited < 2_000, 'BUSY');
    yield;
  }
  return yield* WHEN_READY[command](game, args);
}
