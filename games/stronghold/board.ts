import { attackRange, wholeTiles } from './data/range.ts';
import { customisations, isBossRound, isModded, type Playing, type Scene } from './scene.ts';
import type { Direction, Piece, Placed } from './wire.ts';

/** Row 0 is the bottom row. */
export type Tile = [row: number, col: number];

export const BOARD = { rows: [12, 11, 10, 9], firstCol: 2, lastCol: 10 };
export const DIRECTIONS: Direction[] = ['RIGHT', 'UP', 'LEFT', 'DOWN'];

const BOSS_ROWS_BELOW = 7;
const LAST_STAGE_COL = 20;

export function onBoard([row, col]: Tile): boolean {
  return BOARD.rows.includes(row) && col >= BOARD.firstCol && col <= BOARD.lastCol;
}

export function includesTile(tiles: Tile[], [row, col]: Tile): boolean {
  return tiles.some((tile) => tile[0] === row && tile[1] === col);
}

/** `9,3-5 10,4`: each row, with its runs of columns. */
export function tilesText(tiles: Tile[]): string {
  const runs: { row: number; from: number; to: number }[] = [];
  for (const [row, col] of tiles.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const last = runs.at(-1);
    if (last?.row === row && col <= last.to + 1) last.to = col;
    else runs.push({ row, from: col, to: col });
  }
  return runs.map(({ row, from, to }) => `${row},${from}${to > from ? `-${to}` : ''}`).join(' ') || 'none';
}

function turned([rows, cols]: Tile, dir: Direction): Tile {
  const byDirection: Record<Direction, Tile> = {
    RIGHT: [rows, cols],
    UP: [cols, -rows],
    LEFT: [-rows, -cols],
    DOWN: [-cols, rows],
  };
  return byDirection[dir];
}

export function coveredBy({ data, own }: Scene, { id, row, col, dir }: Placed): Tile[] {
  const unit = data.chess.get(id) ?? data.tokens.get(id);
  const range = (unit && DIRECTIONS.includes(dir) && attackRange(unit, own?.loadout?.[unit.baseId ?? id])) || [];
  return range
    .map((offset) => turned(offset, dir))
    .map(([rows, cols]): Tile => [row + rows, col + cols])
    .filter(onBoard);
}

/** Which part of the stage the board stands for. In a boss round it is one half of the boss field. */
export function halfOf({ match, me }: Scene): 'normal' | 'bossLeft' | 'bossRight' {
  if (!match || !isBossRound(match)) return 'normal';
  return match.bossPairs?.some((pair) => pair[1] === me) ? 'bossRight' : 'bossLeft';
}

export function toBoard(scene: Scene, [row, col]: Tile): Tile {
  const half = halfOf(scene);
  return half === 'normal' ? [row, col] : [row + BOSS_ROWS_BELOW, half === 'bossRight' ? LAST_STAGE_COL - col : col];
}

export interface Terrain {
  melee: Tile[];
  rangedOnly: Tile[];
  lanes: Tile[][];
}

export function terrainOf(scene: Scene): Terrain | undefined {
  const stage = scene.data.stages.get(scene.match?.stageId ?? '');
  const deploy = stage?.deployTiles?.[halfOf(scene)];
  if (!stage || !deploy) return undefined;
  const mine = (tiles: Tile[] = []) =>
    wholeTiles(tiles)
      .map((tile) => toBoard(scene, tile))
      .filter(onBoard);
  const lanes = Object.values({ ...stage.groundPaths, ...stage.groundPathsWithDevices }).flatMap((path) => {
    const lane = mine(path);
    // Paths from the far half of the stage are walked only in shared battles.
    const isWalked = halfOf(scene) === 'normal' ? lane.length === path.length : lane.length > 1;
    return isWalked ? [lane] : [];
  });
  return { melee: mine(deploy.melee), rangedOnly: mine(deploy.rangedOnly), lanes };
}

export function needsMeleeTile({ data }: Scene, { id }: Piece): boolean {
  const record = data.chess.get(id) ?? data.tokens.get(id);
  return record?.position === 'MELEE' && !record.placeOnRanged;
}

/** The tiles that a piece may stand on, occupied or not. */
export function standingRoom(scene: Playing, terrain: Terrain, piece: Piece): Tile[] {
  const tiles = needsMeleeTile(scene, piece) ? terrain.melee : [...terrain.melee, ...terrain.rangedOnly];
  if (piece.kind !== 'token') return tiles;
  const owner = scene.own.board.find(({ uid }) => uid === piece.ownerUid);
  if (!owner) return [];
  const { ownerRange, ownerRangeOutside } = scene.data.tokens.get(piece.id) ?? {};
  const range = coveredBy(scene, owner);
  return tiles.filter((tile) => (includesTile(range, tile) ? !ownerRangeOutside : !ownerRange));
}

/** Cards, plugins and custom operators change where pieces may stand, and no frame says how. */
export function tilesAreCertain(scene: Playing, { id, kind }: Piece): boolean {
  const { standIns, diy, loadout } = customisations(scene.own);
  const isKnown = kind === 'token' ? scene.data.tokens.has(id) && !loadout : scene.data.chess.has(id);
  return isKnown && !standIns && !diy && !isModded(scene) && !scene.log?.terrainMayDiffer;
}

/** A boss round has other tiles, so a piece can be left on one where it may not stand. */
export function isMisplaced(scene: Playing, terrain: Terrain | undefined, piece: Placed): boolean {
  return terrain !== undefined && !includesTile(standingRoom(scene, terrain, piece), [piece.row, piece.col]);
}
