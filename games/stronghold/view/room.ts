import { quote, section, type Section } from 'gamehost/pack';
import { slowBattlesNotice } from '../battle/notice.ts';
import { label, labelList, type GameData } from '../data/records.ts';
import { customisations, isModded, present, type Scene } from '../scene.ts';
import type { Result, RoomSeat } from '../wire.ts';
import { amounts, joined } from '../words.ts';
import { unlessEmpty } from './rows.ts';

const PHASES = new Set(
  'LOBBY INFO_CHECK BAND_DRAFT CUSTOM_CHECK BATTLE_CHECK ROUND_START SP_DRAFT PREP COMBAT UNITE SETTLE FINAL_ASSAULT HIDDEN_CORE RESULT'.split(
    ' ',
  ),
);

export function warningsSection(scene: Scene): Section | undefined {
  const { data, room, own, player } = scene;
  const custom = own ? customisations(own) : {};
  const { rows } = section({
    data: data.problem && `Game data is missing, so some names, rules and tiles are not shown: ${data.problem}.`,
    battles: room && slowBattlesNotice(scene),
    modded: isModded(scene) ? "This room's plugins may change records; definitions show the standard ones." : undefined,
    custom:
      Object.keys(custom).length > 0
        ? `Definitions ignore your ${JSON.stringify(custom)}; unit_stats does not.`
        : undefined,
    phase:
      own?.alive && scene.match && !PHASES.has(scene.match.phase)
        ? 'This pack does not know the phase. If it waits for you, autoplay can pass it.'
        : undefined,
    autoplay: player?.autoplay ? "The game's bot is deciding for you." : undefined,
  });
  return unlessEmpty(rows);
}

export function roomSection({ room, me }: Scene): Section {
  if (!room) return section({ code: { text: 'none', data: '' }, players: { data: 0 } });
  const { code, mode, difficulty, inMatch, content, spectators = [] } = room;
  const seats = present(room.seats);
  const kind = [
    `${mode} ${difficulty}`,
    room.train && 'training',
    room.test && 'test',
    room.aiPicksLast && 'bots pick last',
  ];
  const seatText = ({ playerId, name, isBot, ready, connected, content: loaded }: RoomSeat) => {
    const marks = [
      playerId === me && 'you',
      isBot && 'bot',
      playerId === room.hostId ? 'host' : ready ? 'ready' : 'not ready',
    ];
    return `${quote(name)} ${joined([...marks, !connected && 'offline', loaded && `content ${loaded}`])}`;
  };
  const watching = spectators.map(({ name, playerId }) => `${quote(name)} (${playerId === me ? 'you' : playerId})`);
  return section({
    code,
    mode: { text: joined(kind), data: mode },
    difficulty: { data: difficulty },
    in_match: { data: inMatch },
    players: { data: seats.length },
    plugins: content?.plugins?.length
      ? JSON.stringify({ plugins: content.plugins, modes: content.modes, modeId: content.modeId })
      : undefined,
    ...Object.fromEntries(
      seats.map((seat) => [`seat${seat.seat}`, { text: inMatch ? undefined : seatText(seat), data: seat }]),
    ),
    spectators: joined(watching) || undefined,
  });
}

function lineupText(data: GameData, { bandId, lineup = [], bonds = [] }: Result['players'][number]): string {
  const operators = lineup.map(({ id, row, col, items = [] }) =>
    joined([label(data, id), items.length > 0 && `[${labelList(data, items)}]`, row && col && `${row},${col}`], ' '),
  );
  const layers = bonds
    .filter(({ active }) => active !== false)
    .map(({ bondId, layers = 0 }) => `${label(data, bondId)} ${layers}`);
  return joined([bandId && label(data, bandId), joined(operators) || 'empty board', joined(layers)], '; ');
}

export function resultSection(
  { data }: Scene,
  { victory, reason, roundsPassed, hiddenCleared, teamLp, players, seed }: Result,
): Section {
  const seats = players.flatMap((player) => {
    const { seat, name, alive, left, lp, roundsPassed: passed, stats = {} } = player;
    const fate = left ? 'left' : alive ? `${lp} LP` : `out after ${passed} rounds`;
    return [
      [`seat${seat}`, joined([`${quote(name)} ${fate}`, amounts(stats)], '; ')],
      [`seat${seat}_lineup`, player.lineup && { text: lineupText(data, player), data: player.lineup }],
    ];
  });
  return section({
    victory,
    reason: reason === 'victory' ? { data: reason } : reason,
    rounds: roundsPassed,
    seed: seed ?? undefined,
    hidden_core: hiddenCleared ? 'cleared' : undefined,
    team_lp: teamLp ?? undefined,
    ...(Object.fromEntries(seats) as Record<string, string>),
  });
}
