import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { checkView } from '../../core/observation/check-view.ts';
import { EventLog } from '../../core/observation/events.ts';
import { permits } from '../../core/play/permissions.ts';
import { resultReport } from '../../core/play/sequence.ts';
import { ShownViews } from '../../core/play/shown-views.ts';
import pack from '../../games/maliang/index.ts';
import manifest from '../../games/maliang/plugin.json' with { type: 'json' };

/** Replays transcripts of the real game, which were made by its makers' tools, through the pack and the host's renderer. */

export const RECORDINGS = [
  'onboarding',
  'enter-world',
  'naming',
  'dialogue',
  'tour',
  'edge-cases',
  'offline',
  'back-doors',
];
const HINT = 'This game has 5 flows: flow op=list.';

export function exchangesOf(dir, name) {
  const lines = readFileSync(join(dir, `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const replies = lines.filter((line) => line.dir === 'in');
  return lines
    .filter((line) => line.dir === 'out')
    .map(({ frame }, index) => ({ request: frame, reply: replies[index].frame, ms: replies[index].ms }));
}

export const isAction = ({ op, action, text }) =>
  (op === 'do' && typeof action === 'string') ||
  (op === 'say' && typeof text === 'string' && text !== '') ||
  op === 'reset_budget';

const stateIn = (reply) => reply.state ?? (reply.op === 'state' ? reply : undefined);

/** The two global actions whose flags follow from the state, for a list that was recorded before that state. */
function refreshed(actions, state) {
  const reasons = {
    say: state.gate_reason || (state.mic_open ? '' : 'mic_closed'),
    confirm: state.vc_confirming ? '' : 'not_confirming',
  };
  return actions.map((action) =>
    action.kind in reasons
      ? { ...action, enabled: !reasons[action.kind], reason_disabled: reasons[action.kind] }
      : action,
  );
}

/**
 * Each exchange with the game as it stood after it. The pack reads state, actions and labels together, and the
 * recordings do not, so a moment has the latest of each; before the first, the first.
 */
export function momentsOf(exchanges) {
  const replies = exchanges.map(({ reply }) => reply);
  let state = replies.map(stateIn).find(Boolean);
  let actions = replies.find((reply) => reply.actions)?.actions ?? [];
  return exchanges.map((exchange) => {
    const { request, reply } = exchange;
    state = stateIn(reply) ?? state;
    actions = reply.actions ?? refreshed(actions, state);
    return { ...exchange, state, actions, elements: request.op === 'access' ? reply.elements : [] };
  });
}

export function answerAt({ state, actions, elements }, { op }) {
  const answers = { state, actions: { actions }, access: { elements }, inject: { injected: true, ready: true } };
  return op in answers ? { ok: true, op, ...answers[op] } : { ok: false, error: `unknown op: ${op}` };
}

function renderer(events) {
  const store = { record: () => ({}), update() {} };
  const shownViews = new ShownViews({
    name: 'maliang',
    game: { manifest },
    store,
    clock: { now: Date.now, date: Date.now },
    events,
  });
  return (id, view, report, notices = []) => {
    const caller = { id, permits: permits([], []), signal: new AbortController().signal };
    const sight = { view, world: 0, eventsEnd: events.end };
    return shownViews.show(caller, sight, { report, since: report.outcome ? 'last' : undefined, notices }).text;
  };
}

/** One first observation, then for each recorded action what the pack makes of it, judged on the moment before the next. */
export async function replay(dir, name) {
  const moments = momentsOf(exchangesOf(dir, name));
  const events = new EventLog();
  const show = renderer(events);
  let now = moments[0];
  const link = { request: async (frame) => answerAt(now, frame) };
  const ctx = {
    settings: { reply_seconds: 1 },
    live: {},
    saved: {},
    event: (text) => events.add(text),
    link: () => link,
  };
  const look = async (moment) => {
    now = moment;
    const world = { ...(await pack.read(ctx)), at: moment.ms };
    return { moment, world, view: checkView(pack.view(world, ctx)) };
  };

  const starts = moments.flatMap(({ request }, index) => (index > 0 && isAction(request) ? [index] : []));
  const looks = [];
  const lookThrough = async (from, to) => {
    for (const moment of moments.slice(from, to)) looks.push(await look(moment));
    return looks.at(-1);
  };
  let seen = await lookThrough(0, starts[0]);
  const first = { ...seen, text: show('agent', seen.view, { ok: true }, [HINT]) };
  const played = [];
  for (const [turn, index] of starts.entries()) {
    const { request, reply: receipt } = moments[index];
    const before = seen;
    let call;
    try {
      call = pack.translateStep(request, before.world, ctx);
    } catch (error) {
      if (error.code !== 'NOT_LEGAL') throw error;
    }
    const sent = call && (await pack.prepare(ctx, call, before.world, 'key')).send;
    seen = await lookThrough(index, starts[turn + 1]);
    const step = { call: call ?? { action: 'press', args: {} }, before: before.world, receipt };
    // The host goes on looking until the pack has a verdict; here the last moment stands for that time.
    const verdict = pack.judge(step) ?? pack.judge({ ...step, after: { ...seen.world, at: seen.world.at + 60_000 } });
    played.push({
      request,
      receipt,
      before,
      call,
      sent,
      verdict,
      ...seen,
      text: show('agent', seen.view, resultReport(verdict)),
    });
  }
  return { first, played, looks };
}

/**
 * Tokens (o200k_base) of each reply's text, and of the state and actions at that moment as compact JSON.
 * `dir` holds the recordings. `kind` is `observe` for a recording's first, full observation.
 */
export async function maliangTokens(dir) {
  const replies = [];
  for (const recording of RECORDINGS.filter((name) => name !== 'back-doors')) {
    const { first, played } = await replay(dir, recording);
    for (const {
      moment: { state, actions },
      text,
      call,
      verdict,
    } of [first, ...played]) {
      const kind = verdict ? (call?.action ?? 'unlisted') : 'observe';
      const wire = encode(JSON.stringify({ state, actions })).length;
      replies.push({ recording, kind, inVillage: state.npc_count >= 8, wire, ours: encode(text).length, text });
    }
  }
  const sum = (field) => replies.reduce((total, reply) => total + reply[field], 0);
  return { wire: sum('wire'), ours: sum('ours'), replies };
}
