import type { Move, Species } from '@pkmn/sim';
import type { Page } from 'gamehost/pack';
import { idOf, type Dex } from './library.ts';
import { moveKey } from './own-moves.ts';

const MATCHES = 8;
const OLD_MAX_PP = 61;
const NO_EFFECT = 'No additional effect.';

export function moveText(
  dex: Dex,
  { type, category, basePower, accuracy, priority, shortDesc, pp, noPPBoosts }: Move,
): string {
  const numbers = [
    type,
    category.toLowerCase(),
    basePower || '',
    accuracy === true || accuracy === 100 ? '' : `${accuracy}%`,
    priority ? `priority ${priority}` : '',
    `${noPPBoosts ? pp : Math.min(Math.floor(pp * 1.6), dex.gen > 2 ? Infinity : OLD_MAX_PP)}pp`,
  ];
  return [numbers.filter(Boolean).join(' '), shortDesc === NO_EFFECT ? '' : shortDesc].filter(Boolean).join('. ');
}

export function baseStatsText({ baseStats }: Species): string {
  return `base ${Object.values(baseStats).join('/')}`;
}

function matchupsText(dex: Dex, types: string[]): string {
  const byFactor = new Map<number, string[]>();
  for (const attack of dex.types.names()) {
    const factor = dex.getImmunity(attack, types) ? 2 ** dex.getEffectiveness(attack, types) : 0;
    if (factor !== 1) byFactor.set(factor, [...(byFactor.get(factor) ?? []), attack]);
  }
  return `Takes ${[...byFactor]
    .toSorted(([a], [b]) => b - a)
    .map(([factor, attacks]) => `x${factor} from ${attacks.join(', ')}`)
    .join('; ')}.`;
}

/** Moves, species, items, abilities and types of one generation whose name is, or holds, the query. */
export function lookUp(dex: Dex, query: string): Page[] {
  const wanted = moveKey(query);
  const entries = <Entry extends { id: string; name: string; gen?: number }>(
    kind: string,
    all: readonly Entry[],
    text: (entry: Entry) => string,
  ) =>
    all
      .filter(({ name, gen = 0 }) => wanted && idOf(name).includes(wanted) && gen <= dex.gen)
      .map((entry) => ({
        id: idOf(entry.name),
        title: `${entry.name} (${kind})`,
        text: () => `${entry.name}: ${text(entry)}`,
      }));
  const found = [
    ...entries('move', dex.moves.all(), (move) =>
      moveText(dex, { ...move, shortDesc: move.desc || move.shortDesc } as Move),
    ),
    ...entries('species', dex.species.all(), (species) => {
      const abilities = dex.gen > 2 ? ` Abilities: ${Object.values(species.abilities).join(', ')}.` : '';
      return `${species.types.join('/')}, ${baseStatsText(species)} (hp/atk/def/spa/spd/spe), ${species.weightkg} kg.${abilities} ${matchupsText(dex, species.types)}`;
    }),
    ...entries('item', dex.items.all(), ({ desc, shortDesc }) => desc || shortDesc),
    ...entries('ability', dex.abilities.all(), ({ desc, shortDesc }) => desc || shortDesc),
    ...entries('type', dex.types.all(), ({ name }) => matchupsText(dex, [name])),
  ];
  const exact = found.filter(({ id }) => id === wanted);
  const best = exact.length > 0 ? exact : found.toSorted((a, b) => a.id.length - b.id.length);
  return best.slice(0, MATCHES).map(({ text, ...page }) => ({ ...page, text: text() }));
}
