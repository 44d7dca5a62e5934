import { expect, test } from 'vitest';
import { checkView } from '../../core/observation/check-view.ts';
import pack from '../../games/openttd/index.ts';
import { readableWorld } from '../../games/openttd/shape.ts';
import { oddFieldFaults } from '../support/odd-fields.ts';
import { drawn } from '../support/pictures.ts';

const quarter = { income: 9, expenses: 2, delivered: 4, value: 100 };
const money = { name: 'Us', money: 5, loan: 0, maxLoan: 9, loanStep: 1, quarter, lastQuarter: quarter };
const station = {
  id: 0,
  name: 'A',
  at: [1, 2],
  bus: true,
  truck: false,
  accepts: ['PASS'],
  waiting: { PASS: [3, 70] },
};
const bus = { id: 0, engine: 116, cargo: 'PASS', capacity: 31, load: 2, state: 0, at: [5, 5], daysLeft: 900 };
const vehicle = { ...bus, orders: [[0, true]], profit: [4, 1] };
const company = { ...money, stations: [station], depots: [{ id: 7, at: [3, 3] }], vehicles: [vehicle] };
const world = { day: 5, actions: 2, date: [1950, 1, 5], paused: true, waits: true, size: [64, 64], towns: 2, company };

const rows = ['......', '.H~^I.', '.S-+B=', '...D..', '...|..', '#..+--'];
const ground = { left: 0, top: 0, rows, size: [64, 64], towns: [{ name: 'Fretown', at: [1, 4] }] };

function viewOf(sent) {
  const state = JSON.parse(JSON.stringify({ world: readableWorld(sent), ground, held: false }));
  return checkView(pack.view(state, { settings: { host: '127.0.0.1', company: 1 }, saved: {} }));
}

test('play goes on with any one field of the world null or missing', async () => {
  const playable = (copy, { path }) => {
    const view = viewOf(copy);
    // No company is how the script tells of bankruptcy.
    expect(view.status).toBe(path === 'company' ? 'over' : 'turn');
    drawn(pack, view);
    return view;
  };
  expect(viewOf(world).sections.odd).toBeUndefined();
  expect(await oddFieldFaults(world, playable)).toEqual([]);
});

test('the picture has the towns and stations, and a click starts a stopped vehicle', () => {
  const stopped = viewOf({ ...world, company: { ...company, vehicles: [{ ...vehicle, state: 1 }] } });
  const { words, calls } = drawn(pack, stopped);
  expect(words).toEqual(expect.arrayContaining(['Fretown', '0 A', 'Vehicle 0, stopped']));
  expect(calls).toEqual([{ action: 'start_vehicle', args: { vehicle: 0 } }]);
  expect(drawn(pack, viewOf(world)).calls).toEqual([]);
});

test('a vehicle in an unknown state is not called running, and may be given any order', () => {
  const { sections, legal } = viewOf({ ...world, company: { ...company, vehicles: [{ ...vehicle, state: null }] } });
  expect(sections.vehicles.rows[0].text).toBe('31 PASS, ?, orders 0(full)');
  expect(sections.odd.rows).toEqual([{ key: 'company.vehicles[0].state', text: 'missing' }]);
  expect(legal.map(({ action }) => action)).toEqual(expect.arrayContaining(['start_vehicle', 'stop_vehicle']));
});
