import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { explorer } from './nethack-explorer.ts';

const GAMES = 5;
const STEPS = 200;

/** Every reply that the agent reads, each game's first whole view included, for each step that it takes. */
export async function bench(lab) {
  const home = lab.home();
  const [agent, eyes] = [await home.mcp('nethack'), await home.mcp('nethack', '--json')];
  let [tokens, steps] = [0, 0];
  const count = (text) => {
    if (process.env.SHOW) console.log(text);
    tokens += encode(text).length;
  };
  for (let game = 0; game < GAMES; game++) {
    const decide = explorer();
    count(await (game === 0 ? agent.text('observe') : agent.text('act', { action: 'restart' })));
    for (let step = 0; step < STEPS; step++, steps++) {
      const seen = JSON.parse(await eyes.text('observe'));
      if (seen.over) break;
      // Not `text`, which throws when a step has no effect.
      count((await agent.request('tools/call', { name: 'act', arguments: decide(seen) })).content[0].text);
    }
  }
  return [
    {
      measure: `A \`nethack\` step of a plain explorer, over ${steps} steps of ${GAMES} games`,
      value: tokens / steps,
      unit: 'tokens',
      target: 40,
    },
  ];
}
