// Play a whole match by taking the first legal action each time, then review it.
import { connect } from 'gamehost';

const game = await connect('showdown');
let seen = await game.observe();
if (seen.legal.some(({ action }) => action === 'start')) seen = await game.act('start', { seed: 1 });

while (!seen.over) seen = seen.status === 'turn' ? await game.act(seen.legal[0]!) : await game.wait();

const { figures = {} } = await game.review();
for (const [name, value] of Object.entries(figures)) console.log(`${name}: ${String(value)}`);
