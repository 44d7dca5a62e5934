import { oddSection, quote, section, UNKNOWN, type Legal, type Row, type Section, type View } from 'gamehost/pack';
import { finalYear } from './calendar.ts';
import type { Call } from './plugin.js';
import { isLaunchable } from './server.ts';
import type { Company, Ctx, Quarter, State, Station, Vehicle, World } from './types.ts';

type Action = Call['action'];

/** A longer list is summed up in a line. */
const LISTED = 12;
/** The game judges a build when it arrives, so only a new world makes one stale. */
const THIS_WORLD = 'this world';
const CONSTRUCTION = [
  'connect',
  'build_road',
  'build_bridge',
  'build_stop',
  'build_depot',
  'remove_road',
  'demolish',
] as const;
const WHILE_PAUSED = new Set<Action>(['start_vehicle', 'stop_vehicle', 'send_to_depot']);
/** By the game's VehicleState. */
const STATES = ['running', 'stopped', 'in depot', 'at a station', 'broken down', 'crashed'] as const;
const WAITS = 'The game waits for you; pass_time runs it.';
const HELD = `The game's script is not answering, so this view is old. An action that was sent during a pause holds it, and runs when the pause ends: call wait. If none was, ask the person whether the server runs the Gamehost script.`;

const stateOf = ({ state }: Vehicle) => STATES[state] ?? UNKNOWN;
const isStopped = (vehicle: Vehicle) => stateOf(vehicle) === 'stopped' || stateOf(vehicle) === 'in depot';
const sum = (numbers: unknown[]) =>
  numbers.every(Number.isFinite) ? (numbers as number[]).reduce((total, number) => total + number, 0) : UNKNOWN;

export function dateText({ date }: World): string {
  return date.map((part) => String(part).padStart(2, '0')).join('-');
}

function listed(rows: Row[], noun: string): Section | undefined {
  if (rows.length === 0) return undefined;
  return rows.length > LISTED ? { rows, summary: `${rows.length} ${noun}` } : { rows };
}

function stationRow(station: Station): Row {
  const { id, name, at, bus, truck, accepts } = station;
  const kinds =
    [bus && 'bus', truck && 'truck'].filter(Boolean).join('+') ||
    (bus === false && truck === false ? 'no road stop' : UNKNOWN);
  return {
    key: String(id),
    text: `${quote(name)} ${at.join()} ${kinds}, accepts ${accepts.join(' ') || 'nothing'}`,
    data: station,
  };
}

/** Only what the agent decides is told here; what moves is in `traffic`. */
function vehicleRow(vehicle: Vehicle): Row {
  const { id, cargo, capacity, orders, daysLeft, profit } = vehicle;
  const state = isStopped(vehicle) || ['crashed', UNKNOWN].includes(stateOf(vehicle)) ? stateOf(vehicle) : 'in service';
  const round = orders
    .map((order) => (order ? `${order[0] ?? 'other'}${order[1] ? '(full)' : ''}` : UNKNOWN))
    .join('>');
  return {
    key: String(id),
    text: `${capacity} ${cargo}, ${state}, ${round ? `orders ${round}` : 'no orders'}${daysLeft < 0 ? ', worn out' : ''}`,
    data: { ...vehicle, state: stateOf(vehicle), profit: profit[0], profit_last_year: profit[1] },
  };
}

function traffic(vehicles: Vehicle[]): Section | undefined {
  if (vehicles.length === 0) return undefined;
  const rows = vehicles.map((vehicle) => {
    const { id, at, load, capacity, profit } = vehicle;
    const text = `${at.join()} ${stateOf(vehicle)}, load ${load}/${capacity}, profit ${profit[0] ?? UNKNOWN}, last year ${profit[1] ?? UNKNOWN}`;
    return { key: String(id), text };
  });
  return { rows, summary: `profit this year ${sum(vehicles.map(({ profit }) => profit[0]))}` };
}

function waiting(stations: Station[]): Section | undefined {
  const rows = stations
    .map(({ id, waiting: byCargo }) => {
      const cargoes = Object.entries(byCargo).map(
        ([cargo, pair]) => [cargo, [pair?.[0] ?? UNKNOWN, pair?.[1] ?? UNKNOWN]] as const,
      );
      const text = cargoes.map(([cargo, [amount, rating]]) => `${amount} ${cargo} (rating ${rating}%)`).join(', ');
      return { key: String(id), text, data: sum(cargoes.map(([, [amount]]) => amount)) };
    })
    .filter(({ text }) => text);
  return rows.length > 0 ? { rows, summary: `${sum(rows.map(({ data }) => data))} at stations` } : undefined;
}

function quarterCell(quarter: Quarter) {
  return { text: `income ${quarter.income}, running costs ${quarter.expenses}`, data: quarter };
}

function companySections(company: Company): View['sections'] {
  const { name, money, loan, maxLoan, loanStep, quarter, lastQuarter, stations, depots, vehicles } = company;
  const depotRows = depots.map((depot) => ({ key: String(depot.id), text: depot.at.join(), data: depot }));
  return {
    company: section({
      name: { text: quote(name), data: name },
      value: quarter.value,
      money,
      loan: { text: `${loan} of ${maxLoan}, in steps of ${loanStep}`, data: loan },
      quarter: quarterCell(quarter),
      last_quarter: quarterCell(lastQuarter),
    }),
    stations: listed(stations.map(stationRow), 'stations'),
    depots: listed(depotRows, 'depots'),
    vehicles: listed(vehicles.map(vehicleRow), 'vehicles'),
    traffic: traffic(vehicles),
    waiting: waiting(stations),
  };
}

/** A vehicle's id may pass to another, so an order rests on which vehicle it is and what it was told. */
const identity = ({ id, engine, cargo, orders }: Vehicle) => [id, engine, cargo, orders];
const stationPlaces = ({ stations }: Company) => stations.map(({ id, at }) => [id, at]);

function vehicleActions(vehicle: Vehicle, company: Company): Legal<Action>[] {
  if (stateOf(vehicle) === 'crashed') return [];
  const [args, basis] = [{ vehicle: vehicle.id }, identity(vehicle)];
  const actions: Action[] =
    stateOf(vehicle) === UNKNOWN
      ? [...WHILE_PAUSED, 'sell_vehicle']
      : [
          isStopped(vehicle) ? 'start_vehicle' : 'stop_vehicle',
          stateOf(vehicle) === 'in depot' ? 'sell_vehicle' : 'send_to_depot',
        ];
  const legal: Legal<Action>[] = actions.map((action) => ({ action, args, basis }));
  // With no basis of its own, it rests on the view's, which holds the stations too.
  return company.stations.length > 0 ? [{ action: 'set_orders', args }, ...legal] : legal;
}

/** On someone's own server a pause stops other players too, so it needs their consent. */
function clockAction(action: 'pause' | 'unpause', { settings }: Ctx): Legal<Action> {
  return { action, basis: THIS_WORLD, kind: isLaunchable(settings) ? undefined : 'destructive' };
}

/** It goes to the server's console, so it works while the script is held. */
function endOfOwnPause(ctx: Ctx): Legal<Action>[] {
  return ctx.saved.ownPause ? [clockAction('unpause', ctx)] : [];
}

function legalActions({ paused, waits }: World, company: Company, ctx: Ctx): Legal<Action>[] {
  const orders = company.vehicles.flatMap((vehicle) => vehicleActions(vehicle, company));
  // The rest waits for the end of a pause, and for the agent's own it would wait for ever.
  if (paused && ctx.saved.ownPause)
    return [...endOfOwnPause(ctx), ...orders.filter(({ action }) => WHILE_PAUSED.has(action))];
  const basis = THIS_WORLD;
  return [
    ...CONSTRUCTION.map((action) => ({ action, basis })),
    ...company.depots.map(({ id }): Legal<Action> => ({
      action: 'buy_vehicle',
      args: { depot: id },
      basis: stationPlaces(company),
    })),
    ...orders,
    { action: 'set_loan', basis },
    ...(waits ? [{ action: 'pass_time' as const, basis }] : paused ? [] : [clockAction('pause', ctx)]),
  ];
}

function shortLegal({ vehicles, depots }: Company): View<Action>['legalText'] {
  const forFleet = {
    set_orders: 'vehicle=… stations=… full_load?',
    start_vehicle: 'vehicle=(a stopped one)',
    stop_vehicle: 'vehicle=(one in service)',
    send_to_depot: 'vehicle=(one outside)',
    sell_vehicle: 'vehicle=(one in a depot)',
  };
  return {
    ...(vehicles.length > LISTED && forFleet),
    ...(depots.length > LISTED && { buy_vehicle: 'depot=… engine=… cargo? stations? full_load?' }),
  };
}

export function view({ world, ground, held }: State, ctx: Ctx): View<Action> {
  if (!world)
    return { status: 'idle', basis: null, sections: { game: section({ held: HELD }) }, legal: endOfOwnPause(ctx) };
  const { company, paused, waits } = world;
  const last = finalYear(world, ctx.settings);
  const ownPause = paused && ctx.saved.ownPause;
  const game = section({
    date: dateText(world),
    day: { data: world.day },
    paused: {
      text: waits
        ? 'until you call pass_time'
        : paused
          ? ownPause
            ? 'by you'
            : 'not by you; most actions wait until it ends'
          : undefined,
      data: paused,
    },
    ends: last && `${last}-01-01, with the company's value as the score`,
    map: `${world.size.join('x')}, ${world.towns} towns; look with the actions towns, industries, engines, map, tile, route, find_road, price`,
    ground: ground && { data: ground },
    held: held ? HELD : undefined,
    ended: company
      ? undefined
      : `Company ${ctx.settings.company} does not exist: it went bankrupt, or was never founded.`,
  });
  if (!company || (last && world.date[0] >= last)) {
    return { status: 'over', basis: null, sections: { game, ...(company && companySections(company)) }, legal: [] };
  }
  return {
    status: held ? 'idle' : 'turn',
    basis: [stationPlaces(company), company.vehicles.map(identity)],
    sections: { game, ...companySections(company), odd: oddSection(world.odd) },
    legal: held ? endOfOwnPause(ctx) : legalActions(world, company, ctx),
    legalText: shortLegal(company),
    paused: held ? undefined : waits ? WAITS : ownPause ? 'You have paused the game.' : undefined,
  };
}
