import type { OperationName } from '../../core/protocol/operations.ts';
import { control } from './control.ts';
import { AUTHOR_HANDLERS } from './dev/handlers.ts';
import { doctor } from './doctor/handler.ts';
import { flow, flowFromShell } from './flows/handlers.ts';
import { games } from './games.ts';
import { guide } from './guide.ts';
import { overrule, reload, resume, takeover } from './owner.ts';
import { act, observe, wait } from './play.ts';
import type { Handler, OwnerHandler } from './request.ts';
import { review } from './review/handler.ts';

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
  export: async (...call) => (await import('./replays/export.ts')).exportMatch(...call),
};
