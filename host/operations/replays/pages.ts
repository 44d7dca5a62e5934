import { blocksOf, changedLines } from '../../../core/observation/blocks.ts';
import { statusText } from '../../../core/observation/render.ts';
import type { Drawing } from '../../../core/pack/picture.ts';
import { callText } from '../../../core/play/journal.ts';
import { messageOf } from '../../../core/protocol/errors.ts';
import { pictureOf } from '../pictures/drawn.ts';
import { PAGE_STEPS, type Frame, type Page, type Scene, type Shape } from './protocol.ts';
import type { Replay, Shown } from './replay.ts';

class Shapes {
  readonly list: Shape[] = [];
  readonly #places = new Map<string, number>();

  placeOf({ tag, attributes, children }: Drawing): number {
    const shape: Shape = [
      tag,
      attributes,
      children.map((child) => (typeof child === 'string' ? child : this.placeOf(child))),
    ];
    const key = JSON.stringify(shape);
    const place = this.#places.get(key) ?? this.list.push(shape) - 1;
    this.#places.set(key, place);
    return place;
  }
}

function framesOf(replay: Replay, first: number, last: number): Frame[] {
  const { opening, steps } = replay.steps(Math.max(1, first), last);
  const frames = steps.map((told): Frame => {
    const { step, events, note, client, at, outcome, code, message, gameMs, thinkMs } = told;
    return { step, events, note, call: { text: callText(told), client, at, outcome, code, message, gameMs, thinkMs } };
  });
  return first === 0 ? [{ step: 0, ...opening }, ...frames] : frames;
}

async function drawn(replay: Replay, { view, actions }: Shown, shapes: Shapes): Promise<Partial<Scene>> {
  try {
    const picture = replay.instance && (await pictureOf(replay.instance, view, actions));
    if (!picture) return {};
    const { drawings, ...frame } = picture;
    return { picture: { ...frame, shapes: drawings.map((drawing) => shapes.placeOf(drawing)) } };
  } catch (error) {
    return { problem: replay.hide(messageOf(error)) };
  }
}

export async function pageOf(replay: Replay, number: number): Promise<Page> {
  const [first, last] = [number * PAGE_STEPS, (number + 1) * PAGE_STEPS - 1];
  const [earlier, ...views] = first === 0 ? [undefined, ...replay.views(0, last)] : replay.views(first - 1, last);
  const shapes = new Shapes();
  const distinct = [...new Set(views)].filter((shown) => shown !== undefined);
  const pictures = new Map(
    await Promise.all(distinct.map(async (shown) => [shown, await drawn(replay, shown, shapes)] as const)),
  );
  let before = earlier && blocksOf(earlier.view, earlier.actions);
  const scenes = views.map((shown) => {
    if (!shown) return null;
    const blocks = blocksOf(shown.view, shown.actions);
    const changes = changedLines(blocks, before).join('\n');
    before = blocks;
    return { ...pictures.get(shown), text: [statusText(shown.view, 0), ...changedLines(blocks)].join('\n'), changes };
  });
  return { frames: framesOf(replay, first, last), scenes, shapes: shapes.list };
}
