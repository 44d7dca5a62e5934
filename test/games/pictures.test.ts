import { expect, test } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import { caption } from '../../core/pack/picture-parts.ts';
import spire from '../../games/spire/index.ts';
import stronghold from '../../games/stronghold/index.ts';
import terminal from '../../games/terminal/index.ts';
import { drawn } from '../support/pictures.ts';
import { offlineSeat } from './spire/offline.ts';
import { World } from './spire/world.ts';
import { preparingTable } from './stronghold/table.ts';

test('a caption wraps at spaces, is cut at its last line, and shows nothing of what is no text', () => {
  const lines = (text, most) =>
    caption(text, { x: 0, y: 0, width: 60, size: 10, lines: most }).map(({ children }) => children[0]);
  expect(lines('Deal 6 damage twice', 3)).toEqual(['Deal 6', 'damage', 'twice']);
  expect(lines('一二三四五六七八', 1)).toEqual(['一二三四五…']);
  expect([null, undefined, false, {}].flatMap((value) => lines(value, 1))).toEqual([]);
});

test("a terminal's colours lie on their own cells, also after a wide character", () => {
  const spans = [
    { row: 0, column: 3, index: 2, text: '<b', fg: 1, bold: true },
    { row: 1, column: 1, index: 1, text: '  ', bg: 196 },
    { row: 1, column: 4, index: 4, text: 'x', fg: '#102030', inverse: true },
  ];
  const screen = {
    rows: ['龍 <b', '    x', ''],
    columns: 8,
    spans,
    cursor: { row: 2, column: 1, visible: true },
    lines: [],
    prompt: '',
    run: 'r',
    inputs: 0,
  };
  const { parts } = drawn(terminal, checkView(terminal.view(screen, { settings: { colours: 'none' } })));
  const attributes = parts.map((part) => part.attributes);
  expect(parts.find(({ children }) => children?.[0] === '<b').attributes).toMatchObject({
    x: '30 40',
    fill: '#ff7b72',
  });
  expect(attributes).toContainEqual({ x: 10, y: 19, width: 20, height: 19, fill: 'rgb(255,0,0)' });
  expect(attributes).toContainEqual({ x: 40, y: 19, width: 10, height: 19, fill: '#102030' });
  expect(attributes).toContainEqual(expect.objectContaining({ x: 10, y: 38, opacity: 0.35 }));
});

test('on every screen of a spire run, each sure move can be clicked, but for those that throw something away', async () => {
  const [world, seat, screens] = [new World({ beatMs: 0, seed: 1 }), offlineSeat(), new Set()];
  const isClickable = ({ action, args }) =>
    action === 'use_potion' ? args : action !== 'discard_potion' && args?.option !== 'abandon_run';
  const named = (calls) => new Set(calls.map(({ action, args = {} }) => JSON.stringify([action, args])));
  for (let turn = 0; turn < 600; turn++) {
    const { state, view } = await seat.read(world.read());
    const legal = view.legal.filter(isClickable);
    const screen = state.game.state_type;
    if (!screens.has(screen) || turn % 20 === 0) expect(named(drawn(spire, view).calls), screen).toEqual(named(legal));
    screens.add(screen);
    if (legal.length === 0) continue;
    const call = { args: {}, ...legal[world.random(legal.length)] };
    world.act(seat.prepare(call, state).send.json);
    let after = await seat.read(world.read());
    while (world.isMoving) after = await seat.read(world.read());
    seat.conclude({ call, before: state, receipt: { status: 200, body: { status: 'ok' } }, after: after.state });
  }
  expect(screens.size).toBeGreaterThan(12);
});

test("a click in stronghold's shop buys, and the operator is drawn where it is placed", () => {
  const [seat] = preparingTable().seats;
  const { calls } = drawn(stronghold, seat.view());
  expect(calls.map(({ action }) => action)).toEqual(expect.arrayContaining(['buy', 'refresh', 'freeze', 'ready']));
  seat.act('buy', calls.find(({ action }) => action === 'buy').args);
  const placeOfPiece = () =>
    drawn(stronghold, seat.view()).parts.find(({ children }) => children?.[0] === '#1').attributes;
  const inHand = placeOfPiece();
  seat.act('move', { uid: 1, row: 9, col: 4 });
  expect(placeOfPiece()).toMatchObject({ x: 186, y: 301 });
  expect(inHand.y).toBeGreaterThan(301);
});
