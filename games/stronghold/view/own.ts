import { distinctKeys, section, type Row, type Section } from 'gamehost/pack';
import { coveredBy, tilesText } from '../board.ts';
import { bondValues, nextMilestone, type Glossary } from '../data/definitions.ts';
import { label } from '../data/records.ts';
import { allPieces, present, type Playing } from '../scene.ts';
import type { BondState, Piece, Placed, Slot } from '../wire.ts';
import { joined } from '../words.ts';
import { unlessEmpty } from './rows.ts';

/** What is this seat's alone. Before round 1 there is nothing to show. */
export function ownSections(scene: Playing, glossary: Glossary): Record<string, Section | undefined> {
  const { own, match } = scene;
  if (['INFO_CHECK', 'BAND_DRAFT', 'CUSTOM_CHECK'].includes(match.phase)) return {};
  if (!own.alive) return { me: section({ alive: false }) };
  const reward = own.shop.rewardOffer;
  const queued = reward?.queued ? [{ key: 'queued', text: `${reward.queued} more offers`, data: reward.queued }] : [];
  const pieceRows = (pieces: (Piece | null)[]) => present(pieces).map((piece) => pieceRow(piece, glossary));
  return {
    me: meSection(scene, glossary),
    shop: { rows: slotRows(own.shop.slots, glossary) },
    reward: reward ? { rows: [...slotRows(reward.slots, glossary), ...queued] } : undefined,
    hand: { rows: pieceRows([...own.hand, ...(own.equipHand ?? [])]) },
    hand_slots: section(
      Object.fromEntries(own.hand.map((piece, idx) => [idx, piece?.uid ?? 'free'])),
      'the uid in each',
    ),
    overflow: unlessEmpty(pieceRows(own.temp)),
    board: { rows: own.board.map((piece) => placedRow(scene, piece, glossary)) },
    bonds: unlessEmpty(own.bonds.map((bond) => bondRow(scene, bond, glossary))),
    effects: unlessEmpty(effectRows(scene, glossary)),
  };
}

function meSection({ own, player, data }: Playing, glossary: Glossary): Section {
  const { lp, funds, bandId, shop, deployCount, deployCap, hand } = own;
  const things = [...allPieces(own), ...present([...shop.slots, ...(shop.rewardOffer?.slots ?? [])])];
  const nextLevel = !(shop.level >= shop.maxLevel) ? `next costs ${shop.upgradePrice}` : 'top';
  return section({
    lp: { text: joined([String(lp), player.pendingLp && `losing ${player.pendingLp}`]), data: lp },
    funds,
    band: bandId ? glossary.mention(bandId) : undefined,
    level: { text: `${shop.level}, ${nextLevel}`, data: shop.level },
    refresh: {
      text: joined([`costs ${shop.refreshPrice}`, shop.freeRefreshes && `${shop.freeRefreshes} free`]),
      data: shop.refreshPrice,
    },
    frozen: shop.frozen || { data: false },
    deployed: { text: `${deployCount} of ${deployCap}`, data: deployCount },
    hand_full: !hand.includes(null) || { data: false },
    ready: own.ready || { data: false },
    alive: { data: true },
    names: { data: Object.fromEntries(things.map(({ id }) => [id, label(data, id)])) },
    stats: { data: own.stats ?? {} },
  });
}

function slotRows(slots: (Slot | null)[], glossary: Glossary): Row[] {
  return slots.flatMap((slot, index) =>
    slot && !slot.sold ? [{ key: String(index), text: `${glossary.mention(slot.id)} $${slot.price}`, data: slot }] : [],
  );
}

function pieceRow(piece: Piece, glossary: Glossary): Row {
  const { uid, id, kind, count = 1, ownerUid, items = [] } = piece;
  const parts = [
    glossary.mention(id),
    count > 1 && `x${count}`,
    kind === 'token' && `(summon of ${ownerUid})`,
    items.length > 0 && `[${joined(items.map((item) => `${item.uid} ${glossary.mention(item.id)}`))}]`,
  ];
  return { key: String(uid), text: joined(parts, ' '), data: piece };
}

function placedRow(scene: Playing, piece: Placed, glossary: Glossary): Row {
  const { key, text } = pieceRow(piece, glossary);
  const covers = coveredBy(scene, piece);
  const place = `at ${piece.row},${piece.col} ${piece.dir}`;
  return {
    key,
    text: joined([text, place, covers.length > 0 && `covers ${tilesText(covers)}`], ' '),
    data: { ...piece, covers },
  };
}

function bondRow({ data }: Playing, bond: BondState, glossary: Glossary): Row {
  const { bondId, count, active, tier, layers } = bond;
  const record = data.bonds.get(bondId) ?? {};
  const nextCount = (bond.thresholds ?? record.thresholds)?.find((threshold) => threshold > count);
  const milestone = layers > 0 && nextMilestone(record, layers);
  const parts = [
    nextCount ? `${count}/${nextCount}` : String(count),
    bond.off ? 'dead in this mode' : active && `active tier ${tier}`,
    layers > 0 && `${layers} layers`,
    milestone && `milestone at ${milestone}`,
    active && joined(bondValues(record, layers), ' '),
  ];
  return { key: glossary.mention(bondId), text: joined(parts), data: bond };
}

function effectRows({ own: { effects = [] } }: Playing, glossary: Glossary): Row[] {
  const keys = distinctKeys(effects, ({ name, id }) => name || id);
  return effects.map((effect, index) => {
    const key = keys[index] ?? effect.id;
    // The text is told once, as a definition, so that a counter can change without repeating it.
    if (effect.desc) glossary.definitions[`effect ${key}`] = effect.desc;
    return { key, text: effect.counterText ?? String(effect.counter ?? ''), data: effect };
  });
}
