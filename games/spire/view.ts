import { digest, oddSection, section, type Legal, type View } from 'gamehost/pack';
import { matchOf } from './memory.ts';
import { fingerprint, isFight, type Blocks, type Game } from './mod/state.ts';
import { isMoving } from './pace.ts';
import type { Call, Settings } from './plugin.js';
import { fight, handSelect } from './screens/fight.ts';
import { hero } from './screens/hero.ts';
import { actMap } from './screens/map.ts';
import { gameOver, menu } from './screens/menus.ts';
import { cardReward, event, fakeMerchant, relicSelect, restSite, rewards, shop, treasure } from './screens/rooms.ts';
import type { Move, Scene, Screen } from './screens/screen.ts';
import { bundleSelect, cardSelect, crystalSphere } from './screens/selections.ts';
import type { Action, Saved, State } from './types.ts';
import { Glossary } from './wording.ts';

type Driven = Exclude<keyof Blocks, 'overlay'>;

const SCREENS: { [Name in Driven]: (scene: Scene, block: Blocks[Name]) => Screen } = {
  hand_select: handSelect,
  rewards,
  card_reward: cardReward,
  map: actMap,
  event,
  rest_site: restSite,
  shop,
  fake_merchant: fakeMerchant,
  treasure,
  card_select: cardSelect,
  bundle_select: bundleSelect,
  relic_select: relicSelect,
  crystal_sphere: crystalSphere,
  game_over: gameOver,
};

function isDriven(screen: string): screen is Driven {
  return Object.hasOwn(SCREENS, screen);
}

function drivenScreen<Name extends Driven>(name: Name, scene: Scene): Screen | undefined {
  const block = (scene.game as Partial<Blocks>)[name];
  return block && SCREENS[name](scene, block as Blocks[Name]);
}

function screenOf(scene: Scene): Screen | undefined {
  const { state_type } = scene.game;
  if (isFight(scene.game)) return fight(scene);
  if (state_type === 'menu') return menu(scene);
  return isDriven(state_type) ? drivenScreen(state_type, scene) : undefined;
}

/** With nothing to do, these screens stay so until a person acts. Any other may still be loading. */
function canStall({ state_type, map, battle }: Game): boolean {
  return map !== undefined || (!isDriven(state_type) && !battle);
}

export function isClosedRoom(state: State, saved: Partial<Saved>): boolean {
  if (canStall(state.game) || isFight(state.game)) return false;
  return !screenOf({ ...state, saved, glossary: new Glossary() })?.moves.length;
}

/** Moves that the game may refuse share one entry with no arguments, so that the others stay sure. */
function legalOf(moves: Move[]): Legal<Action>[] {
  const open = new Set(moves.flatMap(({ action, unsure }) => (unsure ? [action] : [])));
  const sure = moves.filter(({ unsure }) => !unsure).map(({ wire: _wire, ...legal }) => legal);
  return [...sure, ...[...open].map((action) => ({ action }))];
}

function compose(state: State, saved: Partial<Saved>, hasDecider = false) {
  const { game } = state;
  const scene = { ...state, saved, hasDecider, glossary: new Glossary() };
  const always = hero(scene);
  const { sections, moves = [], phrases } = screenOf(scene) ?? {};
  const busy = state.unfinished;
  return {
    busy,
    sections: { ...always.sections, ...sections },
    moves: busy || isMoving(game) || moves.length === 0 ? [] : [...moves, ...always.moves],
    phrases: { ...always.phrases, ...phrases },
    glossary: scene.glossary,
  };
}

export function movesOf(state: State, saved: Partial<Saved>): Move[] {
  return compose(state, saved).moves;
}

export function moveFor({ action, args }: Call, state: State, saved: Partial<Saved>): Move | undefined {
  const given: Record<string, unknown> = { ...args };
  const fits = (move: Move) => Object.entries(move.args ?? {}).every(([name, value]) => given[name] === value);
  return movesOf(state, saved).find((move) => move.action === action && fits(move));
}

export function viewOf(state: State, saved: Partial<Saved>, settings: Settings): View<Action> {
  const { game } = state;
  const { busy, sections, moves, phrases, glossary } = compose(state, saved, Boolean(settings.decider_url));
  const stalled = !busy && moves.length === 0;
  const screen = game.overlay?.screen_type ?? game.menu_screen ?? game.state_type;
  const help = `The mod can do nothing on this screen (${screen}). If it stays, ask the person to get past it.`;
  const atRest = game.game_over ? 'over' : stalled ? 'idle' : 'turn';
  // Never shown as text; it lets the list of flows say why `battle` cannot run.
  const owner = section({ decider: { data: Boolean(settings.decider_url) } });
  const saysItIsReady = isFight(game) && game.battle?.ready_for_action;
  return {
    status: busy ? 'busy' : atRest,
    basis: digest(fingerprint([game, saved.picks, saved.character])),
    match: isMoving(game) || state.unfinished ? undefined : matchOf(game, saved),
    sections: { ...sections, owner, odd: oddSection(game.odd), ...(stalled && { note: section({ stuck: help }) }) },
    legal: legalOf(moves),
    legalText: phrases,
    definitions: Object.fromEntries(glossary.entries),
    quietMs: saysItIsReady ? 0 : stalled ? settings.patience_ms : settings.quiet_ms,
  };
}
