import { GameError, UNKNOWN } from 'gamehost/pack';
import { nameOfId, ORE_NODES } from './items.ts';
import type { Crop, Entity, Snapshot } from './protocol.ts';
import { isGround, nearestFirst, parseTile, stepsTo } from './tiles.ts';

const LABEL_CHARS = 40;

export function cropStage({ cropState: crop, needsWater }: Entity & { cropState: Crop }) {
  if (crop.dead) return 'dead';
  if (crop.dead === undefined || crop.readyToHarvest === undefined) return UNKNOWN;
  return crop.readyToHarvest ? 'ripe' : needsWater ? 'thirsty' : 'growing';
}

export function hasCrop(entity: Entity): entity is Entity & { cropState: Crop } {
  return entity.kind === 'soil' && entity.cropState !== undefined;
}

/** The name by which the view lists an entity and an action may target it. Bare ground has none. */
export function labelOf(entity: Entity): string | undefined {
  if (hasCrop(entity)) {
    const { itemId } = entity.cropState;
    return `${cropStage(entity)} ${itemId ? nameOfId(itemId) : 'unnamed crop'}`;
  }
  switch (entity.kind) {
    case 'tile':
      return undefined;
    case 'soil':
      return `${entity.watered === undefined ? UNKNOWN : entity.watered ? 'wet' : 'dry'} soil`;
    case 'water':
      return 'water';
    case 'exit':
      return entity.destination;
    case 'mailbox':
      return 'Mailbox';
    case 'door':
      return `door to ${/→ (.+?)(?:[0-9a-f]{8}-[0-9a-f-]{27})?$/.exec(entity.name)?.[1] ?? 'FarmHouse'}`;
    case 'action':
      return actionLabel(entity.action ?? entity.name);
    default:
      return ORE_NODES[entity.itemId ?? ''] ?? (entity.name || UNKNOWN);
  }
}

/** Map actions are scripts, such as `LockedDoorWarp 6 29 SeedShop 900 2100`. */
function actionLabel(action: string): string {
  const [verb, ...words] = action.split(' ');
  const place = words.find((word) => Number.isNaN(Number(word)));
  if (place && (verb === 'Warp' || verb === 'LockedDoorWarp')) return `door to ${place}`;
  return action.replaceAll('"', '').slice(0, LABEL_CHARS);
}

/** Each entity once: exits are in `entities` only while they are near. */
function everything({ entities, navigation }: Snapshot): Entity[] {
  return [...entities.filter(({ kind }) => kind !== 'exit'), ...navigation.exits];
}

/**
 * The entity that a target names: the nearest of that name, or the topmost on that tile. The mod's references die
 * after 16 snapshots, so the agent never holds one.
 */
export function find(snapshot: Snapshot, target: string, suits?: (entity: Entity) => boolean): Entity | undefined {
  const tile = parseTile(target);
  const name = target.trim().toLowerCase();
  const named = everything(snapshot).filter((entity) =>
    tile ? stepsTo(tile, entity) === 0 : labelOf(entity)?.toLowerCase() === name,
  );
  const ranked = tile ? named.toReversed() : nearestFirst(snapshot.player.position, named);
  return (suits && ranked.find(suits)) ?? ranked[0];
}

/** A tool or a chest transfer is meant for the tile, even with someone standing on it. */
export function isFixture(entity: Entity): boolean {
  return isGround(entity) || entity.kind === 'animal';
}

export function missing(snapshot: Snapshot, target: string): GameError {
  if (parseTile(target))
    return new GameError('OUT_OF_REACH', `${target} is too far away, or off the map. Walk closer with move x y.`);
  const names = new Set(everything(snapshot).flatMap((entity) => labelOf(entity) ?? []));
  return new GameError('NOT_FOUND', `Nothing in view is called ${JSON.stringify(target)}: ${[...names].join(', ')}.`);
}
