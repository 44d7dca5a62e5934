import { GameError, isObject, type Observation } from 'gamehost/pack';
import { atRest, isFighting, sectionsOf, type SpirePlayer } from './seen.ts';

/** Conditions are kept as CEL. spire-ctl's kinds are turned into it when the strategy is given. */
export interface Strategy {
  strategy_id?: string;
  reason?: string;
  conditions: string[];
  expires_on: string[];
  order: { match: string; why?: string }[];
  run_id?: string;
}

const bad = (why: string) => new GameError('BAD_ARGUMENTS', `The strategy cannot be used: ${why}.`);
const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined);

function listOf(value: unknown, name: string): unknown[] {
  if (value !== undefined && !Array.isArray(value)) throw bad(`${name} must be a list`);
  return value ?? [];
}

/** Names such as `TOADPOLE_0` move to another enemy after a kill, so they are bound to numbers now. */
function sameEnemies(named: { entity: unknown; labels?: string }[], seen: Observation): string {
  const { run, enemies = {} } = sectionsOf(seen);
  const each = named.map(({ entity, labels }) => {
    const id = Object.keys(enemies).find((key) => key === String(entity) || enemies[key]?.entity_id === entity);
    if (id === undefined) throw bad(`there is no enemy ${JSON.stringify(entity)} now`);
    return `"${id}" in enemies${labels === undefined ? '' : ` && enemies["${id}"].labels == ${JSON.stringify(labels)}`}`;
  });
  return [`run.floor == ${run.floor}`, `size(enemies) == ${named.length}`, ...each].join(' && ');
}

function celOf(condition: unknown, seen: Observation, runId: string | undefined): string {
  if (typeof condition === 'string') return condition;
  if (!isObject(condition)) throw bad('a condition is a text or an object with a kind');
  const number = (name: string) => {
    const value = Number(condition[name] ?? Number.NaN);
    if (!Number.isFinite(value)) throw bad(`${String(condition.kind)} needs a number as ${name}`);
    return value;
  };
  switch (condition.kind) {
    case 'hp_at_least':
      return `player.hp >= ${number('value')}`;
    case 'hp_at_most':
      return `player.hp <= ${number('value')}`;
    case 'enemy_count_at_most':
      return `size(enemies) <= ${number('value')}`;
    case 'same_floor':
      return `run.act == ${number('act')} && run.floor == ${number('floor')}`;
    case 'same_run':
      return String(runId !== undefined && condition.value === runId);
    case 'same_enemies':
      return sameEnemies(
        listOf(condition.entity_ids, 'entity_ids').map((entity) => ({ entity })),
        seen,
      );
    case 'intents_unchanged': {
      const parts = (textOf(condition.signature) ?? '').split('|').map((part) => part.split(':'));
      return sameEnemies(
        parts.map(([entity, labels = '']) => ({ entity, labels })),
        seen,
      );
    }
    default:
      throw bad(`${JSON.stringify(condition.kind)} is no kind of condition`);
  }
}

function preferenceOf(entry: unknown): Strategy['order'][number] {
  if (!isObject(entry) || !textOf(entry.match)) throw bad('each entry of order needs a text to match');
  return { match: String(entry.match), why: textOf(entry.why) };
}

async function currentRun(player: SpirePlayer): Promise<string | undefined> {
  const { data } = await player.attempt({ action: 'run_id', args: {} });
  return isObject(data) ? textOf(data.run_id) : undefined;
}

export async function readStrategy(player: SpirePlayer, given: Record<string, unknown>): Promise<Strategy> {
  const run_id = await currentRun(player);
  const seen = await atRest(player);
  const conditions = (name: string) => listOf(given[name], name).map((condition) => celOf(condition, seen, run_id));
  if (conditions('conditions').length === 0) throw bad('it needs at least one condition');
  return {
    strategy_id: textOf(given.strategy_id),
    reason: textOf(given.reason),
    conditions: conditions('conditions'),
    expires_on: conditions('expires_on'),
    order: listOf(given.order, 'order').map(preferenceOf),
    run_id,
  };
}

/** Why a strategy does not apply to the fight as it stands; undefined if it does. */
export async function lapseOf(player: SpirePlayer, { conditions, expires_on }: Strategy): Promise<string | undefined> {
  for (const condition of conditions) if (!(await player.holds(condition))) return `${condition} does not hold`;
  for (const condition of expires_on) if (await player.holds(condition)) return `it expired on ${condition}`;
  return undefined;
}

/** A strategy from another run is forgotten, so that it cannot steer this one. */
export async function savedStrategy(player: SpirePlayer): Promise<Strategy | undefined> {
  const strategy = player.memory.strategy as Strategy | undefined;
  if (!strategy) return undefined;
  const run = await currentRun(player);
  if (run !== undefined && run !== strategy.run_id) delete player.memory.strategy;
  return run === strategy.run_id ? strategy : undefined;
}

export async function saveStrategy(player: SpirePlayer, args: Record<string, unknown>) {
  const strategy = await readStrategy(player, args);
  if (strategy.run_id === undefined)
    throw new GameError(
      'NO_RUN',
      'A strategy belongs to a run, and the mod names none yet. Pass it to battle instead.',
    );
  const lapse = isFighting(await player.observe()) && (await lapseOf(player, strategy));
  player.memory.strategy = strategy;
  return { message: `Saved for this run.${lapse ? ` It does not apply now: ${lapse}.` : ''}`, data: { strategy } };
}

export async function showStrategy(player: SpirePlayer, { clear }: Record<string, unknown>) {
  if (clear) delete player.memory.strategy;
  const strategy = (await savedStrategy(player)) ?? null;
  return { message: strategy ? JSON.stringify(strategy) : 'No strategy is saved for this run.', data: { strategy } };
}
