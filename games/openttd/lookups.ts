import { GameError, quote, type Verdict } from 'gamehost/pack';
import { ask } from './admin.ts';
import type { Call } from './plugin.js';
import { wayText } from './receipts.ts';
import { areaText, heightsText, SYMBOLS } from './tiles.ts';
import type { Ctx, Place, Way } from './types.ts';

/** The `read` actions. The world is too large for a view, so the agent asks for the parts that it needs. */

type Listing<Row> = { total: number; rows: Row[] };
type Town = { name: string; at: Place; population: number; passengers: number };
type Industry = { kind: string; at: Place; makes: Record<string, number>; accepts: string[] };
type Price = { price: number; isExact: boolean };
type Plan = Price & { way: Way & { parts: { kind: 'road' | 'bridge'; from: Place; to: Place }[] } };
type Route = { length: number } | { nearest: Place; gaveUp: boolean };

interface Engine {
  id: number;
  name: string;
  cargo: string;
  refits: string[];
  capacity: number;
  speed: number;
  price: number;
  runningCost: number;
}

interface Tile {
  symbol: string;
  corners: number[];
  exits: string[];
  farEnd: Place | null;
  owner: string | null;
  town: string | null;
  accepts: string[];
  supplies: Record<string, number>;
}

const DEFAULT_RADIUS = 7;
/** On a server that gives scripts little time per tick, a search takes a while. */
const LOOKUP_MS = 30_000;

const facts = (...parts: unknown[]) => parts.filter(Boolean).join(', ');
const labelled = (label: string, items: string[]) => items.length > 0 && `${label} ${items.join(' ')}`;
const amounts = (byCargo: Record<string, number>) => Object.entries(byCargo).map(([cargo, n]) => `${cargo}:${n}`);

function listText<Row>(
  { total, rows }: Listing<Row>,
  offset: number,
  columns: string,
  line: (row: Row) => string,
): string {
  const next = offset + rows.length;
  const more = next < total ? `; more with offset=${next}` : '';
  return [`${rows.length} of ${total} (${columns})${more}`, ...rows.map(line)].join('\n');
}

function townLine({ name, at, population, passengers }: Town): string {
  return `${at.join()} ${quote(name)} ${population} ${passengers}`;
}

function industryLine({ kind, at, makes, accepts }: Industry): string {
  return facts(`${at.join()} ${quote(kind)}`, labelled('made', amounts(makes)), labelled('accepts', accepts));
}

function enginesText(engines: Engine[]): string {
  const line = ({ id, name, cargo, refits, capacity, speed, price, runningCost }: Engine) =>
    facts(`${id}: ${quote(name)} ${capacity} ${cargo} ${speed} ${price} ${runningCost}`, labelled('refits', refits));
  return [`${engines.length} on sale (id, name, load, km/h, price, cost a year)`, ...engines.map(line)].join('\n');
}

function tileText({ symbol, corners, exits, farEnd, owner, town, accepts, supplies }: Tile): string {
  return facts(
    SYMBOLS[symbol],
    heightsText(corners),
    labelled('road leads', exits),
    farEnd && `other end ${farEnd.join()}`,
    owner && `owned by ${quote(owner)}`,
    town && `in ${quote(town)}`,
    `a stop here accepts ${accepts.join(' ') || 'nothing'}`,
    labelled('sources in reach', amounts(supplies)),
  );
}

function routeText(route: Route): string {
  if ('length' in route) return `Connected: ${route.length} tiles.`;
  const verdict = route.gaveUp ? 'The network is too large to search in full' : 'Not connected';
  return `${verdict}. The nearest tile reached is ${route.nearest.join()}.`;
}

function priceText({ price, isExact }: Price): string {
  return `It would ${price < 0 ? 'bring' : 'cost'} ${isExact ? '' : 'about '}£${Math.abs(price)}.`;
}

function planText({ way, ...price }: Plan): string {
  if (way.parts.length === 0) return `There is already a ${wayText(way)}.`;
  const parts = way.parts.map(({ kind, from, to }) => `${kind} ${from.join()}>${to.join()}`);
  return `A ${wayText(way)}. ${priceText(price)} connect builds: ${parts.join('; ')}`;
}

function checkPriced(args: Extract<Call, { action: 'price' }>['args']): void {
  const needed = { build_stop: ['facing'], build_depot: ['facing'], demolish: [] }[args.of as string] ?? [
    'to_x',
    'to_y',
  ];
  if (needed.some((name) => !(name in args)))
    throw new GameError('BAD_ARGUMENTS', `The price of ${args.of} needs ${needed.join(' and ')}.`);
}

/** Undefined for an action that is not a look-up. */
export function lookUp(ctx: Ctx, call: Call): Promise<Verdict> | undefined {
  const answer = async <Value>(text: (value: Value) => string, args: object = call.args): Promise<Verdict> => {
    if ('x' in args !== 'y' in args) throw new GameError('BAD_ARGUMENTS', 'Give both x and y, or neither.');
    if (ctx.live.held) throw new GameError('SCRIPT_HELD', "The game's script is not answering. Call wait.");
    const data = await ask<Value>(ctx, call.action, args, LOOKUP_MS);
    return { outcome: 'done', message: text(data), data };
  };
  switch (call.action) {
    case 'towns':
      return answer((towns: Listing<Town>) =>
        listText(towns, call.args.offset ?? 0, 'x,y name population passengers-last-month', townLine),
      );
    case 'industries':
      return answer((industries: Listing<Industry>) =>
        listText(industries, call.args.offset ?? 0, "amounts are last month's", industryLine),
      );
    case 'engines':
      return answer(enginesText);
    case 'map':
      return answer(areaText, { radius: DEFAULT_RADIUS, ...call.args });
    case 'tile':
      return answer(tileText);
    case 'route':
      return answer(routeText);
    case 'find_road':
      return answer(planText);
    case 'price':
      checkPriced(call.args);
      return answer(priceText);
    default:
      return undefined;
  }
}
