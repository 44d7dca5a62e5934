// Stones as a terminal game. It knows nothing of gamehost: run it with node, and press 1, 2 or 3.
import { newGame, play, VERSION } from './rules.mjs';

let game = newGame();

function draw() {
  const { pile, reply, winner } = game;
  console.clear();
  console.log(`Stones ${VERSION}\n\nPile: ${pile}\nThe opponent took: ${reply}\n`);
  console.log(winner ? `Winner: ${winner}` : 'Press 1, 2 or 3 to take stones, or q to quit.');
}

process.stdin.setRawMode(true).on('data', (keys) => {
  for (const key of keys.toString()) {
    if (key === 'q' || key === '\u0003') process.exit();
    game = play(game, { op: 'take', count: Number(key) }) ?? game;
  }
  draw();
});
draw();
