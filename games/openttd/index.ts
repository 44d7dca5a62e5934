import { definePack } from 'gamehost/pack';
import { connect, greeted, scriptRequest } from './admin.ts';
import { passTime } from './clock.ts';
import { lookUp } from './lookups.ts';
import { decode, encode, replyOf, type Outgoing } from './packets.ts';
import { drawMap } from './picture.ts';
import { read } from './reading.ts';
import { judge } from './receipts.ts';
import { doctor, review } from './reports.ts';
import { checkpoint, restore } from './saves.ts';
import { launch } from './server.ts';
import { matchOf, noteAction } from './setback.ts';
import type { Reply, Types } from './types.ts';
import { view } from './view.ts';

const NEWS = new Map<string, (subject?: number) => string>([
  ['first_vehicle', (station) => `The first vehicle has reached station ${station}.`],
  ['crash', (vehicle) => `Vehicle ${vehicle} has crashed.`],
  ['trouble', () => 'The company will go bankrupt unless it gets out of debt.'],
]);

export default definePack<Types>({
  codec: { encode, decode },
  connect,
  read,
  view: (state, ctx) => ({ ...view(state, ctx), match: state.world ? matchOf(ctx, state.world) : null }),
  picture: drawMap,
  judge,
  launch,
  checkpoint,
  restore,
  review,
  doctor,

  closed(ctx, _, reason) {
    ctx.live.copyEnded = reason;
  },

  receive(ctx, frame) {
    if (frame.type === 'welcome' || frame.type === 'refusal') greeted(frame);
    if (frame.type === 'welcome') ctx.saved.mapSeed = frame.seed;
    if (frame.type === 'chat') ctx.event(frame.text, `player ${frame.client}`);
    if (frame.type === 'new_game' && !ctx.live.isPassing) {
      ctx.live = { isAtDisk: true };
      ctx.report('reset');
    }
    const news =
      frame.type === 'event' && frame.company === ctx.settings.company - 1 && NEWS.get(frame.event)?.(frame.subject);
    if (news) ctx.event(news);
  },

  async prepare(ctx, call, { world }) {
    const answer = lookUp(ctx, call);
    if (answer) return answer;
    if (call.action === 'pass_time' && world) return passTime(ctx, call.args, world);
    // Stored with the intent, so that the agent can end its pause whatever crashes next.
    if (call.action === 'pause') ctx.saved.ownPause = true;
    if (call.action === 'pause' || call.action === 'unpause')
      return { send: { type: 'console', command: call.action } satisfies Outgoing };
    // The game may keep the script waiting until the pause ends, so the next read must not count on it.
    if (world?.paused && !world.waits) ctx.live.held = true;
    return { send: scriptRequest(ctx, call.action, call.args) };
  },

  concluded(ctx, { call, receipt }, verdict) {
    // A read just before the pause began has cleared the mark.
    if (call.action === 'pause' && verdict.outcome === 'done') ctx.saved.ownPause = true;
    const number = receipt?.type === 'page' && replyOf<Reply>(receipt.text).number;
    if (number) noteAction(ctx, call, number, verdict);
  },
});
