import { mainLinkOf, traitsOf } from '../../core/packaging/link-traits.ts';
import { mergeSettings } from '../../core/packaging/merge-settings.ts';
import { settingSpecs } from '../../core/packaging/settings.ts';
import { fault } from '../../core/protocol/errors.ts';
import { homeFolder } from '../../core/protocol/home.ts';
import type { JsonObject } from '../../core/util/json.ts';
import { noSuch } from '../../core/util/suggest.ts';
import { idsIn, listPack, scanPackFolders, type Listing } from '../../host/packs/catalogue.ts';
import { knownPacks } from '../../host/packs/known-packs.ts';
import { putInStore, type StoredPack } from '../../host/packs/store.ts';
import type { Environment } from '../../host/processes/environment.ts';
import { ConfigFile, type FullConfig } from '../../host/storage/config.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import { ownerDenials } from '../testkit/owner-denials.ts';

/** What the owner gives with the command. */
export interface OwnerOptions {
  set?: JsonObject;
  env: Environment;
}

/** A game as the owner's home has it. The home is only read. */
export interface OwnedGame {
  pack: StoredPack;
  origin: Listing['origin'];
  settings: JsonObject;
  /** What was given with the command, and what is in force in all, each without secrets. */
  shown: { given: JsonObject; all: JsonObject };
  config: Omit<FullConfig, 'games'>;
}

/** Where matches are played on this machine, as another process can be told. */
export interface Venue extends Pick<OwnedGame, 'origin' | 'settings' | 'config'> {
  /** Holds a copy of the pack, and each match's own home. */
  scratch: string;
  hash: string;
  env: Environment;
}

export function ownedGame(id: string, { set, env }: OwnerOptions): OwnedGame {
  const home = homeFolder(env);
  const folders = scanPackFolders(home);
  const listing = listPack(home, id, folders, true);
  if (!listing?.pack) throw listing?.problem ?? fault('USAGE', noSuch('game', id, idsIn(folders)));
  const { pack, origin } = listing;
  const { manifest } = pack;
  const configured = new ConfigFile(home);
  const { games: _games, ...config } = configured.read();
  const sources = { set, env, games: [id], configured };
  const { explicit, chosen, denials } = mergeSettings(manifest, id, sources, knownPacks(home, folders));
  if (denials.mistake) throw denials.mistake;
  const specs = settingSpecs(manifest);
  const { record: _record, ...settings } = {
    ...('repeatable' in specs && { repeatable: true }),
    ...chosen,
    deny: [...new Set([...((chosen.deny ?? []) as string[]), ...ownerDenials(manifest, env)])],
  } as JsonObject;
  const shown = (values: JsonObject) =>
    Object.fromEntries(
      Object.entries(values)
        .filter(([name]) => !specs[name]?.secret)
        .map(([name, value]) => [name, typeof value === 'string' ? withoutLogin(value) : value]),
    );
  return { pack, origin, settings, shown: { given: shown(explicit), all: shown(settings) }, config };
}

function withoutLogin(address: string): string {
  return address.replace(/:\/\/[^/\s]*@/, '://');
}

export function venueOf({ pack, origin, settings, config }: OwnedGame, scratch: string, env: Environment): Venue {
  return { scratch, hash: putInStore(scratch, pack).hash, origin, settings, config, env: { ...env } };
}

/** Each match gets a game of its own, unless the game is a program that runs by itself. */
export function playsManyAtOnce(manifest: Manifest): boolean {
  const main = mainLinkOf(manifest);
  return main ? Boolean(main.shared || traitsOf(main).ownsProgram) : !manifest.launch;
}

export function joiningAction({ actions = {} }: Manifest): string | undefined {
  return Object.keys(actions).find((name) => actions[name]?.joins);
}
