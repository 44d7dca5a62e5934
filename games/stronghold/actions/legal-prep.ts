import { allPieces, isModded, unplacedPieces, type Playing } from '../scene.ts';
import type { Piece, Slot } from '../wire.ts';
import { choice, when, type Choice } from './choices.ts';
import { moveChoices } from './legal-moves.ts';

const ITEM_SLOTS = 2;
const ARTS_PER_ROUND = 2;

/** Each rests on the round and on the things that it names: never on teammates or clocks. */
export function preparationChoices(scene: Playing): Choice[] {
  const { own, match } = scene;
  const { round } = match;
  const operators = allPieces(own).filter(({ kind }) => kind === 'chess');
  const items = unplacedPieces(own).filter(({ kind }) => kind === 'item');
  const worn = operators.flatMap((operator) => operator.items ?? []);
  const { personalChoice: personal } = own;
  return [
    ...(personal?.cards.flatMap((card, idx) => when(!card.soldOut, choice('choice', personal.id, { idx }))) ?? []),
    ...shopChoices(scene),
    ...moveChoices(scene),
    ...items.flatMap((item) => itemChoices(scene, item, operators)),
    ...operators.map(({ uid, id }) => choice('sell', [round, id], { uid })),
    ...items.map(({ uid, id }) => choice('destroy', [round, id], { uid })),
    ...when(isModded(scene), ...worn.map(({ uid, id }) => choice('unequip', [round, id], { itemUid: uid }))),
    // Ending the preparation rests on all of it, which is the view's own basis.
    ...when(own.canReady, { action: 'ready', args: { ready: true } }),
  ];
}

function shopChoices({ own: { shop, funds, hand, equipHand = [] }, match: { round } }: Playing): Choice[] {
  // Where the server has left out a price or the funds, it is asked.
  const affords = (price: number) => !(price > funds);
  const isOpen = (offer: Slot | null) =>
    offer &&
    !offer.sold &&
    affords(offer.price) &&
    (hand.includes(null) || (offer.kind === 'item' && equipHand.includes(null)));
  const stock = shop.slots.map((slot) => slot?.id ?? null);
  const purchases = shop.slots.flatMap((offer, slot) =>
    when(isOpen(offer), choice('buy', [round, offer?.id, offer?.price], { slot })),
  );
  const rewards = (shop.rewardOffer?.slots ?? []).flatMap((offer, idx) =>
    when(isOpen(offer), choice('reward', [round, offer?.id, offer?.price], { idx })),
  );
  return [
    ...purchases,
    ...rewards,
    ...when(shop.freeRefreshes > 0 || affords(shop.refreshPrice), choice('refresh', [round, stock])),
    choice('freeze', [round, stock], { on: !shop.frozen }),
    ...when(
      !(shop.level >= shop.maxLevel) && affords(shop.upgradePrice),
      choice('level_up', [round, shop.level, shop.upgradePrice]),
    ),
  ];
}

function itemChoices(scene: Playing, item: Piece, operators: Piece[]): Choice[] {
  const { data, match, own, log } = scene;
  const { equipPerChess = ITEM_SLOTS, maxArtsPerRound = ARTS_PER_ROUND } = data.config.economy ?? {};
  const type = data.items.get(item.id)?.itemType;
  const basis = [match.round, item.id];
  const itemUid = item.uid;
  // Left to itself the server destroys the oldest item, so a full operator is offered only with the victim named.
  const fittings = operators.flatMap(({ uid: targetUid, items = [] }) =>
    items.length < equipPerChess
      ? [choice('equip', basis, { itemUid, targetUid })]
      : items.map(({ uid: replaceUid }) => choice('equip', basis, { itemUid, targetUid, replaceUid })),
  );
  const artsUsed = log?.arts?.round === match.round ? log.arts.used : 0;
  const castings = [
    ...own.board.map(({ row, col }) => choice('art', basis, { itemUid, row, col })),
    choice('art', basis, { itemUid }),
  ];
  return [...when(type !== 'MAGIC', ...fittings), ...when(type !== 'EQUIP' && artsUsed < maxArtsPerRound, ...castings)];
}
