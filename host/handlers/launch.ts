import { fault } from '../../core/errors.ts';
import type { Reply } from '../../core/reply.ts';
import { seatNameOf, type Request } from './request.ts';

export function launch(request: Request, game: string | undefined): Reply {
  throw fault('NOT_SUPPORTED', `This build cannot launch ${seatNameOf(request, game)}.`);
}
