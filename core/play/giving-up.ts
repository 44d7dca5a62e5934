import type { ActionSpec } from '../../schemas/types/manifest.js';

const USUAL_NAME = /(^|[^a-z])(resign|forfeit|concede|surrender|abandon|quit|give.?up)($|[^a-z])/i;

/** A game that declares its own actions marks none of them, so the name decides where the flag is left out. */
export function givesUp(action: string, spec: ActionSpec | undefined): boolean {
  return spec?.givesUp ?? (spec?.kind !== 'read' && USUAL_NAME.test(action));
}
