import { definePack } from 'gamehost/pack';
import { judge } from './actions/judge.ts';
import { prepare } from './actions/prepare.ts';
import { attendToBattles, processEnded, receiveFromProcess } from './battle/duties.ts';
import { connect, resync } from './connection/greet.ts';
import { receiveFromGame } from './connection/receive.ts';
import { heldData, loadData } from './data/load.ts';
import { doctor } from './doctor.ts';
import { drawBoard } from './picture.ts';
import { chapters } from './reference/chapters.ts';
import { contentsPage } from './reference/contents.ts';
import { lookUp, overviews } from './reference/entries.ts';
import { reviewOf } from './review/figures.ts';
import { noteAction } from './review/log.ts';
import { sceneOf } from './scene.ts';
import { stateOf, type Types } from './state.ts';
import { viewOf } from './view/index.ts';
import { isRecord } from './wire.ts';

export default definePack<Types>({
  connect,

  receive(ctx, frame, link) {
    if (!isRecord(frame) || typeof frame.t !== 'string') return;
    if (link === 'game') receiveFromGame(ctx, frame);
    if (link === 'battle') receiveFromProcess(ctx, frame);
    attendToBattles(ctx);
  },

  closed(ctx, link, reason) {
    if (link === 'battle') processEnded(ctx, reason);
  },

  async read(ctx) {
    if (ctx.live.needsResync) await resync(ctx);
    attendToBattles(ctx);
    await loadData(ctx);
    return stateOf(ctx);
  },

  view: (state, ctx) => viewOf(sceneOf(state, heldData(), ctx.saved.match)),
  picture: drawBoard,
  prepare,
  judge,

  concluded(ctx, { call, before }, { outcome }) {
    if (outcome === 'done') noteAction(ctx, call, sceneOf(before).match?.round ?? 0);
  },

  async pages(ctx) {
    const data = await loadData(ctx);
    const scene = sceneOf(stateOf(ctx), data);
    const { room, match } = scene;
    const roomMode =
      room &&
      (room.content?.modeId ?? `mode_${room.mode === 'solo' ? 'single' : 'multi'}_${room.difficulty.toLowerCase()}`);
    return [
      contentsPage(scene),
      ...chapters(data, match?.modeId ?? roomMode ?? ctx.saved.match?.modeId),
      ...overviews(data),
    ];
  },

  lookup: async (ctx, query) => lookUp(await loadData(ctx), query),
  review: async (ctx) => reviewOf(ctx.saved.match, await loadData(ctx)),
  doctor,
});
