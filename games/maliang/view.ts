import { oddSection, quote, section, UNKNOWN, type Legal, type Row, type Section, type View } from 'gamehost/pack';
import { captionOf, choicesOf, isKnownKind, targetOf, type Choice } from './choices.ts';
import { changedFields, FIELDS, fieldsOf, type Fields, type Tile } from './fields.ts';
import { basisOf, isReady, paceOf, screenTexts, travelBasis, whyMute } from './moment.ts';
import type { Call } from './plugin.js';
import type { WireAction } from './shapes.ts';
import { placeOf, type Types, type World } from './wire.ts';

type Live = Partial<Types['live']>;

export const NOT_HEARD = '没听清';
const NAMING_MS = 12_000;
const TRAVEL = new Set<Choice['action']>(['talk', 'walk', 'enter', 'pickup']);
const MODES = ['refine_active', 'remixing', 'play_blocked', 'stage_active', 'homing'] as const;

const tileText = (tile: Partial<Tile> | undefined) => (tile?.x == null ? undefined : `${tile.x},${tile.y ?? UNKNOWN}`);
const wordsOn = (wire: WireAction) => captionOf(wire) ?? wire.label;
const unlessEmpty = (part: Section) => (part.rows.length > 0 ? part : undefined);
const words = (value: unknown) => (typeof value === 'string' ? value : value == null ? UNKNOWN : JSON.stringify(value));

function gameSection(world: World, now: Fields): Section {
  const place = placeOf(world);
  const inWorld = place === 'world';
  const { flowers, hearts = 0, stampProgress, stampsTotal } = now.wallet;
  const task = Object.entries(now.active_task).filter(([field]) => !/^(id|npcId|stampStyle)$/.test(field));
  const labels = new Set([now.banner_text, now.creation_question, ...world.actions.map(wordsOn)]);
  const texts = screenTexts(world).filter((text) => !labels.has(text));
  return section({
    place: { text: inWorld ? undefined : place, data: place },
    ready: { data: isReady(world) },
    page: now.onboarding_page || undefined,
    scene: inWorld
      ? { text: `${now.scene_id} ${tileText(world.state.player_tile) ?? UNKNOWN}`, data: now.scene_id }
      : undefined,
    backend: world.state.ws_open === false ? 'offline' : undefined,
    flowers: inWorld ? (world.state.wallet ? flowers : UNKNOWN) : undefined,
    hearts: hearts || undefined,
    stamps: stampsTotal || stampProgress ? `${stampsTotal}, progress ${stampProgress}` : undefined,
    partner: now.selected || now.talk_pid || undefined,
    creating: now.in_creation ? [now.creation_goal, now.creation_category].filter(Boolean).join(', ') : undefined,
    question: now.in_creation ? { text: quote(now.creation_question), data: now.creation_question } : undefined,
    options: spokenOptions(world, now),
    naming: now.naming_item ? 'say a name, then confirm' : undefined,
    phone: now.phone_open ? now.phone_app || 'open' : undefined,
    task: task.length > 0 ? task.map(([field, value]) => `${field} ${quote(words(value))}`).join(', ') : undefined,
    guided_to: now.guide_active ? words(now.guide_target) : undefined,
    reuse: now.pending_reuse || undefined,
    placing: now.placing
      ? `${now.place_item_id} at ${tileText(now.place_tile) ?? UNKNOWN}, ${now.place_legal ? 'fits' : 'does not fit'}`
      : undefined,
    mode: MODES.filter((mode) => now[mode]).join(', ') || undefined,
    text: texts.length > 0 ? { text: texts.map(quote).join(' '), data: texts } : undefined,
  });
}

/** The cards are in the legal list. An option without one can only be spoken. */
function spokenOptions({ actions }: World, now: Fields): string | undefined {
  const cardless = now.creation_options.filter(({ label }) => !actions.some((wire) => wordsOn(wire) === label));
  return now.in_creation && cardless.length > 0 ? cardless.map(({ label }) => quote(label)).join(' ') : undefined;
}

function bagSection(now: Fields): Section | undefined {
  const items = Object.entries(now.bag_items).map(
    ([id, copies]) => [id, typeof copies === 'number' ? copies : UNKNOWN] as const,
  );
  const count = items.reduce((sum, [, copies]) => sum + Number(copies), 0);
  if (count === 0) return undefined;
  const isOpen = now.phone_open && now.phone_app === 'items';
  return section(Object.fromEntries(items), isOpen ? undefined : String(count || UNKNOWN));
}

/** Positions change all the time and no action needs them, so replies only say that they are there. */
function mapSection(world: World, choices: Choice[]): Section | undefined {
  const rows = choices
    .filter(({ action }) => TRAVEL.has(action))
    .map(({ action, name, wire }): Row => {
      const id = targetOf(wire);
      const npc = world.state.npcs?.find((person) => id.endsWith(`:${person.id}`));
      const tile = npc?.tile ?? world.tiles[id];
      const onScreen = wire.screen_rect !== undefined && wire.execution !== 'handler';
      const text = [tileText(tile), onScreen && 'on screen', npc?.dead && 'gone', id].filter(Boolean).join(' ');
      return { key: `${action} ${name}`, text, data: { id, name, tile, onScreen, path: wire.execution } };
    });
  return rows.length > 0 ? { summary: 'tiles', rows } : undefined;
}

/** One row for an action whose choices are all off for one reason, else one for each choice. */
function disabledSection(world: World, choices: Choice[], mute: string | undefined): Section {
  const cells: Record<string, string | undefined> = { say: placeOf(world) === 'menu' ? undefined : mute };
  for (const { action, name, wire } of choices.filter((choice) => !choice.wire.enabled)) {
    const alike = choices.every(
      (other) => other.action !== action || other.wire.reason_disabled === wire.reason_disabled,
    );
    cells[alike && action !== 'press' ? action : `${action} ${name}`] = wire.reason_disabled || 'disabled';
  }
  for (const { kind } of world.actions) if (kind !== 'say' && !isKnownKind(kind)) cells[kind] = 'unknown to this pack';
  return section(cells);
}

/** The game's own fields for conditions, always all of them and always of one type. */
function stateSection(world: World, now: Fields, { beforeAction = now }: Live): Section {
  const absent = FIELDS.filter((field) => world.state[field] == null);
  const fields = Object.entries({ ...now, absent, changed: changedFields(beforeAction, now) });
  return { rows: fields.map(([key, data]) => ({ key, data })) };
}

function legalOf(world: World, choices: Choice[], mute: string | undefined): Legal<Call['action']>[] {
  const basis = travelBasis(world);
  const offered = choices
    .filter(({ wire }) => wire.enabled)
    .map(({ action, call }) => ({ action, args: { ...call.args }, ...(TRAVEL.has(action) && { basis }) }));
  return [
    ...(mute === undefined ? [{ action: 'say' } as const] : []),
    ...offered,
    ...(placeOf(world) === 'world' ? [{ action: 'reset_budget', basis: null } as const] : []),
  ];
}

function definitionsOf(now: Fields): Record<string, string> {
  return {
    ...(now.in_creation && { cards: 'After the last card, naming lasts 12s. Use flow pick_card {card, name}.' }),
    ...(now.banner_text.includes(NOT_HEARD) && {
      [NOT_HEARD]: 'Also said past 8 sentences or cards a minute; pause, then repeat.',
    }),
  };
}

export function viewOf(world: World, live: Live): View<Call['action']> {
  const now = fieldsOf(world.state);
  const choices = choicesOf(world);
  const mute = whyMute(world);
  const clockRuns = now.naming_item !== '' && !now.vc_confirming && !now.vc_recording;
  return {
    ...paceOf(world),
    basis: basisOf(world),
    // An offline world has no id.
    match: placeOf(world) === 'world' ? { id: now.world_id || undefined } : null,
    sections: {
      game: gameSection(world, now),
      bag: bagSection(now),
      map: mapSection(world, choices),
      disabled: unlessEmpty(disabledSection(world, choices, mute)),
      state: stateSection(world, now, live),
      odd: oddSection(world.odd),
    },
    legal: legalOf(world, choices, mute),
    definitions: definitionsOf(now),
    deadline: clockRuns && live.namingSince !== undefined ? live.namingSince + NAMING_MS : undefined,
  };
}
