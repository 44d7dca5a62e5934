import { section, type Section } from 'gamehost/pack';
import { coveredBy, includesTile, isMisplaced, terrainOf, tilesAreCertain } from '../board.ts';
import { isAirborne } from '../data/definitions.ts';
import { label, labelList } from '../data/records.ts';
import { allPieces, isPreparing, present, unplacedPieces, type Playing } from '../scene.ts';
import { unlessEmpty } from './rows.ts';

/** Reminders that follow from the view. Their words hold no amounts of funds, so a purchase does not repeat them. */
export function checksSection(scene: Playing): Section | undefined {
  if (!isPreparing(scene)) return undefined;
  const { own, match, data, me } = scene;
  const said = (holds: unknown, text: string) => (holds ? text : undefined);
  const listed = (things: number[], text: string) => said(things.length, `${things.join(', ')} ${text}`);
  const keepsFunds = data.config.economy?.leftoverFundsKeptByBands?.includes(own.bandId ?? '');
  const hasReserve = unplacedPieces(own).some(({ kind }) => kind === 'chess');
  const others = match.players.filter(({ playerId, alive, isBot }) => playerId !== me && alive && !isBot);
  const { rows } = section({
    wave: waveText(scene),
    overflow: said(present(own.temp).length, 'blocks ready, and is lost when time runs out'),
    choice: said(own.personalChoice, 'blocks ready until you pick from [cards]'),
    reward: said(own.shop.rewardOffer, own.hand.includes(null) ? 'is waiting' : 'is waiting for room in your hand'),
    merge: listed(mergingSlots(scene), 'in the shop would complete a merge'),
    one_short: oneShort(scene).join('; ') || undefined,
    idle_layers:
      labelList(
        data,
        own.bonds.filter(({ active, off, layers }) => !active && !off && layers > 0).map(({ bondId }) => bondId),
      ) || undefined,
    unworn: listed(
      unplacedPieces(own)
        .filter(({ id }) => data.items.get(id)?.itemType === 'EQUIP')
        .map(({ uid }) => uid),
      'can be equipped',
    ),
    places: said(hasReserve && own.deployCount < own.deployCap, 'free, with an operator in hand'),
    misplaced: listed(misplaced(scene), 'may not stand there in this round'),
    off_lane: listed(offLane(scene), 'can reach no lane'),
    air: said(lacksAntiAir(scene), 'fliers come, and nothing deployed hits them'),
    funds: said(own.funds > 0 && !keepsFunds, 'are lost if unspent'),
    team: said(others.length > 0 && others.every(({ ready }) => ready), 'is waiting for you'),
  });
  return unlessEmpty(rows);
}

/** The coming wave's hit points beside what this seat dealt in its last ordinary battle, if that was simulated here. */
function waveText({ own, match, data, state }: Playing): string | undefined {
  const spawns = (own.nextEnemies ?? []).filter(({ boss }) => !boss);
  const scale = data.config.modes?.[match.modeId]?.enemyScale?.[match.round]?.hp ?? 1;
  const total = sum(
    spawns.map(({ enemyKey, count }) => count * scale * (data.enemies.get(enemyKey)?.stats?.maxHp ?? NaN)),
  );
  if (!(total > 0)) return undefined;
  const last = state.reports.find(({ kind, round }) => kind === 'normal' && round === match.round - 1);
  const dealt = last && sum(last.units.map((unit) => unit.dealt));
  const size = `${Math.round(total)} hp in all${spawns.length < (own.nextEnemies?.length ?? 0) ? ', besides the boss' : ''}`;
  return dealt ? `${size}, ${(total / dealt).toFixed(1)} times the ${dealt} that you dealt in the last battle` : size;
}

function sum(figures: number[]): number {
  return figures.reduce((total, figure) => total + figure, 0);
}

/** Bonds that lack one member for their next tier, with the operators at hand that would be that member. */
function oneShort({ own, data }: Playing): string[] {
  const baseOf = (id: string) => data.chess.get(id)?.baseId ?? id;
  return own.bonds.flatMap(({ bondId, count, off, thresholds }) => {
    const { countMode, maxCount, thresholds: usual = [] } = data.bonds.get(bondId) ?? {};
    if (off || maxCount || countMode === 'BOARD_ALL_CHESS' || !(thresholds ?? usual).includes(count + 1)) return [];
    const counted = (countMode === 'BOARD_AND_DECK' ? allPieces(own) : own.board).map(({ id }) => baseOf(id));
    const adds = (id: string) => data.chess.get(id)?.bonds?.includes(bondId) && !counted.includes(baseOf(id));
    const sources = [
      ...unplacedPieces(own).flatMap(({ id, uid }) => (adds(id) ? [`uid ${uid}`] : [])),
      ...own.shop.slots.flatMap((slot, index) => (slot && !slot.sold && adds(slot.id) ? [`slot ${index}`] : [])),
    ];
    return [`${label(data, bondId)} of ${count + 1}${sources.length > 0 ? ` (${sources.join(', ')})` : ''}`];
  });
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
  const fighters = scene.own.board.filter(
    ({ id }) => scene.data.chess.has(id) && scene.data.chess.get(id)?.dmgType !== 'heal',
  );
  const idle = fighters.filter((piece) => !coveredBy(scene, piece).some((tile) => includesTile(walked, tile)));
  return idle.map(({ uid }) => uid);
}

function lacksAntiAir({ own, data }: Playing): boolean {
  const fliersCome = own.nextEnemies?.some(({ fly, enemyKey }) => fly || isAirborne(data.enemies.get(enemyKey) ?? {}));
  return Boolean(fliersCome) && data.chess.size > 0 && !own.board.some(({ id }) => data.chess.get(id)?.canHitFly);
}
