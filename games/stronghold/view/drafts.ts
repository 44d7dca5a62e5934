import type { Row, Section } from 'gamehost/pack';
import { bandsOnOffer } from '../actions/legal-match.ts';
import { definitionOf, type Glossary } from '../data/definitions.ts';
import { label } from '../data/records.ts';
import type { Scene } from '../scene.ts';
import type { Card, Match } from '../wire.ts';
import { joined } from '../words.ts';
import { who, whoAll } from './rows.ts';

export function draftSections(scene: Scene, match: Match, glossary: Glossary): Record<string, Section | undefined> {
  const { draft, sp } = match;
  const personal = scene.own?.personalChoice;
  const cards = personal?.cards.map((card, idx) => cardRow(card, idx, glossary));
  return {
    bands: draft && { rows: [turnRow(scene, draft), ...bandRows(scene, draft.picks)] },
    cards: sp ? { rows: draftRows(scene, sp, glossary) } : cards && { rows: cards },
  };
}

function turnRow(scene: Scene, { turn, order }: { turn: string | null; order: string[] }): Row {
  return { key: 'turn', text: `${who(scene, turn)} (order: ${whoAll(scene, order)})`, data: who(scene, turn) };
}

function bandRows(scene: Scene, picks: Record<string, string>): Row[] {
  const holders = new Map(Object.entries(picks).map(([playerId, bandId]) => [bandId, who(scene, playerId)]));
  return [...new Set([...bandsOnOffer(scene), ...holders.keys()])].map((id) => {
    const takenBy = holders.get(id);
    const text = takenBy ? `taken by ${takenBy}` : joined([label(scene.data, id), definitionOf(scene.data, id)]);
    return { key: id, text, data: { takenBy } };
  });
}

function draftRows(scene: Scene, sp: NonNullable<Match['sp']>, glossary: Glossary): Row[] {
  const cards = sp.cards.map((card, idx) => {
    const holder = sp.taken[idx];
    const row = cardRow(card, idx, glossary);
    const takenBy = holder === undefined ? undefined : who(scene, holder);
    return takenBy ? { ...row, text: `${card.name ?? card.id}, taken by ${takenBy}`, data: { ...card, takenBy } } : row;
  });
  return [{ key: 'draft', text: joined([sp.name, sp.desc], ': ') }, turnRow(scene, sp), ...cards];
}

function cardRow(card: Card, idx: number, glossary: Glossary): Row {
  const { kind, id, name, desc, price, enemyKey, count, rounds, coin, payout } = card;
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
