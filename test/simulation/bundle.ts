import { loadEdited } from '../support/edited.ts';

/** The simulation as one module, which runs several times faster than through a test runner. `edits` change its source first. */
export function loadSimulation(edits = []) {
  return loadEdited('test/simulation/schedule.ts', edits, ['test/simulation/virtual-globals.ts']);
}
