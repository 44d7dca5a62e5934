import type { Step, Verdict } from 'gamehost/pack';
import { slowBattlesNotice } from '../battle/notice.ts';
import type { Call } from '../plugin.js';
import { allPieces, present, sceneOf, type Scene } from '../scene.ts';
import type { Types } from '../state.ts';
import type { Frame, Own, Refusal, UnitStats } from '../wire.ts';
import { joined } from '../words.ts';
import { refusalText } from './refusals.ts';

/** No frame shows the effect of these. */
const UNVERIFIABLE = new Set<Call['action']>([
  'room_loadout',
  'room_ownership',
  'room_diy',
  'room_skins',
  'room_consent',
  'band_focus',
  'offer',
  'offer_refresh',
  'test',
  'send',
]);
const REDRAWS = new Set<Call['action']>(['refresh', 'room_reroll_setup', 'offer_refresh']);

export function judge({ call, receipt, before, after }: Step<Types>): Verdict | undefined {
  if (receipt.t === 'error') {
    const refusal = receipt as Frame & Refusal;
    return { outcome: 'refused', code: refusal.code, message: refusalText(refusal) };
  }
  if (!after) return undefined;
  const [was, now] = [sceneOf(before), sceneOf(after)];
  if (!hasShown(call, was, now)) return undefined;
  return {
    outcome: 'done',
    message: messageOf(call, was, now) || undefined,
    data: call.action === 'unit_stats' ? after.frames['m.unitStats']?.units : undefined,
    revealed: REDRAWS.has(call.action) || showsNewCards(was.own, now.own) || undefined,
    unverified: UNVERIFIABLE.has(call.action) || undefined,
  };
}

/** `m.private` and `room.state` come before the receipt. `m.public` may come after it, and is waited for here. */
function hasShown(call: Call, was: Scene, now: Scene): boolean {
  const { me, room, match, player } = now;
  const movedOn = match?.phase !== was.match?.phase || match?.round !== was.match?.round;
  const vote = match?.rerollVote;
  const redrawn = match?.setupRevision !== was.match?.setupRevision;
  switch (call.action) {
    case 'room_create':
      return room !== undefined && room.code !== was.room?.code;
    case 'room_join':
    case 'room_spectate':
      return room?.code.toUpperCase() === call.args.code.toUpperCase();
    case 'room_start':
      return match !== undefined || now.result !== undefined;
    case 'room_reroll_setup':
      return movedOn || redrawn || Boolean(vote);
    case 'room_cancel_reroll':
      return vote?.id !== was.match?.rerollVote?.id;
    case 'reroll_vote':
      return vote?.id !== was.match?.rerollVote?.id || Boolean(vote?.agreed.includes(me));
    case 'info_ready':
      return movedOn || redrawn || Boolean(vote) || Boolean(player?.ready);
    case 'bond_group':
      return movedOn || redrawn || match?.bondChoice?.picked !== undefined;
    case 'diy_bring':
      return movedOn || !match?.diyCheck?.picks || match.diyCheck.picks[me] !== undefined;
    case 'band':
      return movedOn || match?.draft?.picks[me] !== undefined;
    case 'band_skip':
      return movedOn || match?.draft?.skipsLeft[me] !== was.match?.draft?.skipsLeft[me];
    case 'choice':
      return movedOn || !match?.sp || match.sp.picks[me] !== undefined;
    case 'ready':
      return movedOn || (player?.ready === call.args.ready && now.own?.ready === call.args.ready);
    case 'autoplay':
      return !player || player.autoplay === call.args.on;
    case 'pause':
      return movedOn || match?.paused === call.args.on;
    default:
      return true;
  }
}

function showsNewCards(was: Own | undefined, now: Own | undefined): boolean {
  if (!was || !now) return false;
  const cards = ({ shop, personalChoice }: Own) => [
    ...present(shop.slots).map(({ id }) => `shop ${id}`),
    ...(shop.rewardOffer ? [`reward ${shop.rewardOffer.slots.map((slot) => slot?.id).join()}`] : []),
    ...(personalChoice ? [`choice ${personalChoice.id}`] : []),
  ];
  const seen = cards(was);
  return cards(now).some((card) => !seen.includes(card));
}

/** What the changed rows would not make plain. */
function messageOf(call: Call, was: Scene, now: Scene): string {
  switch (call.action) {
    case 'room_create':
    case 'room_join': {
      const noTraining = call.action === 'room_create' && call.args.train && now.room?.train !== true;
      const notice = slowBattlesNotice(now);
      const parts = [
        `You are in room ${now.room?.code}.`,
        noTraining && 'This server has no training rooms, so it is an ordinary one.',
        notice && `Unless the server runs all battles itself: ${notice}`,
      ];
      return joined(parts, ' ');
    }
    case 'buy':
    case 'reward':
      return gainsText(was.own, now.own);
    case 'equip':
      return isWorn(was.own, call.args.replaceUid) && !isWorn(now.own, call.args.replaceUid)
        ? `Item ${call.args.replaceUid} was destroyed.`
        : '';
    case 'unit_stats':
      return now.state.frames['m.unitStats']?.units.map(statsText).join('\n') || 'Nothing is deployed.';
    default:
      return '';
  }
}

function isWorn(own: Own | undefined, itemUid: number | undefined): boolean {
  return own !== undefined && allPieces(own).some(({ items = [] }) => items.some(({ uid }) => uid === itemUid));
}

function gainsText(was: Own | undefined, now: Own | undefined): string {
  if (!was || !now) return '';
  const [had, has] = [allPieces(was), allPieces(now)];
  const gained = has.filter(({ uid, id }) => !had.some((piece) => piece.uid === uid && piece.id === id));
  return joined(gained.map(({ uid, golden }) => `${golden ? 'golden ' : ''}uid ${uid}`));
}

function statsText({ uid, maxHp, atk, def, res, interval, blockCnt, range }: UnitStats): string {
  const reach = range === undefined ? '' : ` range ${JSON.stringify(range)}`;
  return `${uid}: hp ${maxHp} atk ${atk} def ${def} res ${res} every ${interval}s block ${blockCnt}${reach}`;
}
