import { quote, type Row, type Section } from 'gamehost/pack';
import { present, type Scene } from '../scene.ts';

/** A section that is left out while it has nothing to say. */
export function unlessEmpty(rows: Row[]): Section | undefined {
  return rows.length > 0 ? { rows } : undefined;
}

/** Players are told apart by seat: names are chosen by strangers, and need not differ. */
export function who({ room, me }: Scene, playerId: string | null): string {
  if (playerId === me) return 'you';
  const seat = present(room?.seats ?? []).find((taken) => taken.playerId === playerId);
  return seat ? `seat${seat.seat}` : quote(playerId ?? 'nobody');
}

export function whoAll(scene: Scene, playerIds: string[]): string {
  return playerIds.map((playerId) => who(scene, playerId)).join(', ');
}

/** Between battles a board's field id is `n:` and its player's. */
export function boardOwner(scene: Scene, fieldId: string): string {
  return who(scene, fieldId.replace(/^n:/, ''));
}
