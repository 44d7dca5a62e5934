import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readFlow } from '../../core/flows/flow.ts';
import { compileCondition, factsOf } from '../../core/observation/conditions.ts';
import { observationOf } from '../../core/observation/render.ts';
import { waitStepOf } from '../../games/maliang/conds.ts';
import pack from '../../games/maliang/index.ts';
import { openHome, writeFiles } from '../support/home.ts';
import { sharedFile } from '../support/shared.ts';
import { answerAt, exchangesOf, isAction, maliangTokens, momentsOf, RECORDINGS, replay } from './maliang-recordings.ts';
import { BACK_DOORS, servePort } from './maliang.ts';

const captures = () => sharedFile('games', 'maliang', 'captures');
const FAIR = RECORDINGS.filter((name) => name !== 'back-doors');
const spoken = (request) => (request.action === 'say' ? { op: 'say', text: request.args.text } : request);
const traceOf = (name) =>
  exchangesOf(captures(), name)
    .map(({ request, reply }) => JSON.stringify({ t: 0, cmd: request, reply }))
    .join('\n');

function outcomeOf({ ok, fed, settled, pending }) {
  if (!ok || fed === false) return 'refused';
  return settled === false || pending > 0 ? 'partial' : 'done';
}

describe.each(FAIR)('%s', (name) => {
  test('each action becomes the recorded frame, and gets the outcome that its reply shows', async () => {
    const { played } = await replay(captures(), name);
    expect(played).toHaveLength(exchangesOf(captures(), name).filter(({ request }) => isAction(request)).length);
    for (const { request, receipt, before, call, sent, verdict, text } of played) {
      expect(verdict.outcome, JSON.stringify(request)).toBe(outcomeOf(receipt));
      if (receipt.error === 'unknown or unavailable action') expect(call).toBeUndefined();
      else expect(sent).toEqual(spoken(request));
      if (verdict.outcome !== 'refused') expect(before.view.legal.map(({ action }) => action)).toContain(call.action);
      if (receipt.execution && call.action !== 'say')
        expect(text).toContain(`${receipt.execution} (${receipt.execution_reason})`);
      if (receipt.settle_reason) expect(text).toContain(receipt.settle_reason.note);
    }
  });

  test('no option, reason or line of dialogue is lost', async () => {
    const { first, played, looks } = await replay(captures(), name);
    const told = [first, ...played].map(({ text }) => text).join('\n');
    for (const { world, view } of looks) {
      const offered = view.legal.filter(({ args }) => args);
      const ids = await Promise.all(
        offered.map(async (call) => (await pack.prepare({ live: {} }, call, world)).send.action),
      );
      const listed = world.actions.filter(({ kind }) => kind !== 'say');
      expect(ids.toSorted()).toEqual(
        listed
          .filter(({ enabled }) => enabled)
          .map(({ action_id }) => action_id)
          .toSorted(),
      );
      const reasons = view.sections.disabled?.rows.map(({ text }) => text) ?? [];
      for (const { reason_disabled } of listed.filter(({ enabled }) => !enabled))
        expect(reasons).toContain(reason_disabled);
      if (world.state.banner_visible) expect(told).toContain(world.state.banner_text);
    }
    for (const { world, view } of [first, ...played]) {
      for (const { args = {} } of view.legal.filter(({ action }) => action !== 'reset_budget'))
        for (const value of Object.values(args)) expect(told).toContain(value);
      const { creation_question = '', creation_options = [] } = world.state;
      for (const words of [creation_question, ...creation_options.map(({ label }) => label)])
        expect(told).toContain(words);
    }
  });
});

test('back-doors: the game obeyed each of them, and the pack neither translates nor imports one', () => {
  const doors = exchangesOf(captures(), 'back-doors').filter(({ request }) => BACK_DOORS.includes(request.op));
  expect(new Set(doors.map(({ request }) => request.op)).size).toBe(BACK_DOORS.length - 1);
  for (const { request, reply } of doors) {
    expect(() => pack.translateStep(request, { state: {}, actions: [] })).toThrow('never sent');
    expect(() => pack.importFlows(JSON.stringify({ cmd: request, reply }))).toThrow('never sent');
  }
});

test('the recorded waits that the game got wrong come out right, and the others as they did', async () => {
  const { looks } = await replay(captures(), 'edge-cases');
  const corrected = [];
  const waits = looks.filter(({ moment }) => moment.request.op === 'wait' && moment.reply.ok);
  for (const {
    moment: { request, reply },
    view,
  } of waits) {
    if (request.field === 'no_such_field' || request.conds?.[0].mode === 'bogus') {
      expect(() => waitStepOf(request)).toThrow('cannot be imported');
      continue;
    }
    const { wait } = waitStepOf(request);
    const facts = factsOf(observationOf(view, { allows: () => true }, [], 0));
    if (compileCondition(wait).holds(facts) !== reply.matched) corrected.push(wait);
  }
  expect(corrected).toEqual([
    'size(state.world_id) > 0',
    '!(size(state.world_id) > 0)',
    'size(state.wallet) > 0',
    'state.npc_count == 15',
    'has(state.wallet.flowers) && state.wallet.flowers >= 1',
  ]);
});

test('recordings import as traces, under lasting names and without the commands that failed', () => {
  const stepsOf = (name) => {
    const { recorded } = pack.importFlows(traceOf(name));
    expect(
      readFlow({ name, origin: 'home', file: name, bytes: Buffer.from(JSON.stringify(recorded)) }).findings,
    ).toEqual([]);
    return recorded.steps
      .filter(({ action }) => action)
      .map(({ action, args }) => `${action} ${Object.values(args)[0]}`);
  };
  expect(stepsOf('naming')).toEqual([
    'talk 点点',
    'say 点点，帮我做一个东西',
    'press 我自己',
    'press 小花',
    'say 转转',
    'confirm accept',
  ]);
  expect(stepsOf('tour')).toEqual([
    'phone open',
    'press 回家',
    'phone close',
    'talk 猪大哥',
    'talk 小红帽',
    'enter home_interior',
  ]);
  expect(stepsOf('onboarding').slice(0, 5)).toEqual([
    'press start',
    'press next',
    'press next',
    'say 我叫小马',
    'press yes',
  ]);
});

test('replies cost at most a twentieth of the state and actions on the wire', async () => {
  const { wire, ours, replies } = await maliangTokens(captures());
  expect(ours * 20).toBeLessThanOrEqual(wire);
  const isWhole = ({ text }) => text.includes('walk: to=');
  const inVillage = replies.filter((reply) => reply.inVillage);
  expect(inVillage.length).toBeGreaterThan(30);
  for (const reply of inVillage)
    expect(reply.ours * (isWhole(reply) ? 15 : 20), reply.text).toBeLessThanOrEqual(reply.wire);
});

/** Polls that found nothing new but where people stood. */
function isNews({ request, state }, index, moments) {
  const gist = (of) => JSON.stringify({ ...of, npcs: 0, player_pos: 0 });
  return request.op !== 'state' || index === 0 || gist(state) !== gist(moments[index - 1].state);
}

/** A recording on a socket. Between two actions the game passes through its recorded states, one for each look. */
async function serveRecording(name) {
  const moments = momentsOf(exchangesOf(captures(), name)).filter(isNews);
  // A state whose own actions were recorded a moment later is served together with them.
  const isPassing = (at) => moments[at + 1]?.request.op === 'actions';
  const mayAdvance = (at) => at + 1 < moments.length && !isAction(moments[at + 1].request);
  const differences = [];
  let at = 0;
  const served = await servePort((request) => {
    if (isAction(request)) {
      while (mayAdvance(at)) at++;
      const recorded = moments[++at];
      if (JSON.stringify(request) !== JSON.stringify(recorded?.request)) differences.push(request);
      // The makers let refused sentences pile up, where the pack empties the queue before each.
      if (recorded?.reply.fed) return { ...recorded.reply, pending: 0 };
      return recorded?.reply ?? { ok: false, error: 'the recording has ended' };
    }
    if (request.op === 'state' && mayAdvance(at))
      do at++;
      while (mayAdvance(at) && isPassing(at));
    return answerAt(moments[at], request);
  });
  onTestFinished(served.close);
  const unplayed = () => moments.slice(at + 1).filter(({ request }) => isAction(request));
  return { home: openHome({ env: { MALIANG_HARNESS_PORT: String(served.port) } }), differences, unplayed };
}

test.each([
  ['enter-world', ['world_ready']],
  ['onboarding', ['onboarding']],
  ['naming', ['naming_e2e', 'name=转转', 'intent=点点，帮我做一个东西']],
])('through the host, on %s, the flow %j sends the actions that the makers sent', async (name, flow) => {
  const { home, differences, unplayed } = await serveRecording(name);
  const reply = await home.json(['flow', 'maliang', 'run', ...flow]);
  expect(reply, reply.message).toMatchObject({ ok: true });
  expect([differences, unplayed()]).toEqual([[], []]);
});

test('through the host, the imported trace of a naming sends what the makers sent', async () => {
  const name = 'naming';
  const { home, differences, unplayed } = await serveRecording(name);
  const flow = pack.importFlows(traceOf(name)).recorded;
  writeFiles(home.dir, { 'played.json': flow });
  const reply = await home.json(['flow', 'maliang', 'run', join(home.dir, 'played.json')]);
  expect(reply, reply.message).toMatchObject({ ok: true });
  expect([differences, unplayed()]).toEqual([[], []]);
});
