import { median, timed } from '../../tools/dev/bench/measure.ts';
import { battleTokens, newMatch, nextCall, playCall, sendCall } from './showdown-battles.ts';

/** The time of each decision in a battle between random players, whose battles are the longest. */
async function turnTimes(agent, seed) {
  const match = await newMatch(seed, { opponent: 'random' });
  await agent.text('act', { game: 'showdown', action: 'start', args: { seed, opponent: 'random' } });
  const times = [];
  while (!match.battle.ended) {
    const call = nextCall(match, 'random');
    const accepted = playCall(match, call);
    times.push(await timed(() => sendCall(agent, call, accepted)));
  }
  return times;
}

export async function bench(lab) {
  const agent = await lab.home().mcp();
  const tokens = { value: 0, baseline: 0 };
  for (let seed = 100; seed < 120; seed++) {
    const { replies, wire } = await battleTokens(agent, seed);
    tokens.value += replies;
    tokens.baseline += wire;
  }
  const battles = [];
  for (let seed = 100; seed < 110; seed++) battles.push(await turnTimes(agent, seed));
  const longest = battles.reduce((a, b) => (b.length > a.length ? b : a));
  const ends = { value: median(longest.slice(-10)), baseline: median(longest.slice(0, 10)) };
  return [
    {
      measure: 'Tokens in replies over 20 `showdown` battles, against their request JSON and log',
      ...tokens,
      unit: '',
      target: 1 / 6,
    },
    {
      measure: `The last turns of a \`showdown\` battle of ${longest.length} decisions, against its first`,
      ...ends,
      unit: 'ms',
    },
  ];
}
