import type { OperationName } from '../../core/operations.ts';
import { openConsole, serve } from '../http/handlers.ts';
import { control } from './control.ts';
import { AUTHOR_HANDLERS } from './dev.ts';
import { doctor } from './doctor.ts';
import { flow, flowFromShell } from './flow.ts';
import { games } from './games.ts';
import { guide } from './guide.ts';
import { overrule, reload, resume, takeover, type OwnerHandler } from './owner.ts';
import { act, observe, wait } from './play.ts';
import type { Handler } from './request.ts';
import { review } from './review.ts';

export const HANDLERS: { [Name in OperationName]: Handler<Name> } = {
  games,
  observe,
  act,
  wait,
  guide,
  flow,
  control,
  review,
};

/** For the person: reached from the shell and the console, never through MCP or the HTTP API. */
export const OWNER_HANDLERS: Record<string, OwnerHandler> = {
  ...AUTHOR_HANDLERS,
  flow: flowFromShell,
  takeover,
  resume,
  reload,
  doctor,
  overrule,
  serve,
  console: openConsole,
};
