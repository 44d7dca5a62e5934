import { expect } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import pack from '../../games/maliang/index.ts';
import { oddFieldFaults } from '../support/odd-fields.ts';
import { answerAt } from './maliang-recordings.ts';

/** What the pack makes of one moment: the game's `state`, `actions` and `elements`. */
export async function lookAt(moment) {
  const link = { request: async (frame) => answerAt(moment, frame) };
  const ctx = { settings: { reply_seconds: 1 }, live: {}, saved: {}, event() {}, link: () => link };
  const world = JSON.parse(JSON.stringify(await pack.read(ctx)));
  return { world, view: checkView(pack.view(world, ctx)) };
}

/** What goes wrong when each field of these moments is null or missing. */
export async function faultsOfOddCopies(moments) {
  const faults = [];
  const seen = new Set(['state', 'actions', 'state.ok', 'state.op']);
  for (const { state, actions, elements } of moments) {
    const whole = (await lookAt({ state, actions, elements })).view;
    const viewOf = async (copy) => {
      const { view } = await lookAt(copy);
      if (whole.status === 'turn' && actions.length > 1) expect(view.status).toBe('turn');
      expect(view.legal.length).toBeGreaterThanOrEqual(whole.legal.length - 1);
      return view;
    };
    faults.push(...(await oddFieldFaults({ state, actions, elements }, viewOf, { seen })));
  }
  return faults;
}
