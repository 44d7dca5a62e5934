import type { Picture } from '../../../core/pack/picture.ts';
import { fault, messageOf } from '../../../core/protocol/errors.ts';
import { pictureOf } from '../../operations/pictures/drawn.ts';
import type { Services } from '../../operations/services.ts';
import type { Watch } from './watch.ts';

/** Only a view that the page has been given is drawn, so a hidden seat has no picture either. */
export async function displayedPicture(
  { seats }: Services,
  watch: Watch,
  name: string,
  viewId: unknown,
): Promise<{ picture?: Picture; problem?: string }> {
  const open = seats.find(name);
  const sight = watch.displayed(name, viewId);
  if (!open || !sight) throw fault('STALE', 'The page was showing an old view.');
  try {
    return { picture: await pictureOf(open.game.instance, sight.view, watch.personActions(name, sight.view)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
