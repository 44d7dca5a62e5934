import { GameError } from 'gamehost/pack';
import { beltIsFull, isFight, type Game } from './mod/state.ts';
import type { Call } from './plugin.js';
import type { Move } from './screens/screen.ts';
import type { Saved, State } from './types.ts';
import { movesOf } from './view.ts';

/** Reads the steps of spire-ctl's `seq`, which select an option by the mod's parameters, by card or by number. */

type SeqStep = Record<string, unknown>;

const FIELDS = [
  'action',
  'id',
  'card',
  'upgraded',
  'card_index',
  'index',
  'slot',
  'target',
  'option',
  'tool',
  'x',
  'y',
];

/** The mod renumbers `entity_id`s after a kill, so a name means the enemy that had it when the call began. */
function combatId(target: unknown, now: Game, first: Game): string {
  const named = (game: Game) => game.battle?.enemies.find(({ entity_id }) => entity_id === target);
  const enemy = (first.run?.floor === now.run?.floor ? named(first) : undefined) ?? named(now);
  if (enemy && !now.battle?.enemies.some(({ combat_id }) => combat_id === enemy.combat_id))
    throw new GameError(
      'NOT_LEGAL',
      `${String(target)} was enemy ${enemy.combat_id} when this call began, and is gone.`,
    );
  return String(enemy?.combat_id ?? target);
}

/** Equal copies share one move, which stands for the index of each. A card put back on a grid stands for none. */
function indicesOf(move: Move, { game, keys }: State): unknown[] {
  const key = move.args?.card ?? move.args?.reward;
  if (key === undefined) return [move.wire?.index];
  const offer = (game.hand_select ?? game.card_select ?? game.card_reward)?.cards ?? game.rewards?.items;
  const [names, things] = move.action === 'play_card' ? [keys.hand, game.player?.hand] : [keys.offer, offer];
  return names.flatMap((other, place) => (other === key ? (things?.[place]?.index ?? []) : []));
}

/** The options in spire-ctl's order. With a full belt, and on menus, its list differs from ours. */
function numbered(moves: Move[], state: State): Move[] {
  const only = (action: string) => moves.filter((move) => move.action === action);
  if (isFight(state.game)) return [...only('play_card'), ...only('use_potion'), ...only('end_turn')];
  if (beltIsFull(state.game) || state.game.menu_screen)
    throw new GameError('BAD_ARGUMENTS', "An option's number is not certain on this screen; name its action instead.");
  const options = moves
    .filter(({ action }) => !action.endsWith('_potion'))
    .flatMap((move) =>
      indicesOf(move, state).map((index) => ({ move, place: Number(index ?? Number.MAX_SAFE_INTEGER) })),
    );
  return options.toSorted((a, b) => a.place - b.place).map(({ move }) => move);
}

function fits(move: Move, step: SeqStep, state: State): boolean {
  const { card, upgraded, card_index, index = card_index, action, id: _id, target, ...parameters } = step;
  const [, id, plus] = /^([^+#]*)(\+?)(#\d+)?$/.exec(typeof move.args?.card === 'string' ? move.args.card : '#') ?? [];
  const indexName = card_index === undefined ? 'index' : 'card_index';
  return (
    (action === undefined || action === move.action) &&
    (card === undefined || card === id || card === move.args?.card) &&
    (upgraded === undefined || (id !== undefined && upgraded === Boolean(plus))) &&
    (index === undefined || (move.wire?.[indexName] !== undefined && indicesOf(move, state).includes(index))) &&
    (target === undefined || target === move.args?.target || (card !== undefined && !move.args?.target)) &&
    // A potion is thrown away only by a step that says so.
    (move.action !== 'discard_potion' || action !== undefined) &&
    Object.entries(parameters).every(([name, value]) => move.wire?.[name] === value)
  );
}

export function translateStep(step: SeqStep, state: State, saved: Partial<Saved>, first: State): Call {
  const given = Object.keys(step);
  const stray = given.find((name) => !FIELDS.includes(name));
  if (stray !== undefined || given.length === 0) {
    const takes = `A step is {action, args}, or a spire-ctl step with any of ${FIELDS.join(', ')}`;
    throw new GameError('BAD_ARGUMENTS', stray === undefined ? takes : `${takes}; not ${JSON.stringify(stray)}`);
  }
  const wanted = step.target === undefined ? step : { ...step, target: combatId(step.target, state.game, first.game) };
  const moves = movesOf(state, saved);
  const options =
    step.id === undefined ? moves : numbered(moves, state).filter((_, place) => place === Number(step.id));
  const move = options.find((option) => fits(option, wanted, state));
  if (!move) throw new GameError('NOT_LEGAL', `Nothing that is legal now matches ${JSON.stringify(step)}.`);
  return { action: move.action, args: move.args ?? {} } as Call;
}
