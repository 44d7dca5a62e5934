import { oddSection, section, type Status, type View } from 'gamehost/pack';
import { choice, type Action, type Choice } from '../actions/choices.ts';
import { matchChoices } from '../actions/legal-match.ts';
import { movesText } from '../actions/legal-moves.ts';
import { lobbyChoices } from '../actions/legal-room.ts';
import { Glossary } from '../data/definitions.ts';
import { isBetweenBattles, isCatchingUp, isPlaying, isPreparing, type Scene } from '../scene.ts';
import { checksSection } from './checks.ts';
import { commsSection } from './comms.ts';
import { draftSections } from './drafts.ts';
import { matchFacts } from './facts.ts';
import { enemiesSection, fieldSection, reportSection, scoutedSection } from './field.ts';
import { matchSection, playersSection, setupSection } from './match.ts';
import { ownSections } from './own.ts';
import { resultSection, roomSection, warningsSection } from './room.ts';
import { boardOwner, who } from './rows.ts';

/** While one of these is legal, the game waits for this seat. */
const DECISIONS = new Set<Action>([
  'room_start',
  'room_content_ready',
  'info_ready',
  'reroll_vote',
  'band',
  'diy_bring',
  'choice',
  'offer',
]);

/** The lobby follows the result by a frame. */
const RESULT_QUIET_MS = 300;

export function viewOf(scene: Scene): View<Action> {
  const { room, match, result, state } = scene;
  if (isCatchingUp(scene))
    return { status: 'busy', basis: 'catching up', sections: { room: roomSection(scene) }, legal: [] };
  const choices = match ? matchChoices(scene, match) : room?.inMatch ? [] : lobbyChoices(scene);
  const glossary = new Glossary(scene.data);
  const playing = isPlaying(scene) ? scene : undefined;
  const frames = Object.entries(state.frames).map(([type, frame]) => [type, JSON.stringify(frame)]);
  return {
    status: statusOf(scene, choices),
    basis: basisOf(scene),
    match: matchFacts(scene),
    sections: {
      warnings: warningsSection(scene),
      room: roomSection(scene),
      match: match && matchSection(scene, match),
      outcome: result && resultSection(scene, result),
      setup: match && setupSection(scene, match, glossary),
      players: match && playersSection(scene, match),
      comms: playing && commsSection(playing),
      ...(match && draftSections(scene, match, glossary)),
      ...(playing && ownSections(playing, glossary)),
      enemies: playing && enemiesSection(playing, glossary),
      field: match && fieldSection(scene, match),
      scouted: match && scoutedSection(scene),
      battle: match && reportSection(scene),
      checks: playing && checksSection(playing),
      odd: oddSection(state.odd),
      frames: section(Object.fromEntries(frames) as Record<string, string>, 'raw'),
    },
    legal: [...choices, choice('send', null)],
    legalText: phrasesOf(scene, choices),
    definitions: glossary.definitions,
    deadline:
      match?.deadline && match.serverNow && !match.paused
        ? state.matchHeardAt + match.deadline - match.serverNow
        : undefined,
    paused: match?.paused ? 'The battle is paused; resume it with pause on=false.' : undefined,
    quietMs: result && room?.inMatch ? RESULT_QUIET_MS : 0,
  };
}

function statusOf(scene: Scene, choices: Choice[]): Status {
  if (scene.result) return 'over';
  const isDecision = ({ action, args }: Choice) =>
    DECISIONS.has(action) || (action === 'room_ready' && args?.ready === true);
  const prepares = isPreparing(scene) && !scene.player?.autoplay;
  return !scene.room || prepares || choices.some(isDecision) ? 'turn' : 'idle';
}

function basisOf({ room, match, own }: Scene): unknown {
  const mine = own && [own.funds, own.ready, own.shop, own.hand, own.temp, own.board, own.personalChoice];
  return [room?.code, room?.inMatch, match?.phase, match?.round, match?.setupRevision, mine];
}

function phrasesOf(scene: Scene, choices: Choice[]): View<Action>['legalText'] {
  const knowsBands = scene.data.bands.size > 0;
  const fieldIds = choices.filter(({ action }) => action === 'watch').map(({ args }) => String(args?.fieldId));
  const boards = fieldIds.map((id) => `fieldId=${id} (${boardOwner(scene, id)})`);
  const fields = (scene.match?.fields ?? [])
    .filter(({ fieldId }) => fieldIds.includes(fieldId))
    .map(
      ({ fieldId, players }) =>
        `fieldId=${fieldId} playerId?=${players.map((id) => `${id} (${who(scene, id)})`).join('|')}`,
    );
  const hasRoster = choices.some(({ action, args }) => action === 'diy_bring' && !args);
  return {
    ...(scene.match && { watch: (isBetweenBattles(scene.match) ? boards : fields).join('; ') }),
    ...(hasRoster && { diy_bring: 'slots=[some of [custom], or none]' }),
    arrange: 'uid=(in hand) idx=0..9',
    ...(isPlaying(scene) && isPreparing(scene) && { move: movesText(scene), art: 'itemUid=(an art) row=… col=… dir?' }),
    ...(knowsBands && { band: 'bandId=(a free one of [bands])', band_focus: 'bandId=(a free one of [bands])' }),
    ...(scene.data.emotes.size > 0 && { emote: 'id=(see guide page emotes)' }),
  };
}
