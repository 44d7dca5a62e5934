import { GameError, type TerminalRequest } from 'gamehost/pack';
import type { Call } from './plugin.js';
import { DECLINED } from './screen.ts';
import type { Place, State } from './types.ts';

const DIRECTIONS: Record<string, string> = {
  n: 'k',
  ne: 'u',
  e: 'l',
  se: 'n',
  s: 'j',
  sw: 'b',
  w: 'h',
  nw: 'y',
  up: '<lt>',
  down: '>',
  self: '.',
};
const USES = {
  eat: 'e',
  drink: 'q',
  read: 'r',
  wield: 'w',
  wear: 'W',
  take_off: 'T',
  put_on: 'P',
  remove: 'R',
  apply: 'a',
  drop: 'd',
  quiver: 'Q',
  throw: 't',
  zap: 'z',
};
const AIMS = { kick: '<C-d>', open: 'o', close: 'c', fire: 'f', chat: '#chat<Enter>', untrap: '#untrap<Enter>' };
/** A capital moves the cursor this far. */
const LEAP = 8;

const literal = (text: string) => text.replaceAll('<', '<lt>');
const toward = (to: string | undefined) => (to ? [{ on: 'direction?', keys: DIRECTIONS[to] ?? '' }] : []);

function cursorKeys(from: Place, to: Place): string {
  const along = (distance: number, back: string, forth: string) => {
    const [key, steps] = [distance < 0 ? back : forth, Math.abs(distance)];
    return key.toUpperCase().repeat(Math.floor(steps / LEAP)) + key.repeat(steps % LEAP);
  };
  return along(to.x - from.x, 'h', 'l') + along(to.y - from.y, 'k', 'j');
}

function answerKeys(text: string, { asking }: State): string {
  if (asking.is !== 'question' || asking.takesLine) return `${literal(text)}<Enter>`;
  const word = text.toLowerCase();
  const key = /direction\?/.test(asking.text) ? DIRECTIONS[word] : { yes: 'y', no: 'n' }[word];
  if (key ?? text.length === 1) return key ?? literal(text);
  throw new GameError('BAD_ARGUMENTS', 'This question takes one letter, or a direction such as ne.');
}

/** A later key is an answer, typed only if its question comes: unasked, it would be a command of its own. */
export function requestFor(call: Call, state: State): TerminalRequest {
  const { scene, asking } = state;
  switch (call.action) {
    case 'move':
      return { keys: DIRECTIONS[call.args.to] ?? '' };
    case 'run':
      return { keys: `G${DIRECTIONS[call.args.to]}` };
    case 'travel':
      return { keys: '_', answers: [{ on: 'travel to?', keys: `@${cursorKeys(scene?.at ?? call.args, call.args)}.` }] };
    case 'search':
      return { keys: (call.args.turns ?? 1) > 1 ? `${call.args.turns}s` : 's' };
    case 'stairs':
      return { keys: DIRECTIONS[call.args.to] ?? '' };
    case 'pick_up':
      return { keys: ',' };
    case 'look':
      return { keys: ':' };
    case 'use': {
      const { verb, item, to } = call.args;
      if (item && item !== '-' && !scene?.inventory.some(([letter]) => letter === item))
        throw new GameError('BAD_ARGUMENTS', `You carry nothing with the letter ${item}.`);
      // With `m` before it, the game does not first offer what lies here.
      const keys = verb === 'eat' && item ? 'me' : USES[verb];
      return { keys, answers: item ? [{ on: 'What do you want to', keys: item }, ...toward(to)] : [] };
    }
    case 'aim': {
      const { verb, to } = call.args;
      return verb === 'fight' ? { keys: `F${DIRECTIONS[to]}` } : { keys: AIMS[verb], answers: toward(to) };
    }
    case 'command':
      return {
        keys: `#${call.args.name}<Enter>`,
        answers: call.args.name === 'pray' ? [{ on: 'sure you want to pray?', keys: 'y' }] : [],
      };
    case 'answer':
      return { keys: answerKeys(call.args.text, state) };
    case 'choose': {
      const { letters = '', more } = call.args;
      const lines = asking.is === 'menu' ? asking.lines : [];
      const absent = Array.from(letters).find(
        (letter) => letter !== ',' && !lines.some((line) => line.startsWith(`${letter} `)),
      );
      if (absent) throw new GameError('BAD_ARGUMENTS', `This page of the menu has no ${absent}.`);
      // A menu that takes one choice closes on it.
      const on = asking.is === 'menu' && asking.pages > 1 ? ` of ${asking.pages})` : '(end)';
      const [first, ...rest] = [...new Set(letters), more ? '>' : '<Enter>'];
      return { keys: first, answers: rest.map((keys) => ({ on, keys })) };
    }
    case 'cancel':
      return { keys: '<Esc>' };
    case 'keys':
      return { keys: call.args.text, stopAt: Object.keys(DECLINED) };
    case 'quit':
      return { keys: '#quit<Enter>', answers: [{ on: 'Really quit?', keys: 'y' }] };
    default:
      return { restart: true };
  }
}
