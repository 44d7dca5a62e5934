import { oddSection, section, UNKNOWN, type Section, type Status, type View } from 'gamehost/pack';
import { heldItem, itemText, nameOfId, purposeOf } from './items.ts';
import { menuChoices, WAIT, worldChoices } from './legal.ts';
import { itemRows, questRows, recipeRows, saveRows, shopRows } from './lists.ts';
import { exitsSection, LEGEND, surroundings } from './map.ts';
import { openMenu, optionsOf, wordsOf } from './menu.ts';
import type { Call } from './plugin.js';
import type { Snapshot } from './protocol.ts';
import { farmName, isIdentified } from './review.ts';
import { DIRECTIONS, tileText } from './tiles.ts';
import type { Farm, State, Types } from './types.ts';
import { dateText, timeText } from './words.ts';

type FarmView = View<Call['action']>;
type Situation = Pick<FarmView, 'legal' | 'legalText' | 'paused'> & { status: Status; note?: string };

const PAUSED = 'the clock is paused. The action wait (stardew_wait) lets time pass.';
const PAUSED_BY_MENU = 'the clock is paused while this menu is open. After that, the action wait lets time pass.';
/** With no options, these two close by themselves during the night. */
const PASSING_MENUS = ['SaveGameMenu', 'ShippingMenu'];

export function view(state: State, { mode }: Pick<Types['settings'], 'mode'>): FarmView {
  const { farm } = state;
  if (!farm) return titleView(state);
  const { snapshot } = farm;
  const { location, date, player, inventory } = snapshot;
  const { note, ...situation } = situationOf(state, farm, mode);
  const { map, things } = surroundings(snapshot);
  const menu = openMenu(state);
  const menuContent = menu ? [menu.type, menu.text, menu.options.map(({ label }) => label)] : null;
  return {
    ...situation,
    match: { id: isIdentified(snapshot) ? farmName(snapshot) : undefined },
    basis: [state.world, location, date, player.position, player.selectedSlot, player.money, inventory, menuContent],
    sections: {
      now: nowSection(state, snapshot, mode, note),
      you: farmerSection(snapshot),
      bag: { rows: itemRows(inventory) },
      map,
      things,
      exits: exitsSection(snapshot),
      menu: menuSection(state),
      shop: farm.shop && { rows: shopRows(farm.shop) },
      chest: chestSection(farm),
      bin: binSection(snapshot),
      quests: questSection(snapshot),
      recipes: { summary: `${farm.recipes.length} known`, rows: recipeRows(farm.recipes) },
      odd: oddSection(state.odd),
    },
    definitions: { map: LEGEND },
  };
}

function titleView({ world, saves = [], odd }: State): FarmView {
  const loadable = saves.filter(({ compatible }) => compatible !== false);
  const place = `title screen${loadable.length > 0 ? '' : '; there is no save to load, so ask the person to start a farm'}`;
  return {
    status: loadable.length > 0 ? 'turn' : 'idle',
    basis: world,
    match: null,
    sections: { now: section({ place }), saves: { rows: saveRows(saves) }, odd: oddSection(odd) },
    legal: loadable.map(({ saveId }) => ({ action: 'load', args: { saveId }, basis: null })),
  };
}

function situationOf(state: State, farm: Farm, mode: string): Situation {
  const { snapshot } = farm;
  const menu = openMenu(state);
  const holdsRod = purposeOf(heldItem(snapshot)) === 'FishingRod';
  const { blockedBy } = snapshot.control;
  if (menu?.type === 'BobberBar' || (!snapshot.menu && holdsRod && blockedBy.includes('toolAnimation')))
    return { status: 'turn', note: 'the line is out; fish goes on with it', legal: [{ action: 'fish' }, WAIT] };
  if (menu) {
    const choices = menuChoices(state, farm);
    if (choices.legal.length > 0) return { status: 'turn', ...choices, paused: PAUSED_BY_MENU };
    if (PASSING_MENUS.includes(menu.type)) return { status: 'busy', legal: [] };
    return { status: 'idle', note: 'the mod cannot work this menu; ask the person', legal: [WAIT] };
  }
  if (blockedBy.includes('event')) return { status: 'idle', note: 'a scene or festival is on', legal: [WAIT] };
  if (blockedBy.includes('paused')) return { status: 'idle', note: 'the player has paused the game', legal: [WAIT] };
  // Under the mod's pause, animations stand still too, and the next action lets them end.
  if (!snapshot.menu && blockedBy.length > 0) return { status: 'busy', legal: [] };
  const { legal, legalText } = worldChoices(farm, state.world);
  if (snapshot.menu && mode === 'realtime') legal.push({ action: 'closemenu', basis: null });
  return { status: 'turn', legal, legalText, paused: snapshot.menu ? PAUSED : undefined };
}

function nowSection({ pause }: State, snapshot: Snapshot, mode: string, note: string | undefined): Section {
  const { location, observation, date, time, weather, mine, world } = snapshot;
  const isDry = weather.raining === false && weather.snowing === false;
  return section({
    place: { text: `${location} ${observation.width}x${observation.height}`, data: location },
    date: { text: dateText(date), data: date },
    time: { text: timeText(time), data: time },
    clock: ['running', UNKNOWN].includes(pause.state) ? pause.state : 'paused',
    mode,
    weather: weather.raining ? 'rain' : weather.snowing ? 'snow' : isDry ? 'dry' : UNKNOWN,
    mine: mine ? { text: `level ${mine.level}, ${mine.stonesRemaining} stones left`, data: mine } : undefined,
    mail: { text: world.mail.unread > 0 ? `${world.mail.unread} unread` : undefined, data: world.mail.unread },
    note,
  });
}

function whole(amount: number): number | string {
  return Number.isFinite(amount) ? Math.floor(amount) : UNKNOWN;
}

function farmerSection(snapshot: Snapshot): Section {
  const { player, equipment, inventory } = snapshot;
  const worn = Object.entries(equipment).flatMap(([kind, item]) => (item ? [`${kind} ${item.name ?? UNKNOWN}`] : []));
  return section({
    at: {
      text: `${tileText(player.position)} facing ${DIRECTIONS[player.facingDirection]?.name ?? UNKNOWN}`,
      data: player.position,
    },
    energy: { text: `${whole(player.energy)}/${player.maxEnergy}`, data: player.energy },
    health: { text: `${player.health}/${player.maxHealth}`, data: player.health },
    limits: { data: { energy: player.maxEnergy, health: player.maxHealth } },
    money: player.money,
    holding: { text: `${player.selectedSlot} ${heldItem(snapshot)?.name ?? '(empty)'}`, data: player.selectedSlot },
    free_slots: whole(player.maxItems - inventory.length),
    wearing: { text: worn.join(', ') || undefined, data: equipment },
  });
}

function menuSection(state: State): Section | undefined {
  const menu = openMenu(state);
  if (!menu) return undefined;
  const options = optionsOf(menu);
  const isCut = options.some(({ key, label }) => !key.startsWith(label));
  const labels = options.map(({ label }) => label);
  return section({
    type: menu.type,
    text: wordsOf(menu),
    options: { text: isCut ? labels.join('\n') : undefined, data: labels },
  });
}

function chestSection({ chests }: Farm): Section | undefined {
  const rows = chests.flatMap(({ tile, items, capacity }) => [
    { key: tileText(tile), text: `${items.length}/${capacity} slots used`, data: items },
    ...itemRows(items).map(({ key, text }) => ({ key: `${tileText(tile)} slot ${key}`, text })),
  ]);
  return rows.length > 0 ? { rows } : undefined;
}

function binSection({ shipping }: Snapshot): Section | undefined {
  if (!shipping?.length) return undefined;
  const goods = shipping.map((item) => itemText({ ...item, name: nameOfId(item.itemId) }));
  return section({ tonight: { text: goods.join(', '), data: shipping } });
}

function questSection({ world: { quests } }: Snapshot): Section | undefined {
  if (quests.total === 0) return undefined;
  const done = quests.entries.filter(({ completed }) => completed).length;
  return { summary: `${quests.total}${done > 0 ? `, ${done} done` : ''}`, rows: questRows(quests.entries) };
}
