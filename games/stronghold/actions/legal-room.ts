import { isModded, present, type Scene } from '../scene.ts';
import type { Room, RoomSeat } from '../wire.ts';
import { choice, when, type Choice } from './choices.ts';

const DIFFICULTIES = ['FUNNY', 'NORMAL', 'HARD', 'ABYSS'];

function seatOf({ room, me }: Scene): RoomSeat | undefined {
  return present(room?.seats ?? []).find(({ playerId }) => playerId === me);
}

/** Everything that can be done outside a match. */
export function lobbyChoices(scene: Scene): Choice[] {
  const { room, me } = scene;
  const here = room?.code ?? 'no room';
  const seat = seatOf(scene);
  return [
    ...(room?.hostId === me ? hostChoices(room) : []),
    ...when(
      seat && room?.hostId !== me,
      choice('room_ready', [here, room?.difficulty, room?.content?.cs], { ready: !seat?.ready }),
    ),
    ...contentChoices(scene),
    ...when(room, choice('room_leave', here)),
    ...['solo', 'coop'].flatMap((mode) =>
      DIFFICULTIES.map((difficulty) => choice('room_create', here, { mode, difficulty })),
    ),
    choice('room_join', here),
    choice('room_spectate', here),
    ...(['room_loadout', 'room_ownership', 'room_diy', 'room_skins'] as const).flatMap((action) =>
      when(seat, choice(action, null)),
    ),
  ];
}

/** Also needed in a match, after each reconnect. */
export function contentChoices(scene: Scene): Choice[] {
  const cs = scene.room?.content?.cs;
  const seat = seatOf(scene);
  if (!isModded(scene) || !seat) return [];
  return [
    ...when(seat.content !== 'ready', choice('room_content_ready', cs)),
    ...when(!scene.room?.inMatch, ...[true, false].map((accept) => choice('room_consent', cs, { accept }))),
  ];
}

function hostChoices(room: Room): Choice[] {
  const { code, mode, difficulty, aiPicksLast, seats, spectators = [] } = room;
  const taken = present(seats);
  const humans = taken.filter(({ isBot }) => !isBot);
  const guests = humans.filter(({ playerId }) => playerId !== room.hostId);
  const canStart =
    guests.every(({ ready, connected }) => ready && connected) &&
    humans.every(({ content }) => (content ?? 'ready') === 'ready');
  const isCoop = mode === 'coop';
  return [
    ...when(canStart, choice('room_start', [code, difficulty, room.content?.cs])),
    ...DIFFICULTIES.filter((other) => other !== difficulty).map((other) =>
      choice('room_set_difficulty', code, { difficulty: other }),
    ),
    ...when(isCoop && taken.length < seats.length, choice('room_add_bot', code)),
    ...taken.filter(({ isBot }) => isBot).map(({ seat }) => choice('room_remove_bot', code, { seat })),
    ...when(isCoop, choice('room_set_ai_picks_last', code, { on: !aiPicksLast })),
    ...guests.map(({ seat, playerId }) => choice('room_kick', playerId, { seat })),
    ...spectators.map(({ playerId }) => choice('room_remove_spectator', code, { playerId })),
    ...when(room.content?.modes?.length, choice('room_set_mode', code)),
    choice('room_set_plugins', code),
  ];
}
