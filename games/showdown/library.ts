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

/** Keeps what `derive` makes of a generation's data, which never changes, under each key. */
export function perDex<Value>(derive: (dex: Dex, key: string) => Value): (dex: Dex, key: string) => Value {
  const caches = new Map<Dex, Map<string, Value>>();
  return (dex, key) => {
    let cache = caches.get(dex);
    if (!cache) caches.set(dex, (cache = new Map()));
    if (!cache.has(key)) cache.set(key, derive(dex, key));
    return cache.get(key) as Value;
  };
}

export function idOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]/g, '');
}
