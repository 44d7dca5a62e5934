import { CLIENT_SETTINGS, explicitSettings, resolveSettings, settingSpecs } from '../../core/packaging/settings.ts';
import { permits, type Permits } from '../../core/play/permissions.ts';
import { fault } from '../../core/protocol/errors.ts';
import { canonical, own, type JsonObject } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { Registry } from '../packs/registry.ts';
import type { ConfigFile } from '../storage/config.ts';
import type { Client } from './client.ts';

/** What the defaults, config.json and a client's own settings come to for one seat. */
export interface ClientSettings {
  /** What the client itself gave. */
  explicit: JsonObject;
  settings: JsonObject;
  permits: Permits;
}

/** Where a host's seats get their settings. */
export class SeatSettings {
  readonly #config: ConfigFile;

  constructor({ config }: { config: ConfigFile; registry: Registry }) {
    this.#config = config;
  }

  /** `inForce` are the settings of the seat, if it is open. */
  forClient(seat: string, manifest: Manifest, client: Client, _inForce?: JsonObject): ClientSettings {
    const explicit = explicitSettings(manifest, client, client.games?.length === 1);
    const settings = this.forSeat(seat, manifest, explicit);
    return { explicit, settings, permits: permitsOf(client, settings) };
  }

  /** `explicit` is what the client who opened the seat gave. */
  forSeat(seat: string, manifest: Manifest, explicit: JsonObject): JsonObject {
    const config = this.#config;
    const [forPack, forSeat = {}] = [own(config.last.games, manifest.id), own(config.last.games, seat)];
    const placeOf = (setting: string) =>
      config.placeOf(['games', Object.hasOwn(forSeat, setting) ? seat : manifest.id, setting]);
    return resolveSettings(manifest, explicit, { ...forPack, ...forSeat }, placeOf);
  }
}

export function seatSettingsThatDiffer(open: JsonObject, wanted: JsonObject): string[] {
  const keys = Object.keys({ ...open, ...wanted }).filter((key) => !CLIENT_SETTINGS.includes(key));
  return keys.filter((key) => canonical(open[key]) !== canonical(wanted[key]));
}

export function settingsConflict(seat: string, manifest: Manifest, name: string, open: JsonObject, wanted: JsonObject) {
  const values = settingSpecs(manifest)[name]?.secret
    ? 'another value'
    : `${JSON.stringify(open[name] ?? null)}, not your ${JSON.stringify(wanted[name])}`;
  return fault('SETTINGS_CONFLICT', `The seat ${seat} is open with the setting ${name} at ${values}.`);
}

const lastPermits = new WeakMap<Client, { lists: string; permits: Permits }>();

export function permitsOf(client: Client, { allow, deny }: JsonObject): Permits {
  const lists = JSON.stringify([allow, deny]);
  const last = lastPermits.get(client);
  if (last?.lists === lists) return last.permits;
  const made = permits(allow as string[], deny as string[]);
  lastPermits.set(client, { lists, permits: made });
  return made;
}
