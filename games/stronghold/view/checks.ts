import { section, type Section } from 'gamehost/pack';
import { coveredBy, includesTile, isMisplaced, terrainOf, tilesAreCertain } from '../board.ts';
import { isAirborne } from '../data/definitions.ts';
import { allPieces, isPreparing, present, unplacedPieces, type Playing } from '../scene.ts';
import { unlessEmpty } from './rows.ts';

/** Reminders that follow from the view. Their words hold no amounts, so a purchase does not repeat them. */
export function checksSection(scene: Playing): Section | undefined {
  if (!isPreparing(scene)) return undefined;
  const { own, match, data, me } = scene;
  const said = (holds: unknown, text: string) => (holds ? text : undefined);
  const listed = (things: number[], text: string) => said(things.length, `${things.join(', ')} ${text}`);
  const keepsFunds = data.config.economy?.leftoverFundsKeptByBands?.includes(own.bandId ?? '');
  const hasReserve = unplacedPieces(own).some(({ kind }) => kind === 'chess');
  const others = match.players.filter(({ playerId, alive, isBot }) => playerId !== me && alive && !isBot);
  const { rows } = section({
    overflow: said(present(own.temp).length, 'blocks ready, and is lost when time runs out'),
    choice: said(own.personalChoice, 'blocks ready until you pick from [cards]'),
    reward: said(own.shop.rewardOffer, 'is waiting'),
    merge: listed(mergingSlots(scene), 'in the shop would complete a merge'),
    places: said(hasReserve && own.deployCount < own.deployCap, 'free, with an operator in hand'),
    misplaced: listed(misplaced(scene), 'may not stand there in this round'),
    off_lane: listed(offLane(scene), 'can reach no lane'),
    air: said(lacksAntiAir(scene), 'fliers come, and nothing deployed hits them'),
    funds: said(own.funds > 0 && !keepsFunds, 'are lost if unspent'),
    team: said(others.length > 0 && others.every(({ ready }) => ready), 'is waiting for you'),
  });
  return unlessEmpty(rows);
}

function mergingSlots({ own, data }: Playing): number[] {
  const owned = allPieces(own).flatMap((piece) => [piece, ...(piece.items ?? [])]);
  return own.shop.slots.flatMap((slot, index) => {
    if (!slot || slot.sold) return [];
    const needed = (data.chess.get(slot.id) ?? data.items.get(slot.id))?.upgradeNum;
    return needed && owned.filter(({ id }) => id === slot.id).length + 1 === needed ? [index] : [];
  });
}

function misplaced(scene: Playing): number[] {
  const terrain = terrainOf(scene);
  const pieces = scene.own.board.filter((piece) => tilesAreCertain(scene, piece) && isMisplaced(scene, terrain, piece));
  return pieces.map(({ uid }) => uid);
}

function offLane(scene: Playing): number[] {
  const walked = terrainOf(scene)?.lanes.flat() ?? [];
  if (walked.length === 0) return [];
  const fighters = scene.own.board.filter((piece) => scene.data.chess.get(piece.id)?.position === 'MELEE');
  const idle = fighters.filter((piece) => !coveredBy(scene, piece).some((tile) => includesTile(walked, tile)));
  return idle.map(({ uid }) => uid);
}

function lacksAntiAir({ own, data }: Playing): boolean {
  const fliersCome = own.nextEnemies?.some(({ fly, enemyKey }) => fly || isAirborne(data.enemies.get(enemyKey) ?? {}));
  return Boolean(fliersCome) && data.chess.size > 0 && !own.board.some(({ id }) => data.chess.get(id)?.canHitFly);
}
