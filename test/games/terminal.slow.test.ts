import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive, openHome, ROOT, scratch } from '../support/home.ts';

const GAME = join(ROOT, 'test', 'fixtures', 'terminal-game.mjs');
const command = `"${process.execPath}" "${GAME}" 'Ann Lee' Bo`;

test('a line game is played to its last words, its crash is a fault, and all that it started ends with it', async () => {
  const home = openHome({
    config: { games: { terminal: { command, env: ['LEVEL=3'] } } },
    env: { PASSWORD: 'hunter2', SHELL: '/bin/sh' },
  });
  const agent = await home.mcp(['terminal', '--json']);
  const keys = (text) => agent.json('act', { action: 'keys', args: { text } });
  expect((await agent.json('observe')).events).toEqual(['Welcome, Ann Lee and Bo. A terminal: true']);
  expect((await keys('env<Enter>')).events.join()).toMatch(/^env\n\S*false \S*false \S*cat 3 unset$/);
  expect((await keys('where<Enter>')).events.join()).toMatch(/cache.+terminal$/);
  expect(await keys('<Entr>')).toMatchObject({ outcome: 'refused', code: 'BAD_ARGUMENTS' });

  const flooded = await keys('flood<Enter>');
  expect(flooded).toMatchObject({ outcome: 'done', over: true, view: { ended: { exit_code: 0 } } });
  expect(flooded.view.terminal.text).toMatch(/line 5000$/);
  expect(flooded.faults).toBeUndefined();
  expect(await keys('x')).toMatchObject({ outcome: 'refused' });

  await agent.json('act', { action: 'restart' });
  const failed = await keys('fail<Enter>');
  expect(failed.faults).toMatchObject([
    { kind: 'error', stack: expect.stringContaining('the dice fell off the table') },
  ]);
  await home.run(['stop']);
  expect((await home.json(['observe', 'terminal'])).view.ended.how).toContain('exited with code 1');

  const next = await home.mcp(['terminal', '--json']);
  await next.json('act', { action: 'new_game' });
  const { events } = await next.json('act', { action: 'keys', args: { text: 'pids<Enter>' } });
  const pids = events.join().match(/\d+/g).map(Number);
  expect(pids.map(isAlive)).toEqual([true, true]);
  expect((await home.run(['stop'])).output).toContain('The game that was in progress at terminal is lost.');
  await expect.poll(() => pids.map(isAlive)).toEqual([false, false]);
});

test('a recording plays again with no program, and a game that cannot start says why', async () => {
  const home = openHome();
  const file = join(scratch(), 'game.jsonl');
  const play = async (seat, ...options) => {
    await home.json(['observe', seat, '--as', 'me', ...options]);
    const { outcome, events } = await home.json(['act', seat, 'keys', 'text=env<Enter>', '--as', 'me', ...options]);
    await home.run(['control', seat, 'close', '--as', 'me']);
    return { outcome, events };
  };
  const recorded = await play('terminal', '--set', `command=${command}`, '--record', file);
  expect(recorded).toMatchObject({ outcome: 'done', events: [expect.stringContaining('unset')] });
  expect(await play('terminal:2', '--replay', file)).toEqual(recorded);

  const refusal = async (seat, setting) => (await home.json(['observe', seat, '--set', setting])).message;
  expect(await refusal('terminal:3', 'command=no-such-game')).toMatch(/no-such-game\S* is (neither|not) on PATH/);
  expect(await refusal('terminal:4', `command="${process.execPath}" --no-such-option`)).toContain(
    'bad option: --no-such-option',
  );
  expect((await home.run(['doctor', 'terminal'])).output).toContain('--set command=');
});
