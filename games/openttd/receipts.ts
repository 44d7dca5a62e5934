import type { Step, Verdict } from 'gamehost/pack';
import { replyOf } from './packets.ts';
import type { Reply, Types } from './types.ts';

/** Codes that begin with ERR_ are the game's own. */
const REFUSALS: Record<string, string> = {
  OFF_MAP: 'That tile is not on the map.',
  NOT_STRAIGHT: 'The two tiles must differ in x or in y, not in both.',
  NO_COMPANY: 'The company does not exist.',
  NO_SUCH_BRIDGE: 'No bridge of that length can be built.',
  NO_SUCH_CARGO: 'This world has no such cargo; engines and industries show the labels.',
  NO_SUCH_ENGINE: 'That is not on sale; see engines.',
  NO_SUCH_STATION: 'One of those is not a station of yours.',
  NO_SUCH_VEHICLE: 'That is not a vehicle of yours.',
  CANNOT_CARRY: 'That engine cannot be refitted for that cargo.',
  WRONG_STOP: 'Buses need bus stops, and trucks need truck stops.',
  NO_CLERK: 'Orders can be given only in a company that the GamehostClerk AI founded. Tell the person.',
  ORDER_REFUSED: 'The game refused an order; see the orders that the vehicle has now.',
  NOT_IN_ROUND: 'full_load names a station that is not in stations.',
  ALREADY_SO: 'It is so already.',
  BAD_LOAN: 'The loan must be a multiple of its step, and within its limit.',
  ERR_ALREADY_BUILT: 'It is there already.',
  ERR_AREA_NOT_CLEAR: 'Something is in the way; see map.',
  ERR_FLAT_LAND_REQUIRED: 'It needs flat land, or a road that does not climb; see tile.',
  ERR_LAND_SLOPED_WRONG: 'The land slopes the wrong way; see tile.',
  ERR_LOCAL_AUTHORITY_REFUSES: 'The town thinks too little of you. Build elsewhere, or serve it well and wait.',
  ERR_NOT_ENOUGH_CASH: 'You have too little money.',
  ERR_OWNED_BY_ANOTHER_COMPANY: 'Someone else owns it.',
  ERR_ROAD_DRIVE_THROUGH_WRONG_DIRECTION: 'The road there must be straight, and run the way that the stop faces.',
  ERR_ROAD_WORKS_IN_PROGRESS: 'There are road works; try later.',
  ERR_UNKNOWN: 'The game tells scripts no reason. A stop on a bend or junction is a common one.',
  ERR_VEHICLE_IN_THE_WAY: 'A vehicle is in the way; try again.',
  ERR_VEHICLE_NOT_IN_DEPOT: 'It must be stopped in a depot; use send_to_depot.',
};

export function explainRefusal(code: string): string {
  return REFUSALS[code] ?? 'The game refused it.';
}

function doneText({ cost, station, depot, vehicle, joined }: NonNullable<Reply['done']>): string {
  const made = Object.entries({ station, depot, vehicle }).flatMap(([kind, id]) =>
    id === undefined ? [] : `${kind} ${id}`,
  );
  const money = cost > 0 ? `cost £${cost}` : cost < 0 && `got £${-cost}`;
  return [...made, money, joined === false && 'no road leads to it yet'].filter(Boolean).join(', ');
}

export function judge({ call, receipt, after }: Step<Types>): Verdict | undefined {
  if (receipt.type !== 'page')
    return after?.world?.paused === (call.action === 'pause') ? { outcome: 'done' } : undefined;
  const { done = { steps: 0, cost: 0 }, refused, failed } = replyOf<Reply>(receipt.text);
  const { steps, ...data } = done;
  if (!refused && !failed) return { outcome: 'done', message: doneText(done) || undefined, data };
  const code = refused ?? 'SCRIPT_FAILED';
  const why = refused ? explainRefusal(refused) : `The game's script failed: ${failed}. Tell the person.`;
  if (steps === 0) return { outcome: 'refused', code, message: why };
  return {
    outcome: 'partial',
    code,
    message: `${doneText(done) || 'Some of it was done'}; the rest failed. ${why}`,
    data,
  };
}
