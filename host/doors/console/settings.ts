import { mergeSettings } from '../../../core/packaging/merge-settings.ts';
import {
  configuredSettings,
  explicitSettings,
  resolveSettings,
  settingSpecs,
  settingValue,
  type Configured,
} from '../../../core/packaging/settings.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { isFirstSeat, parseSeat } from '../../../core/protocol/seat-name.ts';
import { decodeText } from '../../../core/schema/documents.ts';
import { readJson, setInJson } from '../../../core/schema/json-edits.ts';
import { canonical, isObject, own } from '../../../core/util/json.ts';
import type { Services } from '../../operations/services.ts';
import { knownPacks } from '../../packs/known-packs.ts';
import type { Client } from '../../seats/client.ts';
import { isUnused, type OpenSeat } from '../../seats/open-seat.ts';
import { seatSettingsThatDiffer } from '../../seats/settings.ts';
import { readIfPresent, writeUserFile } from '../../storage/files.ts';
import type { SettingsForm, SettingState } from './protocol.ts';

/** A seat's part of config.json, for the page's form. */

const PASSWORD_IN_URL = /:\/\/[^/@\s]*:[^/@\s]*@/;

export function settingsForm({ seats, config }: Services, seat: string, person: Client): SettingsForm {
  const { manifest } = seats.packOf(seat);
  const specs = settingSpecs(manifest);
  let explicit;
  try {
    config.read();
    explicit = explicitSettings(manifest, person, false, seat);
  } catch (error) {
    return { file: config.path, settings: [], problem: messageOf(error) };
  }
  const written = new Map(configuredSettings(manifest, seat, config).map(({ name, value }) => [name, value]));
  const secrets = [...written].flatMap(
    ([name, value]) => (own(specs, name)?.secret && typeof value === 'string' && value) || [],
  );
  const redactor = seats.secrets.of(seat);
  const settings = Object.entries(specs).map(([name, spec]): SettingState => {
    const value = written.get(name) ?? undefined;
    const text = JSON.stringify(value ?? '');
    // An address or a command may hold a password too.
    const secret =
      Boolean(spec.secret) ||
      PASSWORD_IN_URL.test(text) ||
      redactor.text(text) !== text ||
      secrets.some((each) => text.includes(JSON.stringify(each).slice(1, -1)));
    return {
      name,
      description: spec.description,
      options: spec.type === 'boolean' ? [true, false] : spec.enum,
      isCommon: !own(manifest.settings, name),
      secret,
      isSet: value !== undefined,
      isOverridden: name in explicit,
      ...(!secret && { value, default: spec.default }),
    };
  });
  return { file: config.path, settings };
}

/** Each change is a setting's new text. An empty one is written as `null`, the default: taking a key out would take comments with it. */
export function saveSettings({ home, seats, config }: Services, seat: string, changes: unknown): void {
  if (!isObject(changes)) throw fault('USAGE', 'changes is an object.');
  const { manifest } = seats.packOf(seat);
  config.read();
  const written = configuredSettings(manifest, seat, config);
  let text = decodeText(readIfPresent(config.path) ?? new Uint8Array());
  for (const [name, typed] of Object.entries(changes)) {
    const spec = own(settingSpecs(manifest), name);
    if (!spec) throw fault('BAD_SETTING', `${manifest.id} has no setting ${JSON.stringify(name)}.`);
    const value = typed === '' ? (name === 'deny' ? [] : null) : settingValue(name, spec, typed);
    // Where it is written already, unless that would change it for the other seats too.
    const section = written.findLast((each) => each.name === name)?.section;
    const isOwn = section !== undefined && (isFirstSeat(seat) || parseSeat(section)?.numbered);
    text = setInJson(text, ['games', isOwn ? section : seat, name], value);
  }
  const { games = {} } = readJson(config.path, text) as Partial<Configured>;
  if (canonical(games) === canonical(config.games)) return;
  if ('deny' in changes) {
    const configured = { games, placeOf: () => 'config.json' };
    const { mistake } = mergeSettings(manifest, seat, { configured }, knownPacks(home)).denials;
    if (mistake) throw mistake;
  }
  writeUserFile(config.path, text, { shared: false });
  config.read();
}

/** The settings that config.json has changed since the seat opened. */
export function oldSettings({ config }: Services, open: OpenSeat): string[] {
  if (isUnused(open)) return [];
  const { name, instance, explicit } = open;
  try {
    config.read();
    return seatSettingsThatDiffer(instance.settings, resolveSettings(instance.manifest, name, explicit, config));
  } catch {
    // The form says what is wrong with the file.
    return [];
  }
}
