// The battle process: the game's simulator behind lines of JSON. Node runs it as it is, so it is plain JavaScript.
import { createInterface } from 'node:readline';
import { Field } from './field.mjs';
import { loadSimulator } from './load.mjs';

const IDLE_MS = 50;

const fields = new Map();
const loaded = loadSimulator(process.argv[2]).then(
  (simulator) => ({ simulator }),
  (error) => ({ problem: problemOf(error) }),
);
let timer;

function problemOf(error) {
  return String(error?.message ?? error);
}

function say(frame) {
  process.stdout.write(`${JSON.stringify(frame)}\n`);
}

/** A battle in which the simulator has thrown is given up, and no result is sent for it. */
function guarded(battleId, task) {
  try {
    task();
  } catch (error) {
    fields.delete(battleId);
    say({ t: 'failed', battleId, problem: problemOf(error) });
  }
}

function forEachField(task) {
  for (const [battleId, field] of fields) guarded(battleId, () => task(field, battleId));
}

function advance() {
  clearTimeout(timer);
  forEachField((field, battleId) => {
    field.advance().forEach(say);
    if (field.finished) fields.delete(battleId);
  });
  if (fields.size > 0) timer = setTimeout(advance, [...fields.values()].some(({ isBehind }) => isBehind) ? 0 : IDLE_MS);
}

function obey(frame, { simulator, problem }) {
  const { t, rid, battleId } = frame;
  if (t === 'loaded' || t === 'ping') return say({ t, rid, problem });
  if (t === 'start') guarded(battleId, () => fields.set(battleId, new Field(simulator, frame)));
  if (t === 'end') guarded(battleId, () => fields.get(battleId)?.end(frame.reason));
  if (t === 'drop') fields.delete(battleId);
  if (t === 'pool') forEachField((field) => field.syncPool(frame));
  if (t === 'pause') forEachField((field) => field.pause(frame.on));
  advance();
}

createInterface({ input: process.stdin })
  .on('line', (line) => void loaded.then((outcome) => obey(JSON.parse(line), outcome)))
  .on('close', () => process.exit());
