import { expect } from 'vitest';
import pack from '../../../games/spire/index.ts';
import { oddFieldFaults } from '../../support/odd-fields.ts';
import { drawn } from '../../support/pictures.ts';
import { offlineSeat } from './offline.ts';

const WHOLE_PARTS = /^(\w+|player\.hand|battle\.enemies)$/;
/** Without these, the only way on may be gone. The view then asks for the person. */
const WAYS_ON =
  /^(menu_screen|\w+\.(options|next_options|items|cards|relics|bundles)(\.\d+(\.(index|col))?)?|options.*)$/;

/** What goes wrong when each field of these states is null or missing. */
export async function faultsOfOddCopies(states) {
  const faults = [];
  const seen = new Set();
  for (const state of states) {
    let wholeStatus;
    const viewOf = async (copy, { path }) => {
      const seat = offlineSeat({ patience_ms: 0 });
      const { view } = await seat.read(copy).catch((error) => {
        if (error.code === 'MOD_MISMATCH' && WHOLE_PARTS.test(path)) return {};
        throw error;
      });
      wholeStatus ??= view.status;
      if (view && wholeStatus === 'turn' && !WHOLE_PARTS.test(path))
        expect(WAYS_ON.test(path) ? ['turn', 'idle'] : ['turn']).toContain(view.status);
      if (view) drawn(pack, view);
      return view;
    };
    faults.push(...(await oddFieldFaults(state, viewOf, { seen })).map((fault) => `${state.state_type} ${fault}`));
  }
  return faults;
}
