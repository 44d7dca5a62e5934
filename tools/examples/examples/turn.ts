// Play one turn, and see a refusal in both of its forms.
import { connect, type GamehostError } from 'gamehost';

const game = await connect('showdown');
let seen = await game.observe();
if (seen.legal.some(({ action }) => action === 'start')) seen = await game.act('start', { seed: 1 });

const refused = await game.attempt('move', { move: 'nosuchmove' });
console.log(`returned: ${refused.code}`);
await game.act('move', { move: 'nosuchmove' }).catch((error: GamehostError) => console.log(`thrown: ${error.code}`));

const played = await game.act(seen.legal[0]!);
console.log([`outcome: ${played.outcome}`, ...(played.events ?? [])].join('\n'));
