import { checkedPicture } from '../../../core/observation/picture.ts';
import { observationOf } from '../../../core/observation/render.ts';
import type { Picture } from '../../../core/pack/picture.ts';
import type { View } from '../../../core/pack/view.ts';
import type { Actions } from '../../../core/play/actions.ts';
import type { PackInstance } from '../../matches/pack-instance.ts';

/** The pack's picture of a view, past or present. Undefined if it draws none, or none of that view. */
export async function pictureOf(instance: PackInstance, shown: View, actions: Actions): Promise<Picture | undefined> {
  if (instance.supervisor.has('picture') === false) return undefined;
  const { status, view, legal, definitions } = observationOf(shown, actions, [], 0);
  const drawn = await instance.supervisor.call('picture', { status, view, legal, definitions });
  return drawn ? checkedPicture(drawn, legal) : undefined;
}
