import { mend, type Shape } from 'gamehost/pack';
import type { World } from './types.ts';

const NUMBERS: Shape = ['number'];
const QUARTER: Shape = { income: 'number', expenses: 'number', value: 'number' };

const WORLD: Shape = {
  day: 'number',
  'actions?': 'number',
  date: NUMBERS,
  paused: 'boolean',
  size: NUMBERS,
  towns: 'number',
  'company?': {
    name: 'string',
    money: 'number',
    loan: 'number',
    maxLoan: 'number',
    loanStep: 'number',
    quarter: QUARTER,
    lastQuarter: QUARTER,
    stations: [
      {
        'id!': 'number',
        name: 'string',
        at: NUMBERS,
        bus: 'boolean',
        truck: 'boolean',
        accepts: ['string'],
        waiting: {},
      },
    ],
    depots: [{ 'id!': 'number', at: NUMBERS }],
    vehicles: [
      {
        'id!': 'number',
        cargo: 'string',
        capacity: 'number',
        load: 'number',
        state: 'number',
        at: NUMBERS,
        orders: ['any'],
        profit: NUMBERS,
        daysLeft: 'number',
      },
    ],
  },
};

/** The game's script API answers null for a thing that has just gone, and for what a NewGRF does not define. */
export function readableWorld(sent: unknown): World {
  const { value, odd } = mend<World>(sent, WORLD);
  return { ...(value as World), ...(odd.length > 0 && { odd }) };
}
