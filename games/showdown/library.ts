import type * as Randoms from '@pkmn/randoms';
import type * as Sim from '@pkmn/sim';

export type Library = typeof Sim & Pick<typeof Randoms, 'TeamGenerators'>;
export type Dex = ReturnType<typeof Sim.Dex.forGen>;

let loading: Promise<Library> | undefined;

/** The simulator costs over a second and 150 MB, so it is loaded only for a battle or a look-up. */
export function library(): Promise<Library> {
  return (loading ??= Promise.all([import('@pkmn/sim'), import('@pkmn/randoms')]).then(([sim, { TeamGenerators }]) => ({
    ...sim,
    TeamGenerators,
  })));
}

export function idOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, '');
}
