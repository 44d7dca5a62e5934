import { CheckedDenials } from '../../core/packaging/denial-checks.ts';
import { denialsOf, type KnownPacks } from '../../core/packaging/denials.ts';
import { mainLinkOf } from '../../core/packaging/link-traits.ts';
import { mergeSettings } from '../../core/packaging/merge-settings.ts';
import { CLIENT_SETTINGS, resolveSettings, settingSpecs, type Configured } from '../../core/packaging/settings.ts';
import { notAllowed, type Attempt, type Permits } from '../../core/play/permissions.ts';
import { fault, isGameError } from '../../core/protocol/errors.ts';
import { canonical, own, type JsonObject } from '../../core/util/json.ts';
import type { Manifest } from '../../schemas/types/manifest.js';
import type { Registry } from '../packs/registry.ts';
import type { ConfigFile, FullConfig } from '../storage/config.ts';
import type { Ledger } from '../storage/ledger.ts';
import { identityOf } from '../storage/tenancy.ts';
import type { Client } from './client.ts';

/** What the defaults, config.json and a client's own settings come to for one seat. */
export interface ClientSettings {
  /** What the client itself gave. */
  explicit: JsonObject;
  settings: JsonObject;
  permits: Permits;
}

interface Resolved extends ClientSettings {
  denials: CheckedDenials;
  /** What it was made from. */
  config: FullConfig;
  manifest: Manifest;
}

/** Where a host's seats get their settings. */
export class SeatSettings {
  readonly #config: ConfigFile;
  readonly #known: KnownPacks;
  readonly #resolved = new WeakMap<Client, Map<string, Resolved>>();
  /** The explicit settings of the person, whose seat opens in spite of unknown keys. */
  readonly #ofPerson = new WeakSet<JsonObject>();

  constructor({ config, registry, ledger }: { config: ConfigFile; registry: Registry; ledger: Ledger }) {
    this.#config = config;
    this.#known = {
      ids: () => registry.ids(),
      wasPlayed: (id) => ledger.seatNames(id).length > 0,
      manifestOf: (id) => registry.listing(id)?.pack?.manifest,
    };
  }

  /** `inForce` are the settings of the seat, if it is open. */
  forClient(seat: string, manifest: Manifest, client: Client, inForce?: JsonObject): ClientSettings {
    const found = client.person
      ? this.#forPerson(seat, manifest, client, inForce)
      : this.#forAgent(seat, manifest, client);
    refuseRecordingOntoReplay(found.settings.record, found.settings.replay ?? inForce?.replay);
    if (found.settings.replay !== undefined && !mainLinkOf(manifest))
      throw fault(
        'BAD_SETTING',
        `The pack ${manifest.id} has no link, so there is no traffic to replay. A saved flow plays a match again.`,
      );
    return found;
  }

  /** `explicit` is what the client who opened the seat gave. */
  forSeat(seat: string, manifest: Manifest, explicit: JsonObject): JsonObject {
    const configured = this.#ofPerson.has(explicit) ? readablePart(this.#config, manifest) : this.#config;
    return resolveSettings(manifest, seat, explicit, configured);
  }

  #forAgent(seat: string, manifest: Manifest, client: Client): Resolved {
    const config = this.#config.last;
    const bySeat = this.#resolved.get(client) ?? new Map<string, Resolved>();
    const last = bySeat.get(seat);
    if (last?.config === config && last.manifest === manifest) return last;
    const { explicit, settings, denials } = mergeSettings(
      manifest,
      seat,
      { ...client, configured: this.#config },
      this.#known,
    );
    const { mistake } = denials;
    if (mistake) throw mistake;
    const confirm = (attempt: Attempt) => this.#confirm(seat, manifest, client, attempt);
    const permits = Object.assign(denials.permits(settings.allow as string[]), { confirm });
    const resolved = { explicit, settings, permits, denials, config, manifest };
    this.#resolved.set(client, bySeat.set(seat, resolved));
    return resolved;
  }

  /** A flow or a script may run for an hour on the permits of its call, and a denial written meanwhile must hold. */
  #confirm(seat: string, manifest: Manifest, client: Client, attempt: Attempt): void {
    this.#config.read();
    const { permits, denials } = this.#forAgent(seat, manifest, client);
    const { action, kinds, atRunTime } = attempt;
    const barred = kinds.find((kind) => !permits(action, kind, own(atRunTime, action)));
    if (barred) throw notAllowed(action, barred);
    try {
      denials.refuseIfInDoubt(attempt);
    } catch (error) {
      // The owner may mend it by adding the pack that was missing.
      this.#resolved.delete(client);
      throw error;
    }
  }

  /** The person must be able to step in while config.json is faulty, so what can be read of it applies. */
  #forPerson(seat: string, manifest: Manifest, client: Client, inForce?: JsonObject): ClientSettings {
    const config = this.#config;
    try {
      config.read();
    } catch (error) {
      // The defaults might reach another game than the one in the file.
      if (!config.hasBeenRead && manifest.settings && !inForce) throw error;
    }
    const merged = (configured: Configured) => mergeSettings(manifest, seat, { ...client, configured }, this.#known);
    try {
      const { explicit, settings, denials } = merged(readablePart(config, manifest));
      this.#ofPerson.add(explicit);
      return { explicit, settings, permits: denials.permits(settings.allow as string[]) };
    } catch (error) {
      if (!inForce || !isGameError(error)) throw error;
      const { explicit, settings } = merged({ games: {}, placeOf: () => '' });
      const denials = denialsOf(manifest, seat, { ...client, configured: config }, this.#known);
      const permits = new CheckedDenials(manifest, denials, this.#known).permits(settings.allow as string[]);
      return { explicit, settings: { ...inForce, record: undefined, ...explicit }, permits };
    }
  }
}

function refuseRecordingOntoReplay(record: unknown, replay: unknown): void {
  if (typeof record !== 'string' || typeof replay !== 'string') return;
  const identity = identityOf(replay);
  if (identity !== undefined && identity === identityOf(record))
    throw fault('BAD_SETTING', `${record} cannot be written: it is the recording that is being replayed.`);
}

/** config.json without the keys that this pack does not have. */
function readablePart(config: Configured, manifest: Manifest): Configured {
  const specs = settingSpecs(manifest);
  const sections = Object.entries(config.games).map(([section, values]): [string, JsonObject] => [
    section,
    Object.fromEntries(Object.entries(values).filter(([name]) => own(specs, name))),
  ]);
  return { games: Object.fromEntries(sections), placeOf: (path) => config.placeOf(path) };
}

export function seatSettingsThatDiffer(open: JsonObject, wanted: JsonObject): string[] {
  const keys = Object.keys({ ...open, ...wanted }).filter((key) => !CLIENT_SETTINGS.includes(key));
  return keys.filter((key) => canonical(open[key]) !== canonical(wanted[key]));
}

export function settingsConflict(seat: string, manifest: Manifest, name: string, open: JsonObject, wanted: JsonObject) {
  // An address or a command may hold another client's password.
  const { secret, type, enum: choices } = settingSpecs(manifest)[name] ?? {};
  const values =
    secret || type === 'array' || (type === 'string' && !choices)
      ? 'another value'
      : `${JSON.stringify(open[name] ?? null)}, not your ${JSON.stringify(wanted[name])}`;
  return fault('SETTINGS_CONFLICT', `The seat ${seat} is open with the setting ${name} at ${values}.`);
}
