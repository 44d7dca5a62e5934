import { NO_DATA, type GameData } from './data/records.ts';
import type { MatchLog, State } from './state.ts';
import type { Match, Own, Piece, Player, Result, Room } from './wire.ts';

/** One state with the game's data: what views, legal actions and verdicts are made from. */
export interface Scene {
  state: State;
  data: GameData;
  log?: MatchLog;
  me: string;
  room?: Room;
  match?: Match;
  own?: Own;
  player?: Player;
  result?: Result;
}

/** A scene in which this seat plays a running match. */
export type Playing = Scene & { room: Room; match: Match; own: Own; player: Player };

export function sceneOf(state: State, data = NO_DATA, log?: MatchLog): Scene {
  const { me, frames } = state;
  const room = frames['room.state'];
  const match = room?.inMatch ? frames['m.public'] : undefined;
  // Someone who has left may come back to watch, and is then sent no private state.
  const player = match?.players.find(({ playerId, status }) => playerId === me && status !== 'left');
  const own = player && frames['m.private'];
  return { state, data, log, me, room, match, own, player, result: frames['m.result'] };
}

export function isPlaying(scene: Scene): scene is Playing {
  return scene.own !== undefined;
}

/** The room is in a match, but not all of its state has arrived. */
export function isCatchingUp({ room, match, player, own, result }: Scene): boolean {
  return Boolean(room?.inMatch) && !result && (!match || (player !== undefined && !own));
}

/** `m.public` lags behind `m.private`, so the phase alone does not say that the shop is open. */
export function isPreparing({ match, own, player }: Scene): boolean {
  if (match?.phase !== 'PREP' || !own?.alive || own.ready || player?.ready) return false;
  return (
    own.canReady || own.personalChoice !== undefined || present(own.temp).length > 0 || Boolean(match.offers?.length)
  );
}

export function isBossRound({ round, bossRound, hiddenRound }: Match): boolean {
  return round === bossRound || round === hiddenRound;
}

/** Boards can be scouted. */
export function isBetweenBattles({ phase }: Match): boolean {
  return phase === 'PREP' || phase === 'SP_DRAFT';
}

export function isFighting({ phase }: Match): boolean {
  return ['COMBAT', 'UNITE', 'FINAL_ASSAULT', 'HIDDEN_CORE'].includes(phase);
}

/** The bonds that cannot activate in this mode. Those drawn for the match only have fewer members in the shop. */
export function deadBonds({ disabledBonds = [], drawnDisabledBonds = [] }: Partial<Match> = {}): string[] {
  return disabledBonds.filter((id) => !drawnDisabledBonds.includes(id));
}

export function isModded({ room }: Pick<Scene, 'room'>): boolean {
  return room?.content?.vanilla === false;
}

export function present<Thing>(places: (Thing | null)[]): Thing[] {
  return places.filter((thing) => thing !== null);
}

export function unplacedPieces(own: Own): Piece[] {
  return present([...own.hand, ...(own.equipHand ?? []), ...own.temp]);
}

export function allPieces(own: Own): Piece[] {
  return [...own.board, ...unplacedPieces(own)];
}

/** The settings of this seat that make some operators differ from their records. */
export function customisations(own: Own): Record<string, object> {
  const { loadout, ops, standIns, diy } = own;
  const all = Object.entries({ loadout, ops, standIns, diy });
  return Object.fromEntries(
    all.flatMap(([name, value]) => (value && Object.keys(value).length > 0 ? [[name, value]] : [])),
  );
}
