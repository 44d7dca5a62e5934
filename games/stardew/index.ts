import { definePack, type Screenshot } from 'gamehost/pack';
import { doctor } from './doctor.ts';
import { judge } from './judge.ts';
import { control, greet, modeOf, onHeartbeat } from './lease.ts';
import { ask, dial } from './mod.ts';
import { drawFarm } from './picture.ts';
import { prepare } from './prepare.ts';
import type { Hello, Response } from './protocol.ts';
import { read } from './read.ts';
import { keepDiary, review } from './review.ts';
import { notePlay, noteProgress } from './setback.ts';
import type { Types } from './types.ts';
import { view } from './view.ts';

function isHello(frame: Response): frame is Response<Hello> {
  return (frame.result as Partial<Hello> | null)?.kind === 'hello';
}

export default definePack<Types>({
  async connect(ctx) {
    await dial(ctx);
    return { version: (await greet(ctx)).gameVersion };
  },
  receive: (ctx, frame: Response) => (isHello(frame) ? onHeartbeat(ctx, frame) : undefined),
  async read(ctx) {
    const state = await read(ctx);
    noteProgress(ctx, state);
    return state;
  },
  view: (state, ctx) => view(state, { mode: modeOf(ctx) }),
  picture: drawFarm,
  prepare,
  judge,
  concluded(ctx, step, verdict) {
    keepDiary(ctx, step, verdict);
    notePlay(ctx, step, verdict);
  },
  control,
  review,
  doctor,
  async screenshot(ctx) {
    const { mimeType, base64 } = await ask<Screenshot>(ctx, 'screenshot');
    return { mimeType, base64 };
  },
});
