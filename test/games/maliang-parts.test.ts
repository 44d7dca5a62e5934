import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import { compileCondition } from '../../core/observation/conditions.ts';
import { choiceFor } from '../../games/maliang/choices.ts';
import { waitStepOf } from '../../games/maliang/conds.ts';
import { FIELDS } from '../../games/maliang/fields.ts';
import { enterWorld } from '../../games/maliang/reports.ts';
import pack from '../../games/maliang/index.ts';
import { viewOf } from '../../games/maliang/view.ts';
import { MaliangWorld } from './maliang-world.ts';
import { BACK_DOORS, startMaliang } from './maliang.ts';

const SEEDED = { seed: 5, numRuns: 300 };

function worldOf(change = {}, extra = []) {
  const standIn = new MaliangWorld({});
  standIn.set(change);
  return { state: standIn.snapshot(), actions: [...standIn.actions(), ...extra], texts: [], tiles: {}, at: 0 };
}

const rowsOf = (part) => Object.fromEntries(part.rows.map(({ key, text }) => [key, text]));

/** The pack's context, with a link that answers from a function. */
function contextOf(answer, settings = {}) {
  const link = { request: async (frame) => answer(frame), close: async () => void (link.closed = true) };
  return { settings: { reply_seconds: 1, ...settings }, live: {}, event() {}, link: () => link };
}

test('whatever the labels, each listed button has one name, and that name presses it', () => {
  const label = fc.oneof(
    fc.constantFrom('a', 'a#2', 'button', '@Button@7', '@Control@8', '', ' a ', 'a\nb'),
    fc.string(),
  );
  const property = fc.property(fc.array(fc.tuple(label, fc.boolean(), fc.constantFrom('tap', 'gui'))), (buttons) => {
    const actions = buttons.map(([text, enabled, execution], index) => ({
      action_id: `press:btn:/root/World/${index}`,
      kind: 'press',
      label: text,
      execution,
      screen_rect: null,
      enabled,
      reason_disabled: enabled ? '' : 'disabled',
    }));
    const world = { ...worldOf(), actions };
    const pressed = checkView(viewOf(world, {})).legal.filter(({ action }) => action === 'press');
    expect(pressed.map((call) => choiceFor(world, call).wire)).toEqual(actions.filter(({ enabled }) => enabled));
  });
  fc.assert(property, SEEDED);
});

test('a kind of action that the pack does not know is shown, and not offered', () => {
  const world = worldOf({}, [{ action_id: 'teleport:oz', kind: 'teleport', label: '', enabled: true }]);
  expect(rowsOf(viewOf(world, {}).sections.disabled).teleport).toBe('unknown to this pack');
  expect(() => pack.translateStep({ op: 'do', action: 'teleport:oz' }, world)).toThrow('does not list');
});

test('tasks, guiding, placing and options without a card are shown', () => {
  const view = viewOf(
    worldOf({
      active_task: {
        id: 't',
        type: 'deliver',
        npcName: '阿牛',
        message: '你好',
      },
      guide_active: true,
      guide_target: '池塘',
      placing: true,
      place_item_id: 'lamp',
      place_tile: {
        x: 1,
        y: 2,
      },
      in_creation: true,
      creation_question: '什么颜色？',
      creation_options: [
        {
          id: 'red',
          label: '红色',
        },
      ],
    }),
    {},
  );
  expect(rowsOf(view.sections.game)).toMatchObject({
    task: 'type "deliver", npcName "阿牛", message "你好"',
    guided_to: '池塘',
    placing: 'lamp at 1,2, does not fit',
    options: '"红色"',
  });
});

test.each([
  [{ speaking: true }, 'turn'],
  [{ fsm_state: 'SPEAKING', selected: '阿牛' }, 'busy'],
  [{ naming_item: 'x', speaking: true }, 'busy'],
  [{ in_creation: true, creation_question: '拼上啦…' }, 'busy'],
  [{ gate_reason: 'loading_world' }, 'idle'],
  [{ gate_reason: 'blocked_by_overlay' }, 'turn'],
])('with %j the status is %s', (change, status) => {
  expect(viewOf(worldOf(change), {}).status).toBe(status);
});

test("boxes are in the picture's own pixels, and leave out the phone's viewport", async () => {
  const game = await startMaliang();
  onTestFinished(game.close);
  game.world
    .actions()
    .find(({ action_id }) => action_id === 'phone:open')
    .run();
  const { boxes } = await pack.screenshot(contextOf(game.answer, { screenshot_px: 640 }));
  expect(boxes).toContainEqual({ label: 'talk 点点', x: 280, y: 120, width: 80, height: 80 });
  expect(boxes.filter(({ label }) => label.startsWith('press'))).toEqual([
    { label: 'press button', x: 10, y: 276, width: 54, height: 74 },
  ]);
});

test('a build without actions is refused, and a reply out of place ends the connection', async () => {
  const old = contextOf(({ op }) => (op === 'state' ? { ok: true, op } : { ok: false, error: `unknown op: ${op}` }));
  await expect(pack.read(old)).rejects.toMatchObject({ code: 'GAME_VERSION' });
  const muddled = contextOf(() => ({ ok: true, op: 'wait' }));
  await expect(pack.read(muddled)).rejects.toMatchObject({ code: 'BAD_FRAME' });
  expect(muddled.link().closed).toBe(true);
});

test('any wait is imported as a condition that can be evaluated, or refused with the reason', () => {
  const state = Object.fromEntries(viewOf(worldOf(), {}).sections.state.rows.map(({ key, data }) => [key, data]));
  const field = fc.constantFrom(
    ...FIELDS,
    'wallet.flowers',
    'wallet.hearts',
    'active_task.type',
    'selected.x',
    'x || true',
  );
  const mode = fc.constantFrom('present', 'truthy', 'falsy', 'equals', 'gte', 'changed', 'bogus');
  const target = fc.oneof(fc.integer(), fc.boolean(), fc.string(), fc.constantFrom('15', 'true', undefined));
  const property = fc.property(fc.record({ field, mode, target }), (cond) => {
    let step;
    try {
      step = waitStepOf({ conds: [cond] });
    } catch (error) {
      expect(error.code).toBe('BAD_FILE');
      return;
    }
    expect(compileCondition(step.wait).holds({ state })).toBeTypeOf('boolean');
  });
  fc.assert(property, { ...SEEDED, numRuns: 1500 });
});

test('any file is imported without a back door, or refused as a bad file', () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const op = fc.constantFrom('do', 'do', 'say', 'wait', 'inject', 'state', 'teleport', 'pick');
  const cmd = fc.oneof(fc.record({ op, action: any, text: any, conds: any }, { requiredKeys: ['op'] }), any);
  const trace = fc.array(fc.record({ cmd, reply: fc.oneof(fc.constant({ ok: true }), any) }), { maxLength: 3 });
  const registry = fc.record({
    flows: fc.array(fc.oneof(fc.record({ name: fc.string(), steps: fc.array(cmd, { maxLength: 2 }) }), any), {
      maxLength: 2,
    }),
  });
  const texts = fc.oneof(
    trace.map((lines) => lines.map((line) => JSON.stringify(line)).join('\r\n')),
    registry.map((value) => JSON.stringify(value)),
    fc.string(),
  );
  const property = fc.property(texts, (text) => {
    let flows;
    try {
      flows = pack.importFlows(text);
    } catch (error) {
      expect(error.code).toBe('BAD_FILE');
      return;
    }
    for (const step of Object.values(flows).flatMap(({ steps }) => steps)) expect(BACK_DOORS).not.toContain(step.op);
  });
  fc.assert(property, SEEDED);
});

test('the figures start anew in another world, and not in the menu or on the first sight of a world', () => {
  const ctx = { saved: { named: 2 } };
  for (const world of ['one', '', 'one']) enterWorld(ctx, world);
  expect(ctx.saved.named).toBe(2);
  enterWorld(ctx, 'two');
  expect(ctx.saved).toEqual({ world: 'two' });
});
