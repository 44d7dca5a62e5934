import { expect, test } from 'vitest';
import { openHome } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';

/** Debian's games, from the packages 2048 and bsdgames. */
async function play(settings) {
  const agent = hostInProcess(openHome({ config: { games: { terminal: settings } } })).agent();
  const act = (action, args) => agent.json('act', { game: 'terminal', action, args });
  return {
    first: await agent.json('observe', { game: 'terminal' }),
    act,
    keys: (text) => act('keys', { text }),
    observe: () => agent.json('observe', { game: 'terminal' }),
  };
}

test('no board of 2048 is read before its new tile has come', async () => {
  const { first, keys } = await play({ command: '2048' });
  const tiles = ({ view }) => view.terminal.text.split('\n').slice(1).join().match(/\d+/g).map(Number);
  const sum = (seen) => tiles(seen).reduce((a, b) => a + b);
  let [before, moves] = [first, 0];
  for (const key of '<Left> <Down> <Right> <Up> '.repeat(3).trim().split(' ')) {
    const after = await keys(key);
    // A move keeps the sum, and the tile that follows after a pause adds to it.
    if (after.view.terminal.text !== before.view.terminal.text) {
      expect([2, 4]).toContain(sum(after) - sum(before));
      moves++;
    }
    before = after;
  }
  expect(moves).toBeGreaterThan(6);
  expect(await keys('qy')).toMatchObject({ outcome: 'done', over: true });
});

test('adventure is told in new lines, down to its score', async () => {
  const { first, keys } = await play({ command: 'adventure' });
  expect(first.events.join()).toContain('Would you like instructions?');
  await keys('no<Enter>');
  const inside = (await keys('enter building<Enter>')).events.join();
  expect(inside).toContain('There is a shiny brass lamp nearby.');
  expect(inside).not.toContain('end of a road');
  const end = await keys('quit<Enter>yes<Enter>more');
  expect(end).toMatchObject({ outcome: 'partial', code: 'GAME_ENDED', over: true });
  expect(end.events.join()).toContain('You scored 32 out of a possible 350');
});

test('tetris, which draws only in colour, can be seen, and stands still when it is held', async () => {
  const { first, act, observe, keys } = await play({ command: 'tetris-bsd -l 9', hold: true });
  const cells = ({ view }) => Object.values(view.screen).join().split('##').length - 1;
  // Two walls of 20, a floor of 12, and the falling piece.
  expect(cells(first)).toBeGreaterThanOrEqual(52 + 2);
  await new Promise((resolve) => setTimeout(resolve, 400));
  expect((await observe()).view.screen).toEqual(first.view.screen);
  expect((await act('advance', { ms: 400 })).view.screen).not.toEqual(first.view.screen);
  await keys('<Space>');
  expect((await act('advance', { ms: 400 })).view.screen[19]).toMatch(/## *##.*##/);
});

test('robots ends on its last screen', async () => {
  const { first, keys } = await play({ command: 'robots -j' });
  const [row, column] = first.view.terminal.cursor.split(',');
  expect(first.view.screen[row].slice(column - 1, Number(column) + 1)).toContain('@');
  const end = await keys('qy');
  expect(end).toMatchObject({ over: true, result: 'ended' });
  expect(end.view.terminal.text).toContain('Really quit?');
});
