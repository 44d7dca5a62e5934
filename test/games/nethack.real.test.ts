import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openHome, scratch } from '../support/home.ts';
import { hostInProcess } from '../support/in-process.ts';
import { explorer } from './nethack-explorer.ts';

/** NetHack cannot be seeded, so these hold in any dungeon. */
async function play(settings = {}) {
  const agent = hostInProcess(openHome({ config: { games: { nethack: settings } } })).agent();
  const act = (action, args) => agent.json('act', { game: 'nethack', action, args });
  return { first: await agent.json('observe', { game: 'nethack' }), act };
}

test('questions, menus and windows of text are told apart, and the inventory follows', async () => {
  const { first, act } = await play({ race: 'human' });
  expect(first.events[0]).toContain('welcome to NetHack!');
  expect(first.view.inventory.a).toContain('+1 long sword (weapon in hand)');
  expect(first.view.terminal).toMatchObject({ text: expect.stringContaining('HP:16(16)'), look: { size: [80, 24] } });
  expect(first.view.you).toMatchObject({ hp: 16, max_hp: 16, ac: 6, depth: 1, turn: 1 });

  expect((await act('use', { verb: 'wield' })).view.asking.question).toContain('What do you want to wield?');
  expect(await act('move', { to: 'n' })).toMatchObject({ outcome: 'refused', code: 'NOT_LEGAL' });
  await act('cancel');
  expect(await act('use', { verb: 'drop', item: 'Z' })).toMatchObject({ outcome: 'refused' });
  // Nothing to zap, so the letter must not be typed: alone, `a` would ask what to apply.
  const unasked = await act('use', { verb: 'zap', item: 'a', to: 'n' });
  expect(unasked).toMatchObject({ outcome: 'no_effect', events: ["You don't have anything to zap."] });
  expect(unasked.view.asking).toBeUndefined();
  expect(await act('stairs', { to: 'down' })).toMatchObject({ outcome: 'no_effect' });

  const attributes = await act('command', { name: 'attributes' });
  expect(attributes.events.join()).toMatch(/on a mission for[^]*You are unencumbered/);
  expect(attributes.view.asking).toBeUndefined();
  expect((await act('keys', { text: 'Sy' })).events.join()).toContain('cannot be saved');
  const cheated = await act('keys', { text: '#exploremode<Enter> y' });
  expect(cheated).toMatchObject({
    outcome: 'partial',
    events: expect.arrayContaining(['Explore mode is not allowed here.']),
  });
  expect((await act('keys', { text: ';' })).view.asking.place).toBeDefined();
  expect((await act('keys', { text: '.' })).events.join()).toContain('called Agent');

  const kinds = (await act('keys', { text: 'D' })).view.asking.menu;
  await act('choose', { letters: /(\w) - Weapons/.exec(kinds)[1] });
  const dropped = await act('choose', { letters: 'ab' });
  expect(Object.keys(dropped.view.inventory)).not.toContain('a');
  expect(dropped.view.inventory.c).toContain('small shield');
});

test('what the view says is on the map, step after step, and the score is the game’s own', async () => {
  const records = readdirSync('/var/games/nethack');
  const { first, act } = await play();
  const decide = explorer();
  let seen = first;
  for (let step = 0; step < 120 && !seen.over; step++) {
    const { you, map, near, asking } = seen.view;
    if (!asking && you.state === 'fine') {
      expect(map[you.at.y][you.at.x - 1]).toBe('@');
      for (const { x, y } of Object.values(near).filter(Boolean)) expect(map[y][x - 1]).toMatch(/[a-zA-Z@&':;]/);
    }
    const { action, args } = decide(seen);
    seen = await act(action, args);
    expect(['done', 'no_effect']).toContain(seen.outcome);
    expect(seen.events.join()).not.toMatch(/--More--|Unknown command/);
  }
  expect(seen.view.you.turn).toBeGreaterThan(5);
  if (seen.view.asking) await act('cancel');
  if (!seen.over) seen = await act('quit');
  expect(seen.result).toBe(seen.view.end.how === 'quit' ? 'ended' : 'lost');
  expect(seen.events.join(' ')).toMatch(new RegExp(`with ${seen.score} points?`));
  expect(readdirSync('/var/games/nethack')).toEqual(records);

  const next = await act('restart');
  expect(next).toMatchObject({ over: false, match: seen.match + 1, view: { you: { turn: 1 } } });
});

test('missing data is named', async () => {
  const { first } = await play({ data: scratch() });
  expect(first.message).toContain('nhdat');
});

/** NetHack behind a program that crashes on the key for a step to the west. */
const FRAGILE = `#!/usr/bin/env python3
import os, pty, signal, sys
def keys(terminal):
    typed = os.read(terminal, 1024)
    if typed == b'h': os.kill(os.getpid(), signal.SIGKILL)
    return typed
pty.spawn(['/usr/games/nethack-console', *sys.argv[1:]], stdin_read=keys)
`;

test('a crash in a move is a fault, and the next game starts with no halt to lift', async () => {
  const program = join(scratch(), 'fragile');
  writeFileSync(program, FRAGILE, { mode: 0o755 });
  const { act } = await play({ program });
  expect(await act('move', { to: 'w' })).toMatchObject({ outcome: 'partial', over: true, faults: [{ kind: 'crash' }] });
  expect(await act('restart')).toMatchObject({ outcome: 'done', status: 'turn' });
});
