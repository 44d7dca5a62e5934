import { Book, FULL_SCREEN, VOICE } from './maliang-book.ts';

/** The rules of the maliang stand-in: a small invented world that behaves as the real game's port is described to. */

const GLOBALS = { confirm_accept: '采纳', confirm_replay: '回放', confirm_retry: '重说' };
const VILLAGERS = ['阿牛', '阿花', '小石', '老树', '豆豆', '米米', '果果', '团团'];
const QUESTIONS = [
  {
    category: 'recipient',
    question: '送给谁？',
    options: [
      { id: 'all', label: '大家' },
      { id: 'self', label: '我自己' },
    ],
  },
  {
    category: 'kind',
    question: '做什么？',
    options: [
      { id: 'kite', label: '风筝' },
      { id: 'boat', label: '小船' },
    ],
  },
];
const MISSED_TALK = { predicate: 'talk', note: '没点中', selected: '', waited_sec: 8, deadline_sec: 8 };
const OUTSIDE = {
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
};

export class MaliangWorld {
  state = { ...OUTSIDE };
  /** Sentences that the game has heard, and names that creations got. */
  heard = [];
  names = [];
  queue = [];
  /** Set by tests: places that a walk never reaches, taps that an overlay eats, and speech that meets a shut gate. */
  unreachable = new Set();
  eatsTaps = false;
  /** How many of the next taps miss. */
  misses = 0;
  /** As in the real game, the loading picture outlasts the load and swallows taps. */
  isCovered = false;
  shutGates = 0;
  #nodes = 100;
  controls = [];
  #fairy = crypto.randomUUID();
  #timers = new Set();
  #name = '';
  #book = new Book(this);
  /** Rises whenever a conversation is left, so that what was still to come of it does not. */
  #talks = 0;

  constructor({ start = 'world', character = true, online = true, beatMs = 20, namingMs = 12_000 }) {
    Object.assign(this, { character, online, beatMs, namingMs });
    if (start === 'world') this.enterWorld();
    else
      this.controls = [
        this.button('/root/Menu', undefined, () => this.later(() => this.#leaveMenu()), 'tap', FULL_SCREEN),
      ];
  }

  get inWorld() {
    return 'fsm_state' in this.state;
  }

  get hasVoice() {
    return 'vc_open' in this.state;
  }

  get listens() {
    const { mic_open, naming_item, vc_confirming, vc_open, act_gated } = this.state;
    return !vc_confirming && (this.inWorld ? (mic_open && !act_gated) || naming_item !== '' : vc_open);
  }

  close() {
    for (const timer of this.#timers) clearTimeout(timer);
  }

  set(change) {
    Object.assign(this.state, change);
    if ('gate_reason' in change) this.state.act_gated = change.gate_reason !== '';
    if ('fsm_state' in change) {
      this.state.mic_open = ['LISTENING', 'RECORDING', 'CREATION'].includes(change.fsm_state);
      this.state.speaking = change.fsm_state === 'SPEAKING';
    }
  }

  /** Villagers move between any two looks, on and off the screen. */
  snapshot() {
    for (const npc of this.state.npcs ?? []) npc.tile = { x: (npc.tile.x + 1) % 100, y: npc.tile.y };
    return { ok: true, op: 'state', ...structuredClone(this.state) };
  }

  /** Each has the wire's fields, and `run`, which returns a settle reason if it did not settle. */
  actions() {
    const { gate_reason: gate, vc_confirming, mic_open, phone_open, npcs = [], scene_id } = this.state;
    const action = (id, label, execution, reason, off, run, rect = null) => ({
      action_id: id,
      kind: id.split(':')[0],
      target_id: id.includes(':') ? id.slice(id.indexOf(':') + 1) : null,
      label,
      enabled: !off,
      reason_disabled: off || '',
      execution,
      execution_reason: reason,
      screen_rect: rect,
      args_schema: {},
      run,
    });
    const presses = [...this.controls, ...(phone_open ? this.phoneControls : [])].map(
      ({ path, label, execution, rect, run, off }) =>
        action(
          `press:btn:${path}`,
          label,
          execution,
          execution === 'tap' ? 'on_screen' : 'subviewport',
          off,
          () => (this.eatsTaps || (execution === 'tap' && this.#missed()) ? undefined : void run()),
          rect,
        ),
    );
    if (!this.inWorld) return presses;
    const square = { x: 560, y: 240, w: 160, h: 160 };
    const talks = npcs.map((npc) => {
      const near = npc.fairy || npc.tile.x % 2 === 0;
      const [execution, reason] = near ? ['tap', 'on_screen'] : ['handler', 'off_screen_fallback'];
      const id = `talk:${npc.fairy ? 'fairy' : 'npc'}:${npc.id}`;
      return action(
        id,
        `去找${npc.name}说话`,
        execution,
        reason,
        gate,
        () => (near && this.#missed() ? MISSED_TALK : this.#talk(npc.name)),
        near ? square : null,
      );
    });
    const other = scene_id === 'home_interior' ? 'village_forest' : 'home_interior';
    return [
      action('say', '说话', 'voice', 'asr_inject', gate || (!mic_open && 'mic_closed')),
      ...Object.entries(GLOBALS).map(([id, label]) =>
        action(`confirm:${id}`, label, 'handler', 'no_real_path', !vc_confirming && 'not_confirming', () =>
          this.#confirm(id),
        ),
      ),
      action(`phone:${phone_open ? 'close' : 'open'}`, '手机', 'handler', 'subviewport', !phone_open && gate, () =>
        this.#flipPhone(),
      ),
      ...talks,
      action('talk:player', '找点点说话', 'tap', 'on_screen', gate, () => this.#talk('点点'), square),
      ...[
        ['poi_pond', '池塘', 34],
        ['poi_hill', '山坡', 60],
      ].map(([id, label, x]) =>
        action(`walk:poi:${id}`, `走到${label}`, 'walk', 'walk_to_target', gate, () => this.#walk(id, x)),
      ),
      action(`enter_portal:portal:${other}@24,26`, `去${other}`, 'walk', 'walk_into_radius', gate, () =>
        this.#cross(other),
      ),
      action('pickup:prop:3,4', '捡起', 'handler', 'off_screen_fallback', gate, () => this.#pickUp()),
      ...presses,
    ];
  }

  say(text) {
    this.queue.push(text);
    const open = this.listens && !(this.shutGates > 0 && this.shutGates--);
    if (open) this.#hear(this.queue.shift());
    this.set({ vc_ready: true, asr_pending: this.queue.length });
    return { fed: open, pending: this.queue.length, ...(!open && { reason: 'gate_closed' }) };
  }

  later(change, ms = this.beatMs) {
    const timer = setTimeout(() => (this.#timers.delete(timer), change()), ms);
    this.#timers.add(timer);
  }

  #inThisTalk(change) {
    const talk = this.#talks;
    this.later(() => talk === this.#talks && change());
  }

  /** Like the real game's, a control gets a new node number each time it is built. */
  button(parent, label, run, execution = 'tap', rect = { x: 700, y: 100, w: 220, h: 168 }) {
    const node = `@Button@${++this.#nodes}`;
    return { path: `${parent}/${node}`, label: label ?? node, run, execution, rect };
  }

  #missed() {
    return this.isCovered || (this.misses > 0 && this.misses-- > 0);
  }

  #leaveMenu() {
    if (this.inWorld || this.hasVoice) return;
    if (!this.character) return this.#book.open();
    this.enterWorld(true);
  }

  enterWorld(loads = false) {
    this.state = {
      ...OUTSIDE,
      ...VOICE,
      ws_open: false,
      bag_size: 1,
      bag_items: { toy_ball: 2 },
      phone_app: '',
      phone_settling: false,
    };
    this.set({
      fsm_state: 'EXPLORE',
      wallet: { flowers: 3, stampProgress: 0, stampsTotal: 0 },
      player_tile: { x: 0, y: 0 },
    });
    this.#populate('village_forest');
    const connect = () =>
      this.set({ gate_reason: '', bootstrapping: false, ws_open: this.online, world_id: this.online ? 'w_1' : '' });
    if (!loads) return connect();
    this.set({ gate_reason: 'loading_world', bootstrapping: true });
    this.isCovered = true;
    this.later(connect, 10 * this.beatMs);
    this.later(() => (this.isCovered = false), 35 * this.beatMs);
  }

  #populate(scene) {
    const names = scene === 'home_interior' ? [] : VILLAGERS.slice(0, this.online ? undefined : 3);
    const villagers = names.map((name, index) => ({ id: `villager_${index}`, name, fairy: false }));
    const people = [...villagers, { id: this.#fairy, name: '点点', fairy: true }];
    const npcs = people.map((npc, index) => ({ ...npc, dead: false, tile: { x: index, y: 9 } }));
    this.set({
      scene_id: scene,
      npcs,
      npc_count: npcs.length,
      npc_ids: npcs.map(({ id, fairy }) => (fairy ? `${id}(fairy)` : id)),
    });
    this.#leaveTalk();
  }

  #leaveTalk() {
    this.#talks++;
    for (const field of Object.keys(this.state)) if (field.startsWith('creation_')) delete this.state[field];
    this.set({ selected: '', in_creation: false, fsm_state: 'EXPLORE' });
    this.controls = [
      this.button('/root/World/Hud', undefined, () => this.#flipPhone(), 'tap', { x: 20, y: 552, w: 108, h: 148 }),
    ];
  }

  #speak(line) {
    this.set({ banner_text: line, banner_visible: true, fsm_state: 'SPEAKING' });
    this.#inThisTalk(() => this.set({ fsm_state: 'LISTENING' }));
  }

  #talk(name) {
    const begin = () => {
      this.#leaveTalk();
      this.set({ selected: name, last_greeting: `我是${name}。` });
      this.#speak(`我是${name}。`);
    };
    if (this.state.selected === '') return begin();
    // As in the real game, it counts as settled on the present partner while the player is still on the way.
    if (this.state.selected === name || this.eatsTaps) return undefined;
    this.#talks++;
    this.set({ fsm_state: 'APPROACH' });
    return this.#inThisTalk(begin);
  }

  #hear(text) {
    this.heard.push(text);
    if (!this.inWorld) return this.#book.hear();
    if (this.state.naming_item !== '') {
      this.#name = text;
      return this.later(() => this.set({ vc_confirming: this.state.naming_item !== '' }));
    }
    this.set({ fsm_state: 'THINKING', banner_visible: false });
    const { selected, in_creation, wallet } = this.state;
    const creates = selected === '点点' && text.includes('造') && wallet.flowers > 0;
    return this.#inThisTalk(() =>
      creates || in_creation ? this.#ask(in_creation ? 1 : 0) : this.#speak(`你说：${text}`),
    );
  }

  #ask(index) {
    const { category, question, options } = QUESTIONS[index];
    this.set({ in_creation: true, fsm_state: 'CREATION', creation_goal: 'prop', creation_category: category });
    this.set({ creation_question: question, creation_options: options });
    const answer = () => {
      this.set({ creation_question: '施法中…' });
      this.#inThisTalk(() => (index + 1 < QUESTIONS.length ? this.#ask(index + 1) : this.#create()));
    };
    const cards = options.map(({ label }) => this.button('/root/World/Cards', label, () => this.#inThisTalk(answer)));
    this.controls = [...cards, this.button('/root/World/Cards', '✕', () => this.#leaveTalk())];
  }

  #create() {
    const item = crypto.randomUUID();
    this.#leaveTalk();
    this.state.wallet.flowers--;
    this.set({ naming_item: item, banner_text: '做好了！', banner_visible: true, vc_open: true });
    const lapse = () =>
      this.state.naming_item === item &&
      (this.state.vc_confirming ? this.later(lapse, this.namingMs) : this.set({ naming_item: '' }));
    this.later(lapse, this.namingMs);
  }

  #confirm(id) {
    if (id === 'confirm_replay') return;
    this.set({ vc_confirming: false });
    if (id !== 'confirm_accept') return;
    this.names.push(this.#name);
    this.set({ naming_item: '', banner_text: '名字真好！' });
  }

  #flipPhone() {
    this.set({ phone_open: !this.state.phone_open, phone_app: '' });
    const app = (id) => () => {
      this.set({ phone_app: this.state.phone_app === id ? '' : id, phone_settling: true });
      this.later(() => this.set({ phone_settling: false }));
    };
    const apps = [
      ['物品', 'items'],
      ['设置', 'settings'],
      ['贴纸', 'stickers'],
    ];
    this.phoneControls = apps.map(([label, id]) => this.button('/root/World/Phone', label, app(id), 'gui'));
    this.phoneControls[2].off = 'disabled';
  }

  #walk(id, x) {
    if (!this.unreachable.has(id)) return this.set({ player_tile: { x, y: 9 } });
    return { predicate: 'arrive', note: '还没走到', waited_sec: 10, deadline_sec: 10, dist_to_target: 8.4 };
  }

  #cross(scene) {
    this.#populate(scene);
    this.set({ transitioning: true, gate_reason: 'scene_transition' });
    this.later(() => this.set({ transitioning: false, gate_reason: '' }), 5 * this.beatMs);
  }

  #pickUp() {
    this.set({ bag_items: { ...this.state.bag_items, plank: (this.state.bag_items.plank ?? 0) + 1 }, bag_size: 2 });
  }
}
