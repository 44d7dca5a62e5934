import { once } from 'node:events';
import { createServer } from 'node:net';
import { MaliangWorld } from './maliang-world.ts';

export const BACK_DOORS = [
  'teleport',
  'scene',
  'pick',
  'pickup',
  'talk_npc',
  'talk_fairy',
  'click_ui',
  'phone',
  'accept',
  'replay',
  'retry',
  'photo',
  'reset_intro',
  'tap',
  'drag',
  'swipe',
  'long_press',
  'pinch',
];

/**
 * The game's port, with its hazards: a new client evicts the last and inherits its pending reply, requests run one at
 * a time, and each read is decoded by itself. `answer` gets a request and gives the reply, or a promise of it.
 */
export async function servePort(answer, port = 0) {
  const served = { port, connections: 0, requests: [], bytes: [] };
  let client;
  let lines = [];
  let pending = false;

  const replyTo = (line) => {
    let request;
    try {
      request = JSON.parse(line);
    } catch {
      return { ok: false, error: line.trim() ? 'bad json' : 'empty' };
    }
    served.requests.push(request);
    return answer(request);
  };
  const work = async () => {
    if (pending) return;
    pending = true;
    while (lines.length > 0) {
      const reply = await replyTo(lines.shift());
      if (client?.writable) client.write(`${JSON.stringify(reply)}\n`);
    }
    pending = false;
  };
  const server = createServer({ noDelay: true }, (socket) => {
    let rest = '';
    client?.destroy();
    client = socket;
    lines = [];
    served.connections++;
    socket.on('error', () => {});
    socket.on('data', (chunk) => {
      served.bytes.push(chunk);
      // The worst split that TCP may make: between every two bytes.
      const parts = (rest + [...chunk].map((byte) => Buffer.from([byte]).toString()).join('')).split('\n');
      rest = parts.pop();
      lines.push(...parts);
      void work();
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  served.port = server.address().port;
  served.close = () => {
    client?.destroy();
    return new Promise((resolve) => server.close(resolve));
  };
  return served;
}

/**
 * A stand-in for maliang, not the game. It obeys back doors as the game does, and notes each in `violations`, along
 * with anything else that a fair client must not send. The caller closes it.
 */
export async function startMaliang({ port = 0, headless = false, jpeg = btoa('a stand-in picture'), ...options } = {}) {
  const world = new MaliangWorld(options);
  const violations = [];
  const holds = new Map();
  let rev = 0;

  const listed = () => world.actions().map(({ run: _run, ...action }) => (headless ? shrunk(action) : action));
  const noVoice = { ok: false, error: 'no active VoiceCapture (current)' };
  const ops = {
    state: () => world.snapshot(),
    actions: () => ({ actions: listed(), rev: ++rev }),
    access: ({ texts }) => ({ elements: elementsOf(world, listed(), texts), rev: ++rev }),
    inject() {
      if (!world.hasVoice) return noVoice;
      world.queue = [];
      world.set({ vc_ready: true, asr_pending: 0 });
      return { injected: true, ready: true };
    },
    say: ({ text }) =>
      !text ? { ok: false, error: 'say needs non-empty text' } : world.hasVoice ? world.say(text) : noVoice,
    do({ action: id, args }) {
      const action = world.actions().find(({ action_id }) => action_id === id);
      if (!action) return { ok: false, action: id, error: 'unknown or unavailable action' };
      if (!action.enabled) return { ok: false, action: id, error: `action disabled: ${action.reason_disabled}` };
      const settle_reason = id === 'say' ? void world.say(args.text) : action.run();
      const { execution, execution_reason } = action;
      const payload = { state: world.snapshot(), actions: listed(), rev: ++rev };
      return { action: id, execution, execution_reason, settled: !settle_reason, settle_reason, ...payload };
    },
    wait: () => ({ matched: false, settled: false, state: world.snapshot(), actions: listed(), rev: ++rev }),
    reset_budget() {
      if (!world.inWorld) return { ok: false, error: 'world 无 harness_reset_play_budget' };
      world.set({ play_blocked: false, gate_reason: '' });
      return {};
    },
    screencap({ wire, max_dim: longest = 960 }) {
      if (!wire) violations.push('a screenshot was written on the device');
      if (headless) return { ok: false, error: 'no viewport image' };
      const scale = longest === 0 ? 1 : Math.min(1, longest / 1280);
      return { w: 1280 * scale, h: 720 * scale, jpg_b64: jpeg };
    },
  };
  const answer = async (request) => {
    const { op } = request;
    if (BACK_DOORS.includes(op)) {
      violations.push(`the back door ${op}`);
      return { ok: true, op };
    }
    if (!Object.hasOwn(ops, op)) return { ok: false, error: `unknown op: ${op}` };
    const reply = { ok: true, op, ...ops[op](request) };
    const held = holds.get(op);
    holds.delete(op);
    await held?.();
    return reply;
  };
  const served = await servePort(answer, port);

  const { close } = served;
  return Object.assign(served, {
    world,
    violations,
    answer,
    sent: (op) => served.requests.filter((request) => request.op === op),
    /** Keeps back the reply to the next request with this op, and so all after it, until `release`. */
    hold(op) {
      let release;
      const released = new Promise((resolve) => (release = resolve));
      const reached = new Promise((resolve) => holds.set(op, () => (resolve(), released)));
      return { reached, release };
    },
    close: () => (world.close(), close()),
  });
}

function shrunk(action) {
  const side = action.action_id.includes('/root/Menu/')
    ? { x: 0, y: 0, w: 64, h: 64 }
    : { x: -48, y: -48, w: 160, h: 160 };
  return { ...action, screen_rect: action.screen_rect && side };
}

function elementsOf({ state, isCovered }, actions, texts) {
  const things = actions
    .filter(({ kind }) => ['talk', 'walk', 'enter_portal', 'pickup'].includes(kind))
    .map((action) => ({
      id: action.target_id,
      kind: action.target_id.split(':')[0],
      label: action.label,
      world: { tile: { x: 34, y: 9 } },
      actions: [action],
    }));
  const labels = [
    `${Math.round(Math.random() * 60)} fps（帧）`,
    state.banner_visible && state.banner_text,
    state.phone_open && '电量充足',
  ];
  const written = labels
    .filter(Boolean)
    .map((label, index) => ({ id: `ui:/root/@Label@${index}`, kind: 'text', label, world: null, actions: [] }));
  if (isCovered)
    written.push({ id: 'ui:/root/Loading/@Label@9', kind: 'text', label: '100%', world: null, actions: [] });
  return [...things, ...(texts ? written : [])];
}
