import { fault } from '../../../core/protocol/errors.ts';
import type { PackInstance } from '../../matches/pack-instance.ts';

const REASON = 'a test dropped it';

/** For the conformance run: the link breaks once the next action has reached the game, and its receipt is lost. */
export function dropLinkUnderNextAction(instance: PackInstance): void {
  if (Object.hasOwn(instance.game, 'send')) return;
  // An own property hides the class's method for one call.
  instance.game.send = (plan, checked) => {
    Reflect.deleteProperty(instance.game, 'send');
    const delivery = instance.game.send(plan, checked);
    const receipt = delivery.receipt.then(() => {
      instance.links.link(plan.link).close(REASON);
      throw fault('LINK_LOST', `The link was lost: ${REASON}.`);
    });
    return { ...delivery, receipt };
  };
}
