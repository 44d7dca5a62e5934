import { section, UNKNOWN, type Row, type Section } from 'gamehost/pack';
import { bandsOnOffer } from '../actions/legal-match.ts';
import { definitionOf, type Glossary } from '../data/definitions.ts';
import { label, labelList } from '../data/records.ts';
import { deadBonds, type Scene } from '../scene.ts';
import type { Card, Match } from '../wire.ts';
import { joined } from '../words.ts';
import { who, whoAll } from './rows.ts';

export function draftSections(scene: Scene, match: Match, glossary: Glossary): Record<string, Section | undefined> {
  const { draft, sp } = match;
  const personal = scene.own?.personalChoice;
  const cards = personal?.cards.map((card, idx) => cardRow(card, idx, glossary));
  return {
    bond_groups: match.phase === 'INFO_CHECK' ? groupsSection(scene, match) : undefined,
    custom: match.phase === 'CUSTOM_CHECK' ? customSection(scene, match) : undefined,
    bands: draft && { rows: [turnRow(scene, draft), ...bandRows(scene, draft.picks)] },
    cards: sp ? { rows: draftRows(scene, sp, glossary) } : cards && { rows: cards },
  };
}

function groupsSection({ data }: Scene, { bondChoice }: Match): Section | undefined {
  const rows = bondChoice?.groups.map((bonds, idx) => ({
    key: String(idx),
    text: `${labelList(data, bonds)}${idx === bondChoice.picked ? ' (chosen)' : ''}`,
    data: bonds,
  }));
  return rows && { rows };
}

function customSection({ data, own, me }: Scene, { diyCheck }: Match): Section {
  const slots = Object.entries(own?.diy ?? {}).map(([slot, { charId }]) => {
    const [tier, isBanned] = [data.chess.get(slot)?.tier, own?.diyBanned?.includes(slot) ?? false];
    const text = joined([charId, tier && `t${tier}`, isBanned && 'cannot come: its bonds are out']);
    return [slot, { text, data: { charId, tier, isBanned } }] as const;
  });
  const limits = Object.entries(diyCheck?.limits ?? {}).map(([tier, most]) => `${most} of t${tier}`);
  const brought = diyCheck?.picks?.[me];
  return section({
    roster: slots.length > 0 ? undefined : 'empty',
    at_most: joined(limits) || undefined,
    ...Object.fromEntries(slots),
    brought: brought && (joined(brought) || 'none'),
  });
}

function turnRow(scene: Scene, { turn, order }: { turn: string | null; order: string[] }): Row {
  return { key: 'turn', text: `${who(scene, turn)} (order: ${whoAll(scene, order)})`, data: who(scene, turn) };
}

function bandRows(scene: Scene, picks: Record<string, string>): Row[] {
  const holders = new Map(Object.entries(picks).map(([playerId, bandId]) => [bandId, who(scene, playerId)]));
  return [...new Set([...bandsOnOffer(scene), ...holders.keys()])].map((id) => {
    const takenBy = holders.get(id);
    const off = deadBonds(scene.match).filter((bond) => scene.data.bands.get(id)?.bondIds?.includes(bond));
    const about = joined([label(scene.data, id), definitionOf(scene.data, id)]);
    const text = takenBy
      ? `taken by ${takenBy}`
      : joined([about, off.length > 0 && `off_bonds ${labelList(scene.data, off)}`], '; ');
    return { key: id, text, data: { takenBy, off_bonds: off } };
  });
}

function draftRows(scene: Scene, sp: NonNullable<Match['sp']>, glossary: Glossary): Row[] {
  const cards = sp.cards.map((card, idx) => {
    const holder = sp.taken[idx];
    const row = cardRow(card, idx, glossary);
    const takenBy = holder === undefined ? undefined : who(scene, holder);
    return takenBy
      ? { ...row, text: `${card.name ?? card.id ?? UNKNOWN}, taken by ${takenBy}`, data: { ...card, takenBy } }
      : row;
  });
  return [{ key: 'draft', text: joined([sp.name, sp.desc], ': ') }, turnRow(scene, sp), ...cards];
}

function cardRow(card: Card, idx: number, glossary: Glossary): Row {
  const {
    kind,
    id,
    name,
    desc,
    price,
    enemyKey,
    count = UNKNOWN,
    rounds = UNKNOWN,
    coin = UNKNOWN,
    payout = UNKNOWN,
  } = card;
  const isPiece = id !== undefined && (kind === 'chess' || kind === 'item');
  const parts = [
    isPiece ? glossary.mention(id) : (name ?? id),
    card.soldOut && 'sold out',
    price && `costs ${price}`,
    card.team && 'for the whole team',
    enemyKey && `adds ${count} ${glossary.mention(enemyKey)} for ${rounds} battles, pays ${coin} per ${payout}`,
    desc,
  ];
  return { key: String(idx), text: joined(parts, '; '), data: card };
}
