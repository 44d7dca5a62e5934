import { GameError, oddSection, type Oddity, type Send, type Verdict } from 'gamehost/pack';
import { isChest } from './items.ts';
import { changeMode, LONGEST_ACTION_MS } from './lease.ts';
import { itemRows, recipeRows, rowsText, saveRows, shopRows } from './lists.ts';
import { LEGEND, surroundings } from './map.ts';
import { openMenu, optionsOf } from './menu.ts';
import { ask, frameOf } from './mod.ts';
import type { Call, ContainerArgs, ModeArgs, MoveArgs } from './plugin.js';
import type { Entity, Snapshot } from './protocol.ts';
import { listSaves } from './read.ts';
import { readable } from './shapes.ts';
import { find, isFixture, labelOf, missing } from './things.ts';
import { nearestFirst, tileText } from './tiles.ts';
import type { Ctx, Farm, State } from './types.ts';

const WIDEST_RADIUS = 16;
const USUAL_MS = 15_000;
/** A walk across the largest map, or a night with its saving. */
const LONG_MS = 60_000;
/** The mod buys one item in five ticks and crafts one in three. */
const MS_PER_ITEM = 100;
/** The mod's own timeout has to come first, because its answer says more than silence does. */
const ANSWER_MS = 5_000;

interface Write {
  /** Default: the action's name. */
  command?: string;
  args: object;
  timeoutMs?: number;
}

export async function prepare(ctx: Ctx, call: Call, state: State, key: string): Promise<Send | Verdict> {
  const plan = await planOf(ctx, call, state);
  if ('outcome' in plan) return plan;
  const timeoutMs = Math.min(plan.timeoutMs ?? USUAL_MS, LONGEST_ACTION_MS);
  const send = {
    ...frameOf(plan.command ?? call.action, plan.args, timeoutMs),
    actionId: key,
    epoch: ctx.live.watch?.epoch,
  };
  return { send, timeoutMs: timeoutMs + ANSWER_MS, resets: call.action === 'load' };
}

function answer(message: string, data: unknown): Verdict {
  return { outcome: 'done', message, data };
}

async function planOf(ctx: Ctx, call: Call, state: State): Promise<Write | Verdict> {
  if (call.action === 'load') return { args: call.args, timeoutMs: LONGEST_ACTION_MS };
  if (call.action === 'saves') {
    const saves = await listSaves(ctx, state.world);
    return answer(rowsText(saveRows(saves)), saves);
  }
  if (!state.farm) throw new GameError('NO_SAVE_LOADED', 'No save is loaded. Load one first.');
  return planOnFarm(ctx, call, state, state.farm);
}

async function planOnFarm(ctx: Ctx, call: Call, state: State, farm: Farm): Promise<Write | Verdict> {
  const { snapshot } = farm;
  const refOf = async (target: string, suits?: (entity: Entity) => boolean) =>
    (await locate(ctx, snapshot, target, suits)).ref;
  switch (call.action) {
    case 'screenshot':
      return { outcome: 'done', screenshot: true };
    case 'snapshot':
      return widerView(ctx, call.args.radius ?? WIDEST_RADIUS);
    case 'inspect':
      return inspect(ctx, await locate(ctx, snapshot, call.args.target));
    case 'recipes':
      return answer(rowsText(recipeRows(farm.recipes)), farm.recipes);
    case 'shop':
      if (!farm.shop) throw new GameError('NO_SHOP', 'No shop is open. Interact with its counter from the south.');
      return answer(rowsText(shopRows(farm.shop)), farm.shop);
    case 'move':
      return walk(call.args, refOf);
    case 'use':
    case 'place':
      return { args: { ...call.args, target: await refOf(call.args.target, isFixture) } };
    case 'interact':
      return { args: { target: await refOf(call.args.target) } };
    case 'container':
      return transfer(ctx, { ...call.args, target: await refOf(call.args.target, isChest) });
    case 'ship': {
      const target = call.args.target ?? tileText(nearestBin(snapshot).tile);
      return { args: { ...call.args, target: await refOf(target, isBin) } };
    }
    case 'menu': {
      const option = optionsOf(openMenu(state)).find(({ key }) => key === call.args.target);
      return { args: { target: option?.ref }, timeoutMs: LONG_MS };
    }
    case 'buy':
    case 'craft':
      return { args: call.args, timeoutMs: USUAL_MS + call.args.count * MS_PER_ITEM };
    case 'mode':
      return switchMode(ctx, call.args, state);
    case 'wait':
      return { args: { milliseconds: call.args.milliseconds ?? 1_000 } };
    case 'fish': {
      const { target, milliseconds = 45_000 } = call.args;
      const water = target && (await refOf(target, ({ fishable }) => fishable === true));
      return { args: { target: water, milliseconds }, timeoutMs: milliseconds + USUAL_MS };
    }
    case 'combat':
      return { args: { ...call.args, target: await refOf(call.args.target, ({ kind }) => kind === 'monster') } };
    default:
      return { args: call.args };
  }
}

/** The clock follows at once, unless a menu or a scene has it. */
async function switchMode(ctx: Ctx, { mode }: ModeArgs, { pause }: State): Promise<Write | Verdict> {
  await changeMode(ctx, mode);
  if (mode === 'step' && pause.state === 'running') return { command: 'pause', args: {} };
  return mode === 'realtime' && pause.selfOpened ? { command: 'closemenu', args: {} } : { outcome: 'done' };
}

async function snapshotOf(ctx: Ctx, radius: number, odd?: Oddity[]): Promise<Snapshot> {
  return readable('snapshot', await ask(ctx, 'snapshot', { radius }), odd);
}

/** Looks as far as the `snapshot` action does, so that whatever it showed can be named. */
async function locate(ctx: Ctx, seen: Snapshot, target: string, suits?: (entity: Entity) => boolean): Promise<Entity> {
  const entity = find(seen, target, suits) ?? find(await snapshotOf(ctx, WIDEST_RADIUS), target, suits);
  if (!entity) throw missing(seen, target);
  return entity;
}

async function walk({ x, y, near }: MoveArgs, refOf: (target: string) => Promise<string>): Promise<Write | Verdict> {
  const usage = 'move takes x and y, or near.';
  const coordinates = [x, y].filter((value) => value !== undefined).length;
  if (coordinates === 2 && near === undefined) return { args: { tile: { x, y } }, timeoutMs: LONG_MS };
  if (coordinates > 0) throw new GameError('BAD_ARGUMENTS', usage);
  if (near === undefined) return { outcome: 'no_effect', message: `With no destination the farmer stays: ${usage}` };
  return { args: { near: await refOf(near) }, timeoutMs: LONG_MS };
}

function isBin({ kind }: Entity): boolean {
  return kind === 'shippingBin';
}

function nearestBin({ entities, player }: Snapshot): Entity {
  const [bin] = nearestFirst(player.position, entities.filter(isBin));
  if (!bin) throw new GameError('OUT_OF_REACH', 'No shipping bin is in view. Walk to it first.');
  return bin;
}

async function transfer(ctx: Ctx, args: ContainerArgs): Promise<Write | Verdict> {
  const { target, operation, slot, count } = args;
  if (operation === 'list') {
    const odd: Oddity[] = [];
    const [chest] = readable('chests', [await ask(ctx, 'container', { target, operation })], odd);
    return answer(rowsText([...itemRows(chest?.items ?? []), ...(oddSection(odd)?.rows ?? [])]), chest);
  }
  if (slot === undefined || count === undefined)
    throw new GameError('BAD_ARGUMENTS', `container: ${operation} needs slot and count.`);
  return { args };
}

async function widerView(ctx: Ctx, radius: number): Promise<Verdict> {
  const odd: Oddity[] = [];
  const { map, things } = surroundings(await snapshotOf(ctx, radius, odd));
  const listed = rowsText([...things.rows, ...(oddSection(odd)?.rows ?? [])]);
  return answer([rowsText(map.rows), LEGEND, listed].join('\n'), { map: map.rows, things: things.rows });
}

async function inspect(ctx: Ctx, entity: Entity): Promise<Verdict> {
  const found = await ask<Record<string, unknown>>(ctx, 'inspect', { target: entity.ref });
  const wanted = ['passable', 'fishable', 'action', 'crop', 'tree', 'item', 'building', 'monster', 'world'];
  const facts = wanted.flatMap((name) => (found[name] == null ? [] : [[name, found[name]] as const]));
  const lines = facts.map(([name, value]) => `${name} ${plainText(value)}`);
  const title = `${labelOf(entity) ?? 'ground'} at ${tileText(entity.tile)}`;
  return answer([title, ...lines].join('; '), { tile: entity.tile, ...Object.fromEntries(facts) });
}

/** An animal's id is left out: it has 64 bits, of which JavaScript keeps 53. */
function plainText(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  const fields = Object.entries(value).filter(([name, part]) => part !== null && name !== 'id' && name !== 'tile');
  return `(${fields.map(([name, part]) => `${name} ${plainText(part)}`).join(', ')})`;
}
