import { distinctKeys, section, type MatchFacts, type Section, type View } from 'gamehost/pack';
import type { Call } from './plugin.js';
import { isPet, offsetText, openWays, placeText, thingsOf } from './surroundings.ts';
import type { Asking, Scene, State, Status } from './types.ts';

type Action = Call['action'];

const LEGAL: Record<Asking['is'], Action[]> = {
  command: ['move', 'run', 'travel', 'search', 'stairs', 'pick_up', 'look', 'use', 'aim', 'command', 'keys', 'quit'],
  question: ['answer', 'cancel', 'keys'],
  menu: ['choose', 'cancel', 'keys'],
  place: ['cancel', 'keys'],
  nothing: [],
};

/** Told once, where `legalText` would be told again after every question. */
const WORDS = {
  to: 'n ne e se s sw w nw; for stairs, up or down',
  use: 'verb is eat drink read wield wear take_off put_on remove apply drop quiver throw zap; item is a letter',
  aim: 'verb is fight kick open close fire chat untrap',
};

/** Until the game gives its score, the main terms of its formula. */
function matchOf({ run, end, status, deepest, firstGold = 0 }: State): MatchFacts {
  const estimate = status && 4 * status.experience + Math.max(0, status.gold - firstGold) + 50 * (deepest - 1);
  if (!end) return { id: run, score: estimate };
  const result = end.how === 'ascended' ? 'won' : /^(quit|escaped|stopped)/.test(end.how) ? 'ended' : 'lost';
  return { id: run, score: end.points ?? estimate, result };
}

function you(status: Status, scene: Scene | undefined): Section {
  const { hp, maxHp, power, maxPower, experience, conditions, turn } = status;
  const ways = scene ? openWays(scene) : [];
  const waysText = ways.length === 8 ? '' : ` open ${ways.join(' ')}`;
  return section({
    at: scene && { text: `${placeText(scene.at)} T${turn}${waysText}`, data: { ...scene.at, open: ways } },
    turn: { data: turn },
    hp: { text: `${hp}/${maxHp}`, data: hp },
    max_hp: { data: maxHp },
    power: { text: `${power}/${maxPower}`, data: power },
    ac: status.ac,
    level: status.level,
    experience,
    gold: status.gold,
    depth: status.depth,
    state: conditions || 'fine',
    hero: status.hero,
  });
}

function sceneSections(scene: Scene): View['sections'] {
  const { monsters, at } = scene;
  const keys = distinctKeys(monsters, ({ name }) => name);
  const near = monsters.map((monster, index) => ({
    key: keys[index] ?? '',
    // A pet changes places with the hero, so where it is decides nothing.
    text: isPet(monster) ? undefined : offsetText(at, monster),
    data: { x: monster.x, y: monster.y, tame: isPet(monster) },
  }));
  return {
    near: { rows: near.some(({ text }) => text) ? near : [{ key: 'none', text: '' }, ...near] },
    things: { rows: thingsOf(scene) },
    inventory: { rows: scene.inventory.map(([key, text]) => ({ key, text })) },
    map: { summary: 'rows by y', rows: scene.map.flatMap((text, y) => (text ? [{ key: String(y), text }] : [])) },
  };
}

function askingSection(asking: Asking): Section | undefined {
  if (asking.is === 'question') return section({ question: asking.text });
  if (asking.is === 'place')
    return section({ place: 'With keys, move the cursor by hjklyubn and pick by a full stop.' });
  if (asking.is !== 'menu') return undefined;
  return section({
    menu: asking.lines.join('\n'),
    page: asking.pages > 1 ? `${asking.page} of ${asking.pages}` : undefined,
  });
}

export function view(state: State): View<Action> {
  const { asking, scene, status, end, shown } = state;
  const match = matchOf(state);
  return {
    status: end ? 'over' : 'turn',
    basis: [state.run, state.inputs],
    sections: {
      you: status && you(status, scene),
      ...(scene && sceneSections(scene)),
      asking: askingSection(asking),
      terminal: section({ text: { data: shown.text }, look: { data: shown.look } }),
      end: end && section({ how: end.how, score: match.score }),
    },
    legal: [...LEGAL[asking.is].map((action) => ({ action })), { action: 'restart', basis: null }],
    definitions: WORDS,
    match,
  };
}
