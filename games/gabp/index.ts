import { definePack } from 'gamehost/pack';
import { judge, prepare } from './calls.ts';
import { doctor } from './doctor.ts';
import { receive } from './events.ts';
import { launch } from './launch.ts';
import { read } from './read.ts';
import { connect } from './session.ts';
import type { Types } from './types.ts';
import { view } from './view.ts';

export default definePack<Types>({
  connect,
  receive,
  read,
  view,
  prepare,
  judge,
  doctor,
  launch,

  concluded(ctx, _, { code }) {
    if (code === 'UNKNOWN_TOOL') ctx.live.listedAt = 0;
  },
});
