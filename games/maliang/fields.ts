/** The game's state fields, each with the value that stands in while the game leaves it out. */
export const BLANK = {
  world_id: '',
  scene_id: '',
  transitioning: false,
  selected: '',
  talk_pid: '',
  banner_text: '',
  banner_visible: false,
  last_greeting: '',
  bag_size: -1,
  in_creation: false,
  naming_item: '',
  guide_active: false,
  pending_reuse: '',
  phone_open: false,
  placing: false,
  refine_active: false,
  remixing: false,
  bootstrapping: false,
  bench_freeze: false,
  homing: false,
  play_blocked: false,
  stage_active: false,
  act_gated: false,
  gate_reason: '',

  ws_open: false,
  fsm_state: '',
  mic_open: false,
  speaking: false,
  player_pos: { x: 0, y: 0 },
  player_tile: { x: 0, y: 0 },
  npc_count: 0,
  wallet: { flowers: 0, stampProgress: 0, stampsTotal: 0 } as Wallet,
  bag_items: {} as Record<string, number | null>,
  phone_app: '',
  phone_settling: false,

  vc_open: false,
  vc_ready: false,
  vc_recording: false,
  vc_confirming: false,
  asr_pending: -1,

  creation_goal: '',
  creation_category: '',
  creation_question: '',
  creation_options: [] as { id: string; label: string }[],
  guide_target: '' as unknown,
  place_item_id: '',
  place_legal: false,
  place_tile: {} as Partial<Tile>,
  active_task: {} as Record<string, unknown>,

  onboarding_page: '',
  onboarding_intro_confirm: false,
  onboarding_intro_submitting: false,
  onboarding_chat_busy: false,
  onboarding_refine_ready: false,
  onboarding_refine_busy: false,
  onboarding_refine_count: 0,
  onboarding_prefetch: '',
};

export interface Tile {
  x: number;
  y: number;
}

interface Wallet {
  flowers: number;
  stampProgress: number;
  stampsTotal: number;
  hearts?: number;
}

export interface Npc {
  id: string;
  name: string;
  fairy: boolean;
  dead: boolean;
  tile?: Tile;
}

export type Fields = typeof BLANK;
export type Field = keyof Fields;
export type WireState = Partial<Fields> & { npcs?: Npc[] };
export type Place = 'menu' | 'onboarding' | 'world' | 'loading';

export const FIELDS = Object.keys(BLANK) as Field[];

/** Those that the game sends on every screen, which stand first in `BLANK`. */
export const ALWAYS_SENT = new Set(FIELDS.slice(0, FIELDS.indexOf('gate_reason') + 1));

export function fieldsOf(state: WireState): Fields {
  return Object.fromEntries(FIELDS.map((field) => [field, state[field] ?? BLANK[field]])) as Fields;
}

export function changedFields(before: Fields, now: Fields): Field[] {
  return FIELDS.filter((field) => JSON.stringify(before[field]) !== JSON.stringify(now[field]));
}
