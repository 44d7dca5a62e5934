import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch } from '../support/home.ts';
import { sharedFile } from '../support/shared.ts';
import { NeuroGame, neuroHome } from './neuro.ts';

test("the recording of the TypeScript SDK's game replays, over a socket and then from our own recording", async () => {
  const lines = JSON.parse(readFileSync(sharedFile('games', 'neuro', 'captures', 'guess-the-number.json'), 'utf8'));
  const turns = [{ said: [] }];
  for (const { from, message } of lines) {
    if (message.command === 'action') turns.push({ action: message.data, said: [] });
    else if (from === 'game') turns.at(-1).said.push(message);
  }
  const [opening, outOfRange, ...guesses] = turns;
  const file = join(scratch(), 'wire.jsonl');
  const { port, home, agent } = await neuroHome({}, ['neuro', '--record', file]);
  const game = new NeuroGame(port, 'Guess the Number').start();
  for (const message of opening.said) game.raw(JSON.stringify(message));
  game.onAction = ({ id }) => {
    for (const { data, ...message } of guesses[game.actions.length - 1].said)
      game.raw(JSON.stringify({ ...message, data: data.id ? { ...data, id } : data }));
  };

  const play = async (player) => {
    const guess = ({ action }) => player.text('act', { action: action.name, args: JSON.parse(action.data) });
    expect(await player.text('wait')).toMatch(/I have picked a number[^]*Please guess[^]*Waiting for your guess/);
    // The recorded server sent this; the game's own schema keeps us from it.
    expect(await guess(outOfRange)).toMatch(/BAD_ARGUMENTS.*<= 10/);
    for (const turn of guesses) expect(await guess(turn)).toMatch(/^done \(unverified\): Incorrect.*\n.*your turn$/);
  };
  await play(agent);
  const withoutId = ({ name, data }) => ({ name, data });
  expect(game.actions.map(withoutId)).toEqual(guesses.map(({ action }) => withoutId(action)));
  expect(game.actions).toHaveLength(3);
  await home.stop();
  await play(await openHome({ config: { games: { neuro: { port } } } }).mcp(['neuro', '--replay', file]));
});
