import {
  DIRECTIONS,
  includesTile,
  isMisplaced,
  needsMeleeTile,
  standingRoom,
  terrainOf,
  tilesAreCertain,
  tilesText,
} from '../board.ts';
import type { Terrain, Tile } from '../board.ts';
import { allPieces, present, type Playing } from '../scene.ts';
import type { Piece, Placed } from '../wire.ts';
import { joined } from '../words.ts';
import { choice, when, type Choice } from './choices.ts';

function occupantOf({ own }: Playing, [row, col]: Tile): Placed | undefined {
  return own.board.find((piece) => piece.row === row && piece.col === col);
}

function placeOf({ own }: Playing, { uid }: Piece): Placed | undefined {
  return own.board.find((piece) => piece.uid === uid);
}

function isMovable({ kind }: Piece): boolean {
  return kind !== 'item';
}

/** The other tiles that a piece can be moved to now, swaps included. */
function destinations(scene: Playing, terrain: Terrain, piece: Piece): Tile[] {
  const { own } = scene;
  const from = placeOf(scene, piece);
  return standingRoom(scene, terrain, piece).filter((tile) => {
    const occupant = occupantOf(scene, tile);
    if (!from && piece.kind === 'token') return !occupant;
    if (!from) return occupant?.kind === 'chess' || !(own.deployCount >= own.deployCap);
    if (!occupant || occupant.ownerUid === piece.uid) return true;
    if (occupant.uid === piece.uid || occupant.uid === piece.ownerUid) return false;
    return includesTile(standingRoom(scene, terrain, occupant), [from.row, from.col]);
  });
}

export function moveChoices(scene: Playing): Choice[] {
  const { own, match } = scene;
  const terrain = terrainOf(scene);
  const moves = allPieces(own)
    .filter(isMovable)
    .flatMap((piece) => {
      const { uid, id } = piece;
      const to = ([row, col]: Tile, more?: object) =>
        choice('move', `${match.round} ${id} ${occupantOf(scene, [row, col])?.uid ?? 0}`, { uid, row, col, ...more });
      const from = placeOf(scene, piece);
      const turns =
        from && !isMisplaced(scene, terrain, from)
          ? DIRECTIONS.filter((dir) => dir !== from.dir).map((dir) => to([from.row, from.col], { dir }))
          : [];
      return [
        ...(terrain ? destinations(scene, terrain, piece).map((tile) => to(tile)) : []),
        ...turns,
        ...when(!terrain || !tilesAreCertain(scene, piece), choice('move', [match.round, id], { uid })),
      ];
    });
  const withdrawable = [...own.board, ...present(own.temp)].filter((piece) => hasPlaceInHand(scene, piece));
  return [
    ...moves,
    ...withdrawable.map(({ uid, id }) => choice('bench', [match.round, id], { uid })),
    ...present(own.hand).map(({ uid, id }) => choice('arrange', [match.round, id], { uid })),
  ];
}

function hasPlaceInHand(scene: Playing, piece: Piece): boolean {
  const { hand } = scene.own;
  const isItsStack = (other: Piece | null) => other?.id === piece.id && other.ownerUid === piece.ownerUid;
  // An operator's summons leave the hand with it, which frees their slot.
  const makesRoom = (other: Piece | null) =>
    piece.kind === 'token' ? isItsStack(other) : other?.ownerUid === piece.uid;
  return hand.includes(null) || (placeOf(scene, piece) !== undefined && hand.some(makesRoom));
}

/** Hundreds of moves in a line or two: pieces with the same tiles are named together. */
export function movesText(scene: Playing): string {
  const terrain = terrainOf(scene);
  const pieces = allPieces(scene.own).filter(isMovable);
  const uidsByTiles = new Map<string, number[]>();
  for (const piece of pieces) {
    const tiles = terrain ? tilesPhrase(scene, terrain, piece) : 'any tile that the game accepts';
    if (tiles) uidsByTiles.set(tiles, [...(uidsByTiles.get(tiles) ?? []), piece.uid]);
  }
  const groups = [...uidsByTiles].map(([tiles, uids]) => `uid=${uids.toSorted((a, b) => a - b).join('|')} to ${tiles}`);
  const mayDiffer = terrain && pieces.some((piece) => !tilesAreCertain(scene, piece));
  return joined([...groups, mayDiffer && 'other tiles may work too'], '; ');
}

function tilesPhrase(scene: Playing, terrain: Terrain, piece: Piece): string | undefined {
  const open = destinations(scene, terrain, piece);
  const from = placeOf(scene, piece);
  const reachable: Tile[] = from && !isMisplaced(scene, terrain, from) ? [...open, [from.row, from.col]] : open;
  if (reachable.length === 0) return undefined;
  const closed = standingRoom(scene, terrain, piece).filter((tile) => !includesTile(reachable, tile));
  if (piece.kind === 'token' || closed.length > reachable.length) return tilesText(reachable);
  const kind = needsMeleeTile(scene, piece) ? 'melee tiles' : 'melee or ranged tiles';
  return closed.length > 0 ? `${kind} but ${tilesText(closed)}` : kind;
}
