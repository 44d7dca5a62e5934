import { section, type Section } from 'gamehost/pack';
import type { Playing } from '../scene.ts';
import { joined } from '../words.ts';
import { who } from './rows.ts';

/** What goes with an emote, by the end of its id. Any other can be answered in kind. */
const REPLIES: [heard: RegExp, reply: RegExp][] = [
  [/_(thanks|sorry)$/, /_noproblem$/],
  [/_nice_(cooperate|work)$/, /_thanks$/],
  [/_call$/, /_playingcool$/],
  [/_playingcool$/, /_happy$/],
];

/**
 * Only other people are owed an answer, and only one in a round: bots answer every emote, and two agents would go on
 * for ever.
 */
export function commsSection(scene: Playing): Section | undefined {
  const { match, log, data, me } = scene;
  const people = match.players.filter(({ playerId, isBot, status }) => playerId !== me && !isBot && status !== 'left');
  if (people.length === 0 || !(match.round > 0)) return undefined;
  const unanswered = people.flatMap(({ playerId }) => {
    const said = log?.emotes?.[playerId];
    if (!said || said.round < match.round - 1 || log?.spokeIn === match.round) return [];
    const fitting = REPLIES.find(([heard]) => heard.test(said.id))?.[1];
    const reply = [...data.emotes.keys()].find((id) => fitting?.test(id)) ?? said.id;
    return [{ from: who(scene, playerId), emote: said.id, reply }];
  });
  const texts = unanswered.map(
    ({ from, emote, reply }) => `${from} (${data.emotes.get(emote) || emote}) with ${reply}`,
  );
  return section({
    rounds_silent: match.round - (log?.spokeIn ?? 0),
    reply_to: { text: joined(texts, '; ') || undefined, data: unanswered },
  });
}
