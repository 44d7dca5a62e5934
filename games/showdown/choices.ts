import { distinctKeys } from 'gamehost/pack';
import { idOf } from './library.ts';
import { moveKey } from './own-moves.ts';
import { nameOf, type Member, type Request } from './protocol.ts';

export type Boost = 'tera' | 'mega' | 'ultra' | 'zmove' | 'dynamax';

/** One thing that a side may do now, and the simulator's words for it. `name` is what views call the move. */
export type Choice = { command: string } & (
  | { move: string; name: string; boost?: Boost }
  | { to: string; member: Member }
);

export function teamKeys({ side }: Request): string[] {
  return distinctKeys(side.pokemon, ({ ident }) => idOf(nameOf(ident)));
}

export function choicesOf(request: Request): Choice[] {
  if (request.wait) return [];
  const [active] = request.active ?? [];
  const team = request.side.pokemon;
  const keys = teamKeys(request);
  const reviving = Boolean(request.forceSwitch) && team.some((member) => member.reviving);
  const switches = team.flatMap((member, index): Choice[] => {
    const eligible = reviving ? member.condition.endsWith('fnt') : !member.active && !member.condition.endsWith('fnt');
    return eligible && !active?.trapped ? [{ to: keys[index] ?? '', member, command: `switch ${index + 1}` }] : [];
  });
  const moves = (active?.moves ?? []).flatMap(({ id, move, disabled }, index): Choice[] => {
    if (disabled) return [];
    const name = moveKey(move);
    const offered: [Boost | undefined, unknown, string][] = [
      [undefined, true, ''],
      ['tera', active?.canTerastallize, ' terastallize'],
      ['mega', active?.canMegaEvo, ' mega'],
      ['ultra', active?.canUltraBurst, ' ultra'],
      ['zmove', active?.canZMove?.[index], ' zmove'],
      ['dynamax', active?.canDynamax, ' dynamax'],
    ];
    return offered
      .filter(([, can]) => can)
      .map(([boost, , word]) => ({ move: id, name, boost, command: `move ${index + 1}${word}` }));
  });
  return [...moves, ...switches];
}
