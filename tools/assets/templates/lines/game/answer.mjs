import { newGame, play, VERSION } from './rules.mjs';

let game = newGame();

/** One line of JSON for each that comes in: {op: 'hello'}, {op: 'state'} or a move. An `id` is given back. */
export function answer(line) {
  const { id, ...request } = JSON.parse(line);
  const reply = (fields) => `${JSON.stringify({ id, ...fields })}\n`;
  if (request.op === 'hello') return reply({ version: VERSION });
  if (request.op === 'state') return reply({ state: game });
  const next = play(game, request);
  game = next ?? game;
  return reply(next ? {} : { error: 'BAD_MOVE' });
}
