import { isBetweenBattles, isFighting, isPlaying, isPreparing, type Playing, type Scene } from '../scene.ts';
import type { Match } from '../wire.ts';
import { choice, when, type Choice } from './choices.ts';
import { preparationChoices } from './legal-prep.ts';
import { contentChoices } from './legal-room.ts';

export function matchChoices(scene: Scene, match: Match): Choice[] {
  const leaving = choice('room_leave', scene.room?.code);
  if (match.phase === 'RESULT' || scene.result) return [leaving];
  if (!isPlaying(scene)) return [...watchChoices(scene, match), leaving];
  const { own, player, room, data } = scene;
  const emotes = [...data.emotes.keys()].map((id) => choice('emote', null, { id }));
  const canPause = room.mode === 'solo' && isFighting(match) && match.fields.some(({ live }) => live);
  return [
    ...(own.alive && !player.autoplay ? phaseChoices(scene) : []),
    ...when(match.offers?.length, choice('offer', match.offers), choice('offer_refresh', match.offers)),
    ...contentChoices(scene),
    ...watchChoices(scene, match),
    ...when(canPause, choice('pause', match.round, { on: !match.paused })),
    ...when(room.mode === 'coop', ...(emotes.length > 0 ? emotes : [choice('emote', null)])),
    ...when(own.alive, choice('autoplay', room.code, { on: !player.autoplay })),
    ...when(room.test, choice('test', null)),
    own.alive ? { ...leaving, kind: 'destructive' } : leaving,
    choice('leave', room.code),
  ];
}

function phaseChoices(scene: Playing): Choice[] {
  const { match, own } = scene;
  if (match.phase === 'INFO_CHECK') return briefingChoices(scene);
  if (match.phase === 'BAND_DRAFT') return bandChoices(scene);
  if (match.phase === 'CUSTOM_CHECK') return customChoices(scene);
  if (match.phase === 'SP_DRAFT') return cardChoices(scene);
  if (isPreparing(scene)) return preparationChoices(scene);
  const othersPrepare = match.players.some(({ playerId, alive, ready }) => playerId !== scene.me && alive && !ready);
  return when(match.phase === 'PREP' && own.ready && othersPrepare, choice('ready', match.round, { ready: false }));
}

function briefingChoices({ match, room, player, me }: Playing): Choice[] {
  const { rerollVote: vote, setupRevision } = match;
  const setup = [room.code, setupRevision];
  if (vote) {
    const isAsked = vote.voters.includes(me) && !vote.agreed.includes(me);
    return [
      ...when(isAsked, ...[true, false].map((agree) => choice('reroll_vote', vote.id, { agree }))),
      ...when(vote.proposerId === me, choice('room_cancel_reroll', vote.id)),
    ];
  }
  const groups = match.bondChoice?.picked === undefined ? (match.bondChoice?.groups ?? []) : [];
  return [
    ...groups.map((_, idx) => choice('bond_group', setup, { idx })),
    ...when(!player.ready, choice('info_ready', setup)),
    ...when(room.hostId === me, choice('room_reroll_setup', setup)),
    choice('room_loadout', null),
  ];
}

/** The server does not send the options. */
export function bandsOnOffer({ data, room }: Scene): string[] {
  const type = room?.mode === 'solo' ? 'SINGLE' : 'MULTI';
  return [...data.bands].filter(([, { modeTypeList }]) => modeTypeList?.includes(type) ?? true).map(([id]) => id);
}

function bandChoices(scene: Playing): Choice[] {
  const { match, room, me } = scene;
  const { draft } = match;
  // Without the draft's state, the server is left to say whose turn it is.
  if (!draft) return when(!scene.own.bandId, choice('band', room.code));
  if (draft.picks[me] !== undefined) return [];
  const offered = bandsOnOffer(scene);
  const free = offered.filter((id) => !Object.values(draft.picks).includes(id));
  const each = (action: 'band' | 'band_focus') =>
    offered.length > 0 ? free.map((bandId) => choice(action, room.code, { bandId })) : [choice(action, room.code)];
  const othersWait = draft.order.some((playerId) => playerId !== me && draft.picks[playerId] === undefined);
  return [
    ...when(draft.turn === me, ...each('band')),
    ...when(draft.turn === me && othersWait && draft.skipsLeft[me], choice('band_skip', room.code)),
    ...when(match.deadline, ...each('band_focus')),
  ];
}

/** The server checks a list against its limits, and names the one that is broken. */
function customChoices({ match, own, room, me }: Playing): Choice[] {
  if (match.diyCheck?.picks?.[me]) return [];
  const hasRoster = Object.keys(own.diy ?? {}).length > 0;
  return [choice('diy_bring', room.code, hasRoster ? undefined : { slots: [] })];
}

function cardChoices({ match: { sp, round }, me }: Playing): Choice[] {
  if (sp && sp.turn !== me) return [];
  if (!sp?.cards.length) return [choice('choice', round)];
  return sp.cards.flatMap((card, idx) =>
    when(sp.taken[idx] === undefined && !card.soldOut, choice('choice', [round, card.id], { idx })),
  );
}

function watchChoices({ me }: Scene, match: Match): Choice[] {
  const boards = match.players
    .filter(({ playerId, alive }) => alive && playerId !== me)
    .map(({ playerId }) => `n:${playerId}`);
  const battles = match.fields
    .filter(({ live, players }) => live && !players.includes(me))
    .map(({ fieldId }) => fieldId);
  const fieldIds = isBetweenBattles(match) ? boards : isFighting(match) ? battles : [];
  return fieldIds.map((fieldId) => choice('watch', null, { fieldId }));
}
