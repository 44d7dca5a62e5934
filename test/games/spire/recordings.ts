import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { sharedFile } from '../../support/shared.ts';
import { offlineSeat } from './offline.ts';

export const capture = (...parts) => sharedFile('games', 'spire', 'captures', ...parts);

export function linesOf(path) {
  const bytes = readFileSync(path);
  const text = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export function recordedRuns() {
  return readdirSync(capture('runs')).map((file) => ({
    name: file.replace('.jsonl.gz', ''),
    lines: linesOf(capture('runs', file)),
  }));
}

/** Plays a recording through the pack and the host's renderer: per line, the pack's verdict and the two replies. */
export async function replay(lines) {
  const seat = offlineSeat();
  const steps = [];
  let before;
  for (const line of lines) {
    const call = line.action && seat.tryTranslate(line.action, before.state);
    const receipt = { status: 200, headers: {}, body: line.reply };
    const sent = call && seat.prepare(call, before.state).send?.json;
    const { state } = await seat.read(line.state);
    const verdict = call && seat.conclude({ call, before: before.state, receipt, after: state });
    const view = seat.view(state);
    const report = line.action ? { ok: true, outcome: 'done', ...verdict } : { ok: true };
    steps.push({
      line,
      before,
      state,
      view,
      call,
      sent,
      verdict,
      delta: seat.delta(view, report),
      full: seat.full(view),
    });
    before = steps.at(-1);
  }
  return steps;
}

/**
 * Tokens (o200k_base) per recorded run: of the mod's minified states, of the replies that one client gets over the run
 * (a full observation, then deltas), and of a full observation of every state.
 */
export async function spireTokens() {
  const total = (texts) => texts.reduce((sum, text) => sum + encode(text).length, 0);
  const counts = [];
  for (const { name, lines } of recordedRuns()) {
    const steps = await replay(lines);
    counts.push({
      run: name,
      states: lines.length,
      json: total(lines.map(({ state }) => JSON.stringify(state))),
      deltas: total(steps.map(({ delta }) => delta)),
      full: total(steps.map(({ full }) => full)),
    });
  }
  return counts;
}
