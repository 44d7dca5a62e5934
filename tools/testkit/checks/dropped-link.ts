import { setTimeout as sleep } from 'node:timers/promises';
import pointer from 'jsonpointer';
import { mainLinkOf, traitsOf } from '../../../core/packaging/link-traits.ts';
import { callText } from '../../../core/play/journal.ts';
import { headline } from '../../../core/protocol/reply.ts';
import { canonical } from '../../../core/util/json.ts';
import { shorten } from '../../../core/util/text.ts';
import { valueAt } from '../../../host/links/pairing.ts';
import type { LinkSpec } from '../../../schemas/types/manifest.js';
import type { RecordingLine } from '../../../schemas/types/recording.js';
import { demandOk, recordedLines, type Bench } from '../bench.ts';
import { Player, type Move } from '../player.ts';
import { failed, passed, skipped, type CheckResult } from '../report.ts';
import { wasAccepted, type PlayOptions } from './play.ts';

const NAME = 'dropped-link';
const RECONNECT_MS = 3_000;
const POLL_MS = 100;

/** Breaks the link under the first action that is sent. The verdict needs the whole recording, so it comes later. */
export async function dropLink(bench: Bench, { seed, moves }: PlayOptions): Promise<() => CheckResult> {
  const player = new Player(bench, seed);
  player.beforeWrite = () => bench.call('dropLink');
  await player.look();
  let unsent: Move | undefined;
  for (let made = 0; made < moves; made++) {
    const move = await player.move();
    if (!move) break;
    if (move.reply.body.outcome === 'unknown') return afterTheDrop(bench, move);
    if (wasAccepted(move) && player.seen.actions[move.call.action]?.kind !== 'read') unsent ??= move;
  }
  if (!unsent) return () => skipped(NAME, 'No action was sent.');
  if (traitsOf(mainLinkOf(bench.draft.manifest)).ownsProgram && (await outlivesItsProcess(bench, player)))
    return () => passed(NAME, 'The pack keeps the game itself, and a new process was brought to the same view.');
  const fix = 'Return {send: frame} from prepare: a frame that the pack sends itself can be lost or doubled unnoticed.';
  return () => failed(NAME, `${callText(unsent.call)} was done, but the host never sent an action. ${fix}`);
}

/** Where `saved` is the game, an engine holds only a copy, so nothing that it is told can be lost or doubled. */
async function outlivesItsProcess(bench: Bench, player: Player): Promise<boolean> {
  const before = await player.look();
  demandOk(await bench.call('control', { op: 'close' }));
  return canonical((await player.look()).view) === canonical(before.view);
}

async function afterTheDrop(bench: Bench, { call, id }: Move): Promise<() => CheckResult> {
  const patience = performance.now() + RECONNECT_MS;
  while (!(await bench.call('observe')).body.ok && performance.now() < patience) await sleep(POLL_MS);
  const repeated = (await bench.call('act', { ...call, id })).body;
  const next = (await bench.call('act', { ...call, blind: true })).body;
  await bench.call('control', { op: 'resolve', text: 'a test dropped the link' });
  await bench.call('observe');
  return () => {
    if (repeated.outcome !== 'unknown')
      return failed(NAME, `With its id again, ${callText(call)} gave ${headline(repeated)}`);
    if (next.code !== 'HALTED') return failed(NAME, `The seat did not halt: the next action gave ${headline(next)}`);
    const [frame] = resendsOfTheAction(bench);
    if (frame === undefined) return passed(NAME, `${callText(call)} was unknown, halted the seat, and was sent once.`);
    const fix = 'Only the host may send an action; after a new connection, read the state and resend nothing.';
    return failed(NAME, `The frame ${shorten(JSON.stringify(frame), 200)} was sent twice. ${fix}`);
  };
}

function resendsOfTheAction(bench: Bench): unknown[] {
  const sent = recordedLines(bench.wireFile).filter(({ dir }) => dir === 'out');
  const begun = sent.findLastIndex(({ action, continues }) => action && !continues);
  const spec = bench.draft.manifest.links?.[sent[begun]?.link ?? ''];
  if (!spec) return [];
  const own = sent.slice(begun).filter(({ action }) => action);
  const dropped = new Set(own.map((line) => lasting(line, spec)));
  // A child process dies with its link, so telling the next one of the moves so far doubles nothing.
  const others = (traitsOf(spec).ownsProgram ? sent.slice(0, begun) : sent).filter((line) => !own.includes(line));
  return others.filter((line) => dropped.has(lasting(line, spec))).map(({ frame }) => frame);
}

function lasting({ frame }: RecordingLine, { volatile = [] }: LinkSpec): string {
  const copy = structuredClone(frame);
  for (const path of volatile) if (valueAt(copy, path) !== undefined) pointer.set(copy as object, path, null);
  return canonical(copy);
}
