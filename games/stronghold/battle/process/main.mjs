// The battle worker, around the game's simulator. It is run as it is, so it is plain JavaScript.
import { Field } from './field.mjs';
import { loadSimulator } from './load.mjs';

const IDLE_MS = 50;

const fields = new Map();
let loaded;
let timer;

function problemOf(error) {
  return String(error?.message ?? error);
}

/** A battle in which the simulator has thrown is given up, and no result is sent for it. */
function guarded(battleId, task) {
  try {
    task();
  } catch (error) {
    fields.delete(battleId);
    postMessage({ t: 'failed', battleId, problem: problemOf(error) });
  }
}

function forEachField(task) {
  for (const [battleId, field] of fields) guarded(battleId, () => task(field, battleId));
}

function advance() {
  clearTimeout(timer);
  forEachField((field, battleId) => {
    field.advance().forEach((frame) => postMessage(frame));
    if (field.finished) fields.delete(battleId);
  });
  if (fields.size > 0) timer = setTimeout(advance, [...fields.values()].some(({ isBehind }) => isBehind) ? 0 : IDLE_MS);
}

function obey(frame, { simulator, problem }) {
  const { t, rid, battleId } = frame;
  if (t === 'load' || t === 'ping') return postMessage({ t, rid, problem });
  if (t === 'start') guarded(battleId, () => fields.set(battleId, new Field(simulator, frame)));
  if (t === 'end') guarded(battleId, () => fields.get(battleId)?.end(frame.reason));
  if (t === 'drop') fields.delete(battleId);
  if (t === 'pool') forEachField((field) => field.syncPool(frame));
  if (t === 'pause') forEachField((field) => field.pause(frame.on));
  advance();
}

globalThis.onmessage = ({ data: frame }) => {
  if (frame.t === 'load')
    loaded = loadSimulator(frame.data).then(
      (simulator) => ({ simulator }),
      (error) => ({ problem: problemOf(error) }),
    );
  void Promise.resolve(loaded).then((outcome = {}) => obey(frame, outcome));
};
