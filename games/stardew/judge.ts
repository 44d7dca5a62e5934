import { UNKNOWN, type Step, type Verdict } from 'gamehost/pack';
import { countOf } from './items.ts';
import type { Call, MoveArgs } from './plugin.js';
import type { Response, Snapshot, WriteResult } from './protocol.ts';
import { readable } from './shapes.ts';
import { find } from './things.ts';
import { stepsTo, tileText } from './tiles.ts';
import type { Farm, Types } from './types.ts';
import { REASONS, refusalOf } from './words.ts';

/** The mod versions whose source shows which errors come before anything is spent. */
const KNOWN_MOD = /^0\.[1-3]\./;

/**
 * The mod calls most refusals `unknown`, because it checks them after the action has started. These codes spend
 * nothing, except in the actions listed with them.
 */
const HARMLESS_EXCEPT_IN: Record<string, string[]> = {
  OUT_OF_REACH: [],
  INVALID_ARGUMENT: [],
  NOT_FOUND: [],
  USE_MOVE: [],
  CANNOT_PLACE: [],
  INVENTORY_FULL: [],
  MISSING_INGREDIENTS: [],
  NO_CHANGE: [],
  LOW_HEALTH: [],
  NO_TARGET: [],
  PAUSE_BLOCKED: [],
  INSUFFICIENT_RESOURCE: ['buy'],
  BUSY: ['move', 'buy', 'craft', 'fish'],
  UNSUPPORTED: ['use', 'interact', 'buy'],
  MENU_MISMATCH: ['buy', 'craft'],
};
/** After these, the mod itself cannot say what happened, or whether the action still runs. */
const BEYOND_TELLING = ['VERIFY_FAILED', 'INTERNAL_ERROR', 'RESULT_UNKNOWN'];

export function judge(step: Step<Types>): Verdict | undefined {
  const { call, before, receipt, after } = step;
  // The mode has changed before its frame is sent, which only starts or stops the clock.
  if (receipt.error && call.action === 'mode') return { outcome: 'partial', ...refusalOf(receipt.error) };
  if (receipt.error) return judgeError(step, receipt.error);
  if (receipt.status !== 'succeeded') return { outcome: receipt.status === 'partial' ? 'partial' : 'unknown' };
  if (call.action === 'load')
    return after?.farm && { outcome: 'done', message: 'The clock runs until your next action, such as pause.' };
  return judgeResult(call, readable('result', receipt.result), before.farm?.snapshot);
}

/** The mod reports unfinished work as a success too. */
function judgeResult(call: Call, result: WriteResult, before: Snapshot | undefined): Verdict {
  const { requested = 0, bought = 0, completed = 0, spent, produced, snapshot, verified } = result;
  const counted = (done: number, message: string, data: object): Verdict =>
    done < requested ? { outcome: 'partial', message, data } : { outcome: 'done', data };
  if (call.action === 'move' && before && snapshot) return judgeWalk(call.args, before, snapshot);
  if (call.action === 'fish' || call.action === 'combat') return judgeBout(result);
  if (call.action === 'craft') {
    const message = `Crafted ${completed} of ${requested} times; ingredients or room ran out.`;
    return counted(completed, message, { requested, completed, produced });
  }
  const message = `Bought ${bought} of ${requested}; money, stock or room ran out.`;
  const verdict: Verdict =
    call.action === 'buy' ? counted(bought, message, { requested, bought, spent }) : { outcome: 'done' };
  return verified === false ? { ...verdict, unverified: true } : verdict;
}

/** A walk also ends, as a success, when a menu opens or the map changes on the way. */
function judgeWalk({ x = 0, y = 0, near }: MoveArgs, before: Snapshot, after: Snapshot): Verdict {
  const target = find(before, near ?? tileText({ x, y }));
  const { position } = after.player;
  if (after.location !== before.location) {
    const meantToLeave = !target || target.kind === 'exit' || target.kind === 'action';
    return meantToLeave ? { outcome: 'done' } : { outcome: 'partial', message: `The walk led to ${after.location}.` };
  }
  const arrived =
    near === undefined
      ? position.x === x && position.y === y
      : !after.menu || (target && stepsTo(position, target) <= 1);
  return arrived
    ? { outcome: 'done' }
    : { outcome: 'partial', message: `The walk ended early, at ${tileText(position)}.` };
}

function judgeBout({ outcome, reason = '', target, swings, inventoryDelta, snapshot }: WriteResult): Verdict {
  const gains = (Array.isArray(inventoryDelta) ? inventoryDelta : []).flatMap((change) =>
    change && change.count > 0 ? [change] : [],
  );
  const names = gains.map(({ item, count }) => {
    const found = snapshot?.inventory.find(({ itemId, quality }) => `${itemId}:${quality}` === item);
    return `${count} ${found?.name ?? item ?? UNKNOWN}`;
  });
  const facts = [
    target &&
      `${target.name}: hp ${target.healthBefore} to ${target.healthAfter < 0 ? 0 : target.healthAfter} in ${swings ?? UNKNOWN} swings.`,
    names.length > 0 && `Got ${names.join(', ')}.`,
    outcome !== 'completed' && REASONS[reason],
  ];
  const told = { message: facts.filter(Boolean).join(' '), data: { reason, gains, target } };
  return outcome === 'completed' ? { outcome: 'done', ...told } : { outcome: 'partial', code: reason, ...told };
}

function judgeError(step: Step<Types>, error: NonNullable<Response['error']>): Verdict | undefined {
  const { call, before, receipt, after } = step;
  const { code } = error;
  const why = refusalOf(error);
  const unknown: Verdict = { outcome: 'unknown', ...why };
  if (error.effectKnown && receipt.status !== 'unknown')
    return { outcome: receipt.status === 'partial' ? 'partial' : 'refused', ...why };
  if (!KNOWN_MOD.test(before.modVersion) || BEYOND_TELLING.includes(code) || !before.farm) return unknown;
  if (HARMLESS_EXCEPT_IN[code]?.includes(call.action) === false) return { outcome: 'refused', ...why };

  // The action is over, so what it did can be read from the game.
  if (!after) return undefined;
  if (!after.farm || after.world !== before.world) return unknown;
  return { ...why, ...(judgeByChange(call, code, why.message, before.farm, after.farm.snapshot) ?? unknown) };
}

function judgeByChange(call: Call, code: string, why: string, farm: Farm, after: Snapshot): Verdict | undefined {
  const before = farm.snapshot;
  const counted = (verb: string, done: number, requested: number): Verdict =>
    done <= 0
      ? { outcome: 'refused' }
      : { outcome: 'partial', message: `${verb} ${done} of ${requested}. ${why}`, data: { requested, done } };
  const gained = (itemId: string) => countOf(after, itemId) - countOf(before, itemId);
  switch (call.action) {
    case 'move': {
      const stayed =
        after.location === before.location && stepsTo(after.player.position, { tile: before.player.position }) === 0;
      return { outcome: stayed ? 'refused' : 'partial' };
    }
    case 'buy': {
      const bought = gained(call.args.itemId);
      // Money that went for something still held in the shop is in neither count.
      if (bought === 0 && after.player.money !== before.player.money) return undefined;
      return counted('Bought', bought, call.args.count);
    }
    case 'craft': {
      const recipe = farm.recipes.find(({ recipe: name }) => name === call.args.recipe);
      return recipe && counted('Crafted', Math.floor(gained(recipe.output) / recipe.producedPerCraft), call.args.count);
    }
    case 'wait':
      return { outcome: 'partial' };
    case 'fish':
    case 'combat':
      return { outcome: code === 'STALE_REF' ? 'refused' : 'partial' };
    default:
      if (code === 'UNSUPPORTED') return judgeUnseenEffect(before, after);
      return code === 'STALE_REF' && after.location === before.location ? { outcome: 'refused' } : undefined;
  }
}

/** `use` and `interact` fail when the few things that the mod watches stay the same, though a gate may have opened. */
function judgeUnseenEffect(before: Snapshot, after: Snapshot): Verdict {
  const visible = ({ entities, inventory, player }: Snapshot) => {
    const fixed = entities.filter(({ kind }) => kind === 'object' || kind === 'soil' || kind === 'terrain');
    return JSON.stringify([fixed.map((entity) => ({ ...entity, ref: null })), inventory, player.money]);
  };
  if (visible(before) !== visible(after))
    return { outcome: 'done', code: undefined, message: undefined, unverified: true };
  const energy = before.player.energy - after.player.energy;
  const cost = energy > 0 ? `, for ${Number(energy.toFixed(1))} energy` : '';
  return { outcome: 'no_effect', message: `Nothing changed that the mod can see${cost}.` };
}
