import { quote, section, type Section } from 'gamehost/pack';
import type { Glossary } from '../data/definitions.ts';
import { label, labelList } from '../data/records.ts';
import { deadBonds, isBossRound, isFighting, type Scene } from '../scene.ts';
import type { Match, Player } from '../wire.ts';
import { amounts, joined, rounded } from '../words.ts';
import { unlessEmpty, who, whoAll } from './rows.ts';

export function matchSection(scene: Scene, match: Match): Section {
  const { phase, round, unite, uniteResult, rerollVote: vote, offers, overtimeAt } = match;
  const pool = isFighting(match) ? scene.state.frames['b.pool'] : undefined;
  const boss = pool ?? match.bossHp;
  const battles = match.fields.map(({ fieldId, players, live, progress }) => {
    const kills = progress && `${progress.killed}/${progress.total} killed`;
    return [fieldId, joined([whoAll(scene, players), kills, !live && 'done'], ' ')];
  });
  const drainsIn = overtimeAt && match.serverNow && Math.ceil((overtimeAt - match.serverNow) / 1000);
  return section({
    phase,
    round: { text: `${round} of ${match.lastRound}${isBossRound(match) ? ', boss' : ''}`, data: round },
    paused: match.paused || undefined,
    reroll_vote: vote ? `asked by ${who(scene, vote.proposerId)}; agreed: ${whoAll(scene, vote.agreed)}` : undefined,
    unite: unite && `${whoAll(scene, unite.helpers)} against the leaks of ${whoAll(scene, unite.leakers)}`,
    unite_result:
      uniteResult &&
      `${uniteResult.through} got through; LP lost: ${amounts(uniteResult.losses, (id) => who(scene, id))}`,
    team_lp: pool?.teamLp ?? match.teamLp,
    boss_hp: boss && { text: `${rounded(boss.hp)} of ${boss.max}`, data: boss.hp },
    overtime: drainsIn === undefined ? undefined : drainsIn > 0 ? `LP drains in about ${drainsIn}s` : 'LP is draining',
    plugin_offers: offers?.length ? JSON.stringify(offers) : undefined,
    ...(isFighting(match) && (Object.fromEntries(battles) as Record<string, string>)),
  });
}

export function setupSection({ data }: Scene, match: Match, glossary: Glossary): Section {
  const { bossId, hiddenBossId, hiddenRound, drawnDisabledBonds: drawn = [], factions = [] } = match;
  return section({
    stage: label(data, match.stageId),
    boss: bossId ? `${glossary.mention(bossId)} in round ${match.bossRound}` : undefined,
    hidden_boss: hiddenBossId && hiddenRound ? `${glossary.mention(hiddenBossId)} in round ${hiddenRound}` : undefined,
    enemy_types:
      factions
        .filter(Boolean)
        .map((type) => (typeof type === 'string' ? type : JSON.stringify(type)))
        .join(', ') || undefined,
    card_rounds: data.config.modes?.[match.modeId]?.spRounds?.join(', ') || undefined,
    dead_bonds: labelList(data, deadBonds(match)) || undefined,
    // These still activate; only the shop has fewer of their members.
    scarce_bonds: labelList(data, drawn) || undefined,
    not_in_shop: labelList(data, match.bannedChess) || undefined,
  });
}

export function playersSection(scene: Scene, match: Match): Section | undefined {
  const others = match.players.filter(({ playerId }) => playerId !== scene.me);
  return unlessEmpty(others.flatMap((player) => playerRows(scene, player)));
}

/** The status changes at every phase, so it has a row of its own. */
function playerRows({ data, match }: Scene, player: Player): Section['rows'] {
  const { seat, name, isBot, connected, alive, lp, bandId, shopLevel, boardCount, status, pendingLp, uniteLeft } =
    player;
  const bonds = player.bonds
    .filter(({ active }) => active)
    .map(({ bondId, layers }) => `${label(data, bondId)} ${layers}`);
  const standing =
    alive && match?.round && joined([`${lp} LP`, `level ${shopLevel}`, `${boardCount} deployed`, ...bonds]);
  const doing = [status, !connected && 'offline', player.autoplay && 'autoplay', pendingLp && `losing ${pendingLp} LP`];
  return [
    {
      key: `seat${seat}`,
      text: joined([quote(name), isBot && 'bot', bandId && label(data, bandId), standing]),
      data: player,
    },
    { key: `seat${seat}_is`, text: joined([...doing, uniteLeft && `${uniteLeft} leaks left`]), data: status },
  ];
}
