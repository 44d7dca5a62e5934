import type { Step, Verdict } from 'gamehost/pack';
import { replyOf } from './packets.ts';
import { culpritText } from './tiles.ts';
import type { Reply, Types, Way, World } from './types.ts';
import { dateText } from './view.ts';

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
  NO_CLERK: 'In OpenTTD 13, orders can be given only in a company that the GamehostClerk AI founded. Tell the person.',
  ORDER_REFUSED: 'The game refused an order; see the orders that the vehicle has now.',
  NOT_IN_ROUND: 'full_load names a station that is not in stations.',
  ALREADY_SO: 'It is so already.',
  ALREADY_CONNECTED: 'A road joins them already.',
  NO_WAY: 'No road can be built between them; the search came no nearer than this tile.',
  WAY_TOO_FAR: 'No road was found in time; the search came as near as this tile. Try a place in between.',
  WAY_BROKEN: 'The road does not lead on from this tile; call connect from there.',
  BAD_LOAN: 'The loan must be a multiple of its step, and within its limit.',
  ERR_ALREADY_BUILT: 'It is there already.',
  ERR_AREA_NOT_CLEAR: 'Something is in the way; see map.',
  ERR_BRIDGE_CANNOT_END_IN_WATER: 'A ramp needs land.',
  ERR_BRIDGE_HEADS_NOT_ON_SAME_HEIGHT: 'The two ramps must be equally high.',
  ERR_FLAT_LAND_REQUIRED: 'It needs flat land, or a road that does not climb; see tile.',
  ERR_LAND_SLOPED_WRONG: 'The land slopes the wrong way; see tile.',
  ERR_LOCAL_AUTHORITY_REFUSES: 'The town thinks too little of you. Build elsewhere, or serve it well and wait.',
  ERR_NOT_ENOUGH_CASH: 'You have too little money.',
  ERR_OWNED_BY_ANOTHER_COMPANY: 'Someone else owns it.',
  ERR_ROAD_DRIVE_THROUGH_WRONG_DIRECTION: 'The road there must be straight, and run the way that the stop faces.',
  ERR_ROAD_WORKS_IN_PROGRESS: 'There are road works; try later.',
  // The game gives this code for anything that is built on water.
  ERR_TUNNEL_CANNOT_BUILD_ON_WATER: 'Nothing can be built on water. A bridge can cross it.',
  ERR_UNKNOWN:
    'The game tells scripts no reason. Common ones are a stop on a bend or junction, a bridge too low for the land, and a road to remove that is not there or that the town keeps.',
  ERR_VEHICLE_IN_THE_WAY: 'A vehicle is in the way; try again when it has moved on.',
  ERR_VEHICLE_NOT_IN_DEPOT: 'It must be stopped in a depot; use send_to_depot.',
};

export function explainRefusal({ refused = '', tiles = [], price }: Reply): string {
  const [first, ...others] = tiles.map(culpritText);
  return [
    first && `At ${first}:`,
    REFUSALS[refused] ?? 'The game refused it.',
    others.length > 0 && `See also ${others.join(', ')}.`,
    price && `It would cost about £${price}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function explainFailure(failed: string): string {
  return `The game's script failed: ${failed}. Tell the person; on their own server it may be an older copy than the pack's.`;
}

export function wayText({ from, to, length }: Way): string {
  return `road of ${length} tiles from ${from.join()} to ${to.join()}`;
}

function passed(before: World, now: World): Verdict {
  const [days, value] = [now.day - before.day, now.company?.quarter.value];
  const worth = value === undefined ? 'The company is gone' : `The company's value is £${value}`;
  const message = `${days} day${days === 1 ? '' : 's'} passed, to ${dateText(now)}. ${worth}.`;
  return { outcome: 'done', message, data: { days, value } };
}

/** The console answers alike whether or not a command worked, so only the world can tell. */
function judgeByWorld({ call, before: { world: before }, after }: Step<Types>): Verdict | undefined {
  const now = after?.held ? undefined : after?.world;
  if (call.action === 'pass_time') return before && now && now.day > before.day ? passed(before, now) : undefined;
  return after?.world?.paused === (call.action === 'pause') ? { outcome: 'done' } : undefined;
}

function doneText({ cost, station, depot, vehicle, joined, way }: NonNullable<Reply['done']>): string {
  const made = Object.entries({ station, depot, vehicle }).flatMap(([kind, id]) =>
    id === undefined ? [] : `${kind} ${id}`,
  );
  const money = cost > 0 ? `cost £${cost}` : cost < 0 && `got £${-cost}`;
  return [...made, way && wayText(way), money, joined === false && 'no road leads to it yet']
    .filter(Boolean)
    .join(', ');
}

export function judge(step: Step<Types>): Verdict | undefined {
  if (step.receipt.type !== 'page') return judgeByWorld(step);
  const reply = replyOf<Reply>(step.receipt.text);
  const { done = { steps: 0, cost: 0 }, refused, failed = '', tiles } = reply;
  const { steps, ...data } = done;
  if (!refused && !failed) return { outcome: 'done', message: doneText(done) || undefined, data };
  const code = refused ?? 'SCRIPT_FAILED';
  const why = refused ? explainRefusal(reply) : explainFailure(failed);
  if (steps === 0) return { outcome: 'refused', code, message: why, data: tiles && { tiles } };
  return {
    outcome: 'partial',
    code,
    message: `${doneText(done) || 'Some of it was done'}; the rest failed. ${why}`,
    data,
  };
}
