import { GameError, type Screenshot } from 'gamehost/pack';
import { choicesOf } from './choices.ts';
import type { Rect } from './shapes.ts';
import { ask, look, type Ctx, type Reply } from './wire.ts';

/** A picture may have to wait behind another client's walk. */
const QUEUE_MS = 10_000;

export function capture(ctx: Ctx, longerSide: number, quality: number): Promise<Reply> {
  return ask(ctx, { op: 'screencap', wire: true, max_dim: longerSide, quality }, QUEUE_MS);
}

function within(rect: Rect, scale: number, width: number, height: number) {
  const clamp = (value: number, limit: number) => Math.round(Math.min(limit, Math.max(0, value * scale)));
  const [x, y] = [clamp(rect.x, width), clamp(rect.y, height)];
  return { x, y, width: clamp(rect.x + rect.w, width) - x, height: clamp(rect.y + rect.h, height) - y };
}

export async function screenshot(ctx: Ctx): Promise<Screenshot> {
  const longerSide = ctx.settings.screenshot_px;
  const [{ jpg_b64: base64, w = 0, h = 0, error }, world] = await Promise.all([
    capture(ctx, longerSide, 0.75),
    look(ctx),
  ]);
  if (!base64)
    throw new GameError(
      'NO_SCREENSHOT',
      `The game gave no picture (${error}); a headless game has none. Observe without one.`,
    );
  // No reply states the viewport's size, so a reduced picture is measured against a rough one of full size.
  const isReduced = longerSide > 0 && Math.max(w, h) >= longerSide;
  const fullWidth = isReduced ? ((await capture(ctx, 0, 0.1)).w ?? w) : w;
  const boxes = choicesOf(world).flatMap(({ action, name, wire: { screen_rect: rect, execution } }) =>
    // The rectangles of the phone and the book are in viewports of their own.
    rect && (execution === 'tap' || execution === 'long_press')
      ? [{ label: `${action} ${name}`, ...within(rect, w / fullWidth, w, h) }]
      : [],
  );
  return { mimeType: 'image/jpeg', base64, boxes: boxes.filter(({ width, height }) => width > 0 && height > 0) };
}
