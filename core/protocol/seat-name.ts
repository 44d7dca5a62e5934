/** A seat is named by its pack's id, and further ones `id:2`, `id:3`. Nothing else takes a name apart or builds one. */

const WRITTEN = /^([^:]+)(?::([1-9]\d{0,3}))?$/;

export function seatName(packId: string, number = 1): string {
  return number === 1 ? packId : `${packId}:${number}`;
}

/** A name as a user wrote it. `id:1` is the seat `id`; only a bare id may also mean all of the pack's seats. */
export function parseSeat(written: string): { packId: string; name: string; numbered: boolean } | undefined {
  const [, packId, number] = WRITTEN.exec(written) ?? [];
  if (packId === undefined) return undefined;
  return { packId, name: seatName(packId, Number(number ?? 1)), numbered: number !== undefined };
}

export function packIdOf(seat: string): string {
  return seat.split(':')[0] ?? seat;
}

/** A bare id covers all of its pack's seats. */
export function covers(written: string, seat: string): boolean {
  const named = parseSeat(written);
  return named?.numbered ? named.name === seat : named?.packId === packIdOf(seat);
}

export function isFirstSeat(seat: string): boolean {
  return seat === packIdOf(seat);
}

/** The name under which something is stored for all of a pack's seats, those not yet open included. */
export function allSeatsOf(seat: string): string {
  return `${packIdOf(seat)}:*`;
}

/** A seat's name as a file's: Windows forbids the colon and the star. */
export function seatFileName(seat: string): string {
  return seat.replace(':', '-').replace('*', 'all');
}

export function seatOfFile(name: string): string {
  return name.replace(/-all$/, '-*').replace('-', ':');
}
