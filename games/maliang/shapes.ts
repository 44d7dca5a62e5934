import { isObject, mend, type Oddity, type Shape } from 'gamehost/pack';
import { ALWAYS_SENT, BLANK, FIELDS, type Tile, type WireState } from './fields.ts';

export interface Rect {
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface WireAction {
  action_id: string;
  kind: string;
  label: string;
  enabled: boolean;
  reason_disabled?: string;
  execution: string;
  screen_rect?: Rect;
  /** Added by the pack: the words drawn inside a control. */
  captions?: string[];
}

export interface WireElement {
  id: string;
  kind: string;
  label: string;
  world?: { tile?: Tile };
}

const TILE: Shape = { 'x!': 'number', 'y!': 'number' };
const SCALARS = Object.entries(BLANK).filter(([field, blank]) => typeof blank !== 'object' && field !== 'guide_target');

const SHAPE: Shape = {
  state: {
    ...Object.fromEntries(SCALARS.map(([field, blank]) => [`${field}?`, typeof blank as Shape])),
    'player_tile?': TILE,
    'wallet?': { flowers: 'number', stampProgress: 'number', stampsTotal: 'number', 'hearts?': 'number' },
    'bag_items?': {},
    'active_task?': {},
    'creation_options?': [{ id: 'string', label: 'string' }],
    'npcs?': [{ 'id!': 'string', name: 'string', 'tile?': TILE }],
  },
  actions: [
    {
      'action_id!': 'string',
      'kind!': 'string',
      label: 'string',
      enabled: 'boolean',
      execution: 'string',
      'reason_disabled?': 'string',
      'screen_rect?': { 'x!': 'number', 'y!': 'number', 'w!': 'number', 'h!': 'number' },
    },
  ],
  'elements?': [{ 'id!': 'string', kind: 'string', label: 'string', 'world?': { 'tile?': TILE } }],
};

interface Answers {
  state: WireState;
  actions: WireAction[];
  elements?: WireElement[];
}

/** The game's three answers in a form that can be read, and what was wrong with them. */
export function readable(sent: Record<keyof Answers, unknown>): Answers & { odd: Oddity[] } {
  const { value, odd } = mend<Answers>(sent, SHAPE);
  const state = isObject(sent.state) ? sent.state : {};
  // Most fields come and go with the screen. A blank stands in for them, which must not hide a real gap.
  const gaps = FIELDS.filter((field) => state[field] === null || (ALWAYS_SENT.has(field) && !(field in state)));
  return {
    ...(value as Answers),
    odd: [...gaps.map((field) => ({ path: `state.${field}`, text: 'missing' })), ...odd],
  };
}
