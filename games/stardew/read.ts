import { GameError, type Oddity } from 'gamehost/pack';
import { isChest } from './items.ts';
import { greet } from './lease.ts';
import { ask, request, resultOf } from './mod.ts';
import type { Chest, Recipe, Response, Save, Shop, Snapshot } from './protocol.ts';
import { readable } from './shapes.ts';
import { stepsTo } from './tiles.ts';
import type { Ctx, Farm, State } from './types.ts';

const TRIES = 3;
const WORLD_CHANGED = ['PROTOCOL_MISMATCH', 'NO_SAVE_LOADED'];

export async function read(ctx: Ctx): Promise<State> {
  for (let tried = 0; tried < TRIES; tried++) {
    // Sent together, so that the mod answers them in one tick: only hello tells its pause menu from the player's.
    const odd: Oddity[] = [];
    const [hello, snapshot, recipes] = await Promise.all([
      greet(ctx, odd),
      request<Snapshot>(ctx, 'snapshot', { radius: ctx.settings.radius }),
      request<{ crafting: Recipe[] }>(ctx, 'recipes'),
    ]);
    if (hello.singlePlayer === false)
      throw new GameError('MULTIPLAYER', 'This is a multiplayer game. Ask the person to load a single-player save.');
    const world = `${hello.instanceId} ${hello.worldGeneration}`;
    const state = { world, modVersion: hello.modVersion, pause: hello.pause, odd };
    if (!(hello.saveLoaded ?? !snapshot.error)) return { ...state, saves: await savesOf(ctx, world, odd) };
    if (WORLD_CHANGED.includes(snapshot.error?.code ?? '')) continue;
    const seen = readable('snapshot', resultOf(snapshot), odd);
    const known = recipes.error ? [] : readable('recipes', recipes.result?.crafting, odd);
    return { ...state, farm: await lookAround(ctx, seen, known, odd) };
  }
  throw new GameError('GAME_BUSY', 'The game is changing between its title and a save. Observe again.');
}

export async function listSaves(ctx: Ctx, world: string, odd?: Oddity[]): Promise<Save[]> {
  const { entries } = await ask<{ entries: unknown }>(ctx, 'saves');
  ctx.live.saves = { world, entries };
  return readable('saves', entries, odd);
}

/** The game parses every save to list them, which it must not do at each poll while one is loading. */
async function savesOf(ctx: Ctx, world: string, odd: Oddity[]): Promise<Save[]> {
  return ctx.live.saves?.world === world ? readable('saves', ctx.live.saves.entries, odd) : listSaves(ctx, world, odd);
}

async function lookAround(ctx: Ctx, snapshot: Snapshot, recipes: Recipe[], odd: Oddity[]): Promise<Farm> {
  const inReach = snapshot.entities.filter(
    (entity) => isChest(entity) && stepsTo(snapshot.player.position, entity) <= 1,
  );
  const [shop, ...chests] = await Promise.all([
    snapshot.menu?.type === 'ShopMenu' ? request<Shop>(ctx, 'shop') : undefined,
    ...inReach.map(({ ref }) => request<Chest>(ctx, 'container', { target: ref, operation: 'list' })),
  ]);
  const [wares] = listed(shop).map((sent) => readable('shop', sent, odd));
  return { snapshot, recipes, shop: wares, chests: readable('chests', chests.flatMap(listed), odd) };
}

/** A chest that is open or locked cannot be listed, and that must not cost the whole view. */
function listed<Result>(response: Response<Result> | undefined): Result[] {
  return response?.status === 'succeeded' && response.result ? [response.result] : [];
}
