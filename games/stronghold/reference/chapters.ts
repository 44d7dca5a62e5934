import type { Page } from 'gamehost/pack';
import { labelList, type GameData, type Mode } from '../data/records.ts';

type Figure = string | number | null | undefined;

/** A paragraph with the server's numbers in it. One that is missing shows as `?`, never as a guess. */
function say(words: TemplateStringsArray, ...figures: Figure[]): string {
  const filled = words.map((word, index) => (index < figures.length ? word + String(figures[index] ?? '?') : word));
  return filled.join('').replace(/\n\s*/g, ' ');
}

function byKey<Value>(values: Record<string, Value> | undefined, text: (value: Value) => Figure): string | undefined {
  const pairs = Object.entries(values ?? {}).flatMap(([key, value]) =>
    text(value) == null ? [] : [`${key}: ${text(value)}`],
  );
  return values && (pairs.join(', ') || 'none');
}

function roundsChapter({ config: { timers } }: GameData, mode: Mode | undefined, modeId: string): string[] {
  return [
    say`A match opens with a briefing (info_ready) and the band draft (band). From release 0.4 you may then have to
    confirm your custom operators (diy_bring), even if you have none. Each round then pays your income, may
    hold a card draft (choice), lets you prepare (shop, board, ready) and ends in a battle that takes no input.`,
    say`These numbers are for ${modeId}. It has ${mode?.lastRound} rounds, and the boss comes in round
    ${mode?.bossRound}. Card drafts open rounds: ${mode?.spRounds && (mode.spRounds.join(', ') || 'none')}.`,
    say`With one human nothing is timed. With more, the briefing lasts ${timers?.infoCheck} s, and a card pick
    ${timers?.spFirst} s for the first player and ${timers?.spTurn} s for the others; when time runs out the game picks
    for you. Seconds to prepare, by round: ${byKey(mode?.rounds, ({ prepTime }) => prepTime)}.`,
  ];
}

function shopChapter(data: GameData, mode: Mode | undefined): string[] {
  const { income, leftoverFundsKeptByBands: savers, chessPrice, refreshPrice, benchSize } = data.config.economy ?? {};
  const { poolCopies, coopPoolMultiplier, goldenCopies } = data.config.economy ?? {};
  return [
    say`Income, from round 1: ${income?.slice(1).join(', ')}. What you have not spent when the battle starts is gone.
    Bands that keep it: ${savers && (labelList(data, savers) || 'none')}.`,
    say`An operator's price, by tier: ${byKey(chessPrice, ({ normal }) => normal)}. refresh costs ${refreshPrice}.
    freeze is free and carries the unsold slots into the next round.`,
    say`level_up brings higher tiers and more slots. Its prices start at ${mode?.upgradePrices?.join(', ')}, and fall
    each round that you wait. Operator+item slots, by level:
    ${byKey(mode?.shopSlots, ({ chess, item }) => `${chess ?? '?'}+${item ?? '?'}`)}.`,
    say`All players draw from one pool, each slot by the copies left among tiers up to the shop's level. Copies of each
    operator, by tier: ${byKey(poolCopies, (copies) => copies)}; times ${coopPoolMultiplier} in co-op. A plain operator holds one
    copy and a golden one ${goldenCopies}, until it is sold.`,
    say`The hand holds ${benchSize} pieces, and a full hand can neither buy nor take a reward, not even to merge. Gifts that do not fit go to
    the overflow, which must be empty before ready.`,
  ];
}

function piecesChapter({ config: { economy = {} } }: GameData): string[] {
  return [
    say`${economy.mergeCount} copies of an operator merge into its golden form, shown with a +, and earn a reward
    offer. ${economy.itemMergeCount} equal items merge too. A merge uses its pieces up, so take uids from the latest
    reply.`,
    say`An operator wears ${economy.equipPerChess} items. They come off only when it is sold or merged; one more
    destroys the one that you name. An art is an item that is used up on a tile, at most ${economy.maxArtsPerRound} in a
    round. Items cannot be sold.`,
    say`Some operators hand you summons once they are deployed. Moving the operator takes them off the board.`,
  ];
}

function boardChapter({ config: { economy } }: GameData): string[] {
  return [
    say`The board is rows 9 to 12 and columns 2 to 10. Row 9 is the lowest, so UP means row + 1. "9,3-5" stands for row
    9, columns 3 to 5. Up to ${economy?.deployCap} operators can be deployed.`,
    say`[field] lists melee tiles, ranged tiles and the lanes that ground enemies walk, by their corners. A ranged
    operator may stand on either kind; a melee one needs a melee tile unless it is marked "any tile".`,
    say`A definition gives range as offsets (rows, columns) for a piece that faces RIGHT. [board] shows the tiles that
    each piece covers as it stands.`,
    say`In a boss round the coordinates stay, but they stand for your half of the boss field, which has other tiles.
    Some cards change tiles without notice: after those, any tile may be tried and the game decides.`,
  ];
}

function battleChapter({ config }: GameData, mode: Mode | undefined): string[] {
  const { dp, lpCapPerRound, unite } = config;
  return [
    say`Operators fight by themselves. All are deployed free at the start, column by column from the left. Deployment
    points pay only for bringing back one that fell, at its "redeploy_dp", once its wait is over. They start at
    ${dp?.init} and grow by ${dp?.perSec} a second, up to ${dp?.max}.`,
    say`Physical damage is atk less def. Arts damage is atk times (1 - res / 100). Either is at least 5% of atk, and true
    damage ignores both. unit_stats gives your true stats.`,
    say`[enemies] shows the next wave with this round's hp and attack. An operator on a lane holds as many ground enemies
    as its block. Fliers and hovering enemies cannot be blocked, and ordinary attacks hit them only if "anti-air".`,
    say`Enemy hp is multiplied, by round: ${byKey(mode?.enemyScale, ({ hp }) => hp && Number(hp.toFixed(2)))}. Attack:
    ${byKey(mode?.enemyScale, ({ atk }) => atk && Number(atk.toFixed(2)))}.`,
    say`Each enemy that gets through, or is left when time runs out, costs 1 LP, at most ${lpCapPerRound} in a round, and at 0 you are out. In co-op, up
    to ${unite?.maxHelpers} teammates who stopped everything fight the leaks of the others first.`,
    say`Longest battle in seconds, by round: ${byKey(mode?.combatTimeLimit, (limit) => limit)}.`,
  ];
}

function cardsChapter(): string[] {
  return [
    say`A card draft gives each player one card. An item is free. A tactic changes layers, funds, refreshes or tiles,
    for you or for the whole team.`,
    say`A bounty adds enemies to your next battles. They are scaled with the round and cost LP if they leak. Its funds
    come in the next preparation: for each kill, also a helping teammate's, or for a battle without leaks.`,
  ];
}

function bossChapter({ config }: GameData, mode: Mode | undefined): string[] {
  const { bossOvertimeAfter, bossOvertimeDrainPerSec, hiddenCore } = config;
  const hidden = say`A hidden round ${mode?.hiddenRound} follows if the layers of active bonds add up to more than
    ${hiddenCore?.single} (solo) or ${hiddenCore?.multi} (co-op).`;
  return [
    say`In round ${mode?.bossRound} players fight in pairs against one boss, whose health all fields share. LP is pooled,
    and only here does a leak cost the enemy's "boss_round_lp", which is 1 where none is shown.
    After ${bossOvertimeAfter} s it drains by ${bossOvertimeDrainPerSec} a second. The team wins if the boss falls first.`,
    mode && !mode.hiddenRound ? 'This mode has no hidden round.' : hidden,
  ];
}

export function chapters(data: GameData, modeId: string | undefined): Page[] {
  const { modes = {} } = data.config;
  const shownId = modeId ?? Object.keys(modes).find((id) => modes[id]?.inScope !== false) ?? 'an unknown mode';
  const mode = modes[shownId];
  const note = data.problem ? [`Numbers shown as ? are in game data that is missing: ${data.problem}.`] : [];
  const page = (id: string, title: string, paragraphs: string[]) => ({
    id,
    title,
    text: [...paragraphs, ...note].join('\n\n'),
  });
  return [
    page('rounds', 'The course of a match, and its clocks', roundsChapter(data, mode, shownId)),
    page('shop', 'Funds, prices and levels', shopChapter(data, mode)),
    page('pieces', 'Merges, items and summons', piecesChapter(data)),
    page('board', 'Tiles, lanes and facing', boardChapter(data)),
    page('battle', 'Battles, leaks and LP', battleChapter(data, mode)),
    page('cards', 'Card drafts and bounties', cardsChapter()),
    page('boss', 'The boss and the hidden round', bossChapter(data, mode)),
  ];
}
