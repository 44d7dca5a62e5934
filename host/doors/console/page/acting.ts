import type { JsonObject } from '../../../../core/util/json.ts';
import type { ActionForm, ViewState } from '../protocol.ts';
import type { Sender } from './hooks.ts';

export function isRisky({ kind }: ActionForm): boolean {
  return kind === 'destructive' || kind === 'cheat';
}

function questionFor(form: ActionForm): string | undefined {
  const { action, kind, description, givesUp } = form;
  if (isRisky(form)) return `Take the ${kind} action ${action}?`;
  return givesUp ? `Really ${action}? ${description}` : undefined;
}

/** Every way of playing from the page goes through here, so each asks before what cannot be taken back. */
export function act(player: Sender, view: ViewState, action: string, args: JsonObject): void {
  if (player.busy) return;
  const form = view.forms.find((each) => each.action === action);
  const question = form && questionFor(form);
  if (!question || confirm(question)) void player.send('act', { action, args, view: view.id });
}
