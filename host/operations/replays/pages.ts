import { checkedLeaves, Shapes, type Leaf } from '../../../core/observation/album.ts';
import { blocksOf, changedLines } from '../../../core/observation/blocks.ts';
import { statusText } from '../../../core/observation/render.ts';
import { callText } from '../../../core/play/journal.ts';
import { messageOf } from '../../../core/protocol/errors.ts';
import { PAGE_STEPS, type Frame, type Page } from './protocol.ts';
import { picturedOf, type Replay, type Shown } from './replay.ts';

/** Large views go to the runner a few at a time. */
const ROWS_AT_ONCE = 10_000;

function framesOf(replay: Replay, first: number, last: number): Frame[] {
  const { opening, steps } = replay.steps(Math.max(1, first), last);
  const frames = steps.map((told): Frame => {
    const { step, events, note, client, at, outcome, code, message, gameMs, thinkMs } = told;
    return { step, events, note, call: { text: callText(told), client, at, outcome, code, message, gameMs, thinkMs } };
  });
  return first === 0 ? [{ step: 0, ...opening }, ...frames] : frames;
}

/** A leaf for each view, with its drawings in `shapes`. */
async function leavesOf(replay: Replay, views: Shown[], shapes: Shapes): Promise<Map<Shown, Leaf>> {
  const supervisor = replay.instance?.supervisor;
  const leaves: Leaf[] = [];
  try {
    while (supervisor && supervisor.has('picture') !== false && leaves.length < views.length) {
      let rows = 0;
      const fits = ({ view }: Shown, at: number) => {
        for (const section of Object.values(view.sections)) rows += section?.rows.length ?? 0;
        return at === 0 || rows <= ROWS_AT_ONCE;
      };
      const album = await supervisor.call('album', views.slice(leaves.length).filter(fits).map(picturedOf));
      if (album.leaves.length === 0) break;
      leaves.push(...checkedLeaves(album, shapes));
    }
  } catch (error) {
    while (leaves.length < views.length) leaves.push({ problem: messageOf(error) });
  }
  const shown = ({ picture, problem }: Leaf = {}) => ({ picture, problem: replay.hide(problem) });
  return new Map(views.map((view, at) => [view, shown(leaves[at])]));
}

/** It reads the history before it first waits, so pages that are asked for together are still read in one pass. */
export async function pageOf(replay: Replay, number: number): Promise<Page> {
  const [first, last] = [number * PAGE_STEPS, (number + 1) * PAGE_STEPS - 1];
  const [earlier, ...views] = first === 0 ? [undefined, ...replay.views(0, last)] : replay.views(first - 1, last);
  const shapes = new Shapes();
  const distinct = [...new Set(views)].filter((shown) => shown !== undefined);
  const drawing = leavesOf(replay, distinct, shapes);
  let before = earlier && { view: earlier.view, blocks: blocksOf(earlier.view, earlier.actions) };
  const texts = views.map((shown) => {
    if (!shown) return undefined;
    const { view, actions } = shown;
    const blocks = blocksOf(view, actions, before?.view);
    const changes = changedLines(blocks, before?.blocks).join('\n');
    before = { view, blocks };
    return { shown, text: [statusText(view, 0), ...changedLines(blocks)].join('\n'), changes };
  });
  const frames = framesOf(replay, first, last);
  const leaves = await drawing;
  const scenes = texts.map((told) =>
    told ? { ...leaves.get(told.shown), text: told.text, changes: told.changes } : null,
  );
  return { frames, scenes, shapes: shapes.list };
}
