import { idOf } from './library.ts';
import type { Member, Request, Slot } from './protocol.ts';

/** A request adds the power to some names: `hiddenpowerice60` and `Return 102` are `hiddenpowerice` and `return`. */
export function moveKey(name: string): string {
  return idOf(name).replace(/^(hiddenpower[a-z]+|return|frustration)\d+$/, '$1');
}

export function powerIn(name: string): number | undefined {
  return Number(idOf(name).slice(moveKey(name).length)) || undefined;
}

export function activeMember({ side }: Request): Member | undefined {
  return side.pokemon.find(({ active }) => active);
}

export function slotsOf(request: Request): Slot[] {
  const listed = activeMember(request)?.moves ?? [];
  const named = (slot: Slot, index: number) => ({ ...slot, move: listed[index] ?? slot.move });
  return request.active?.[0]?.moves ?? request.slots?.map(named) ?? [];
}

/** All else that the simulator calls a move of the active monster. */
export function otherNames(request: Request, key: string): string[] {
  const slot = slotsOf(request).find(({ move }) => moveKey(move) === key);
  const listed = activeMember(request)?.moves.filter((move) => moveKey(move) === key) ?? [];
  return [...new Set([...(slot ? [slot.id, slot.move, idOf(slot.move)] : []), ...listed])].filter(
    (name) => name !== key,
  );
}
