// Look at a game, and list what may be done now.
import { connect } from 'gamehost';

const game = await connect('showdown');
const { status, view, legal } = await game.observe();
console.log(`status: ${status}; sections: ${Object.keys(view).join(', ')}`);
for (const { action, args } of legal) console.log(`legal: ${action} ${JSON.stringify(args)}`);
