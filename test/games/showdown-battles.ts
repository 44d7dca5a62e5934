import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { choicesOf } from '../../games/showdown/choices.ts';
import { library } from '../../games/showdown/library.ts';
import { Match, newScript } from '../../games/showdown/match.ts';

export const FORMATS = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((gen) => `gen${gen}randombattle`);

export async function newMatch(seed, { format = 'gen9randombattle', opponent = 'smart' } = {}) {
  const simulator = await library();
  return new Match(simulator, newScript(simulator, { seed, format, opponent }));
}

/** The call that a built-in player would make for the player's side. */
export function nextCall(match, player) {
  const { name: move, boost, to } = match.pick('p1', player);
  return to ? { action: 'switch', args: { to } } : { action: 'move', args: { move, boost } };
}

export function playCall(match, { args }) {
  return match.play(
    choicesOf(match.request('p1')).find(
      ({ name, boost, to }) => name === args.move && boost === args.boost && to === args.to,
    ).command,
  );
}

/** The reply's text. A choice that a hidden trap prevents is expected to fail. */
export function sendCall(agent, call, accepted) {
  const reply = agent.text('act', { game: 'showdown', ...call });
  return accepted ? reply : reply.catch(({ message }) => message);
}

/** Plays a battle through an MCP client, beside the same battle in this process, and counts the tokens of both. */
export async function battleTokens(agent, seed) {
  const match = await newMatch(seed);
  const counts = {
    replies: countTokens(await agent.text('act', { game: 'showdown', action: 'start', args: { seed } })),
    wire: 0,
    decisions: 0,
  };
  for (; !match.battle.ended; counts.decisions++) {
    counts.wire += countTokens(JSON.stringify(match.battle.p1.activeRequest));
    const call = nextCall(match, 'smart');
    counts.replies += countTokens(await sendCall(agent, call, playCall(match, call)));
  }
  // A client gets one line of each split pair.
  const log = match.battle.log.filter(
    (line, at, all) => !line.startsWith('|split|') && !all[at - 1]?.startsWith('|split|'),
  );
  return { ...counts, wire: counts.wire + countTokens(log.join('\n')) };
}
